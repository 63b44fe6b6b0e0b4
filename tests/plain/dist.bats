#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# What goes into the release tarball. tests/full/release.bats runs the main job from it.

load ../lib/common
load ../lib/trees

setup() {
	use_project_copy
	put_under_git "$PROJECT"
	cd "$BATS_TEST_TMPDIR" || return
	name=zenpmu-$(<"$PROJECT/VERSION")
	tarball=$BUILD/packages/$name.tar.xz
}

@test "the tarball has the tracked files and the stock series, and gives itself again" {
	touch "$PROJECT/private.pem"
	run -0 zenpmu dist KERNEL=/no/tree
	says 'untracked files do not'
	mkdir 'some where'
	tar -xf "$tarball" -C 'some where'
	GIT_AUTHOR_NAME='' zenpmu export KERNEL=
	diff -r "$BUILD/series" "some where/$name/series"
	diff -r -x .git -x series -x private.pem "$PROJECT" "some where/$name"
	[[ ! -e "some where/$name/private.pem" ]]

	env -u BUILD make -s -C "some where/$name" dist
	cmp "$tarball" "some where/$name/build/packages/$name.tar.xz"
}

@test "a series that needs an untracked file is not released" {
	git -C "$PROJECT" rm -q --cached "$AMD/zen/event-map.c"
	BUILD=$PWD/build run ! zenpmu dist
	says 'event-map.c, which does not exist'
	[[ ! -e build ]]
}
