#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The kernel under test, patched by the whole of version 0.1.0 from this repository's history.

load ../lib/common
load ../lib/trees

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

upgrades_and_reverts() {
	local before
	before=$(snapshot "$tree")
	PROJECT=$old zenpmu apply KERNEL="$tree"
	run -0 zenpmu status KERNEL="$tree"
	says outdated
	zenpmu apply KERNEL="$tree"
	diff -r -x .git -x .zenpmu "$fresh" "$tree"
	zenpmu revert KERNEL="$tree"
	[[ $(snapshot "$tree") == "$before" ]]
}

@test "a plain tree upgrades to what a first apply gives, and reverts whole" {
	upgrades_and_reverts
}

@test "so does a git tree" {
	put_under_git "$tree"
	upgrades_and_reverts
	[[ -z $(git -C "$tree" status --porcelain) ]]
}
