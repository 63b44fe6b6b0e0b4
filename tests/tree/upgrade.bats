#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The kernel under test, patched by the whole of version 0.1.0 from this repository's history.

load ../lib/common
load ../lib/trees
load ../lib/git-life

RELEASED_COMMIT=2f108e2

setup() {
	old=$BATS_TEST_TMPDIR/released tree=$BATS_TEST_TMPDIR/linux fresh=$BATS_TEST_TMPDIR/fresh
	git -C "$PROJECT" cat-file -e $RELEASED_COMMIT 2>/dev/null || skip "this copy lacks the history"
	mkdir "$old"
	git -C "$PROJECT" archive $RELEASED_COMMIT | tar -x -C "$old"
	real_tree "$tree"
	cp -a "$tree" "$fresh"
	zenpmu apply KERNEL="$fresh"
}

# upgrades_and_reverts [WRAPPER]: of the released apply.
upgrades_and_reverts() {
	local before
	before=$(snapshot "$tree" | grep -v Kbuild)
	PROJECT=$old "$@" zenpmu apply KERNEL="$tree"
	run -0 zenpmu status KERNEL="$tree"
	says outdated
	zenpmu apply KERNEL="$tree"
	diff -r -x .git -x .zenpmu -x Kbuild "$fresh" "$tree"
	zenpmu revert KERNEL="$tree"
	[[ $(snapshot "$tree" | grep -v Kbuild) == "$before" ]]
}

@test "a plain tree upgrades to what a first apply gives, and reverts whole" {
	upgrades_and_reverts
}

@test "so does a git tree" {
	put_under_git "$tree"
	upgrades_and_reverts
	[[ -z $(git -C "$tree" status --porcelain) ]]
}

@test "so does one that took the series as a merge" {
	put_under_git "$tree"
	upgrades_and_reverts on_merged_branch
	[[ -z $(git -C "$tree" status --porcelain) ]]
}

@test "an upgrade with FEATURES= loses no feature, and keeps the replaced files in the tree" {
	manual=tools/perf/Documentation/perf-amd-ibs.txt
	echo 'An older page.' >"$tree/$manual"
	put_under_git "$tree"
	PROJECT=$old zenpmu apply KERNEL="$tree"
	run -0 zenpmu apply KERNEL="$tree" FEATURES=uncore
	[[ $TEST_VERSION == 6.1.* ]] || says '^ibs-attr +applied'
	shallow_clone
	zenpmu revert KERNEL="$tree"
	[[ $(<"$tree/$manual") == 'An older page.' ]]
}

@test "the series that is kept of that release is the commit's" {
	mkdir "$BATS_TEST_TMPDIR"/{kept,made}
	tar -xf "$PROJECT/patches/releases/0.1.0.tar.xz" -C "$BATS_TEST_TMPDIR/kept"
	cp "$PROJECT/scripts/release" "$old/scripts"
	tar -xf "$("$old/scripts/release")" -C "$BATS_TEST_TMPDIR/made"
	diff -r "$BATS_TEST_TMPDIR"/{kept,made}
}
