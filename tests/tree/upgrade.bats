#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The kernel under test, patched by earlier commits from this repository's history.
# bats file_tags=one-release

load ../lib/common
load ../lib/trees
load ../lib/git-life

# 0.1.0; before the IBS patch was split; before the memory clocks; before a fix to one driver file; 0.2.0.
COMMITS=(2f108e2 57ed3cb c481494 1c60951^ 156d481)

# use_commit COMMIT: puts the project of that time into $old.
use_commit() {
	git -C "$PROJECT" cat-file -e "$1" 2>/dev/null || skip "this copy lacks the history"
	rm -rf "$old"
	mkdir "$old"
	git -C "$PROJECT" archive "$1" | tar -x -C "$old"
}

setup() {
	old=$BATS_TEST_TMPDIR/released tree=$BATS_TEST_TMPDIR/linux fresh=$BATS_TEST_TMPDIR/fresh
	use_commit "${COMMITS[0]}"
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
	never_says 'were edited'
	zenpmu apply KERNEL="$tree"
	diff -r -x .git -x .zenpmu -x Kbuild "$fresh" "$tree"
	zenpmu revert KERNEL="$tree"
	[[ $(snapshot "$tree" | grep -v Kbuild) == "$before" ]]
}

@test "a plain tree from any commit upgrades to what a first apply gives, and reverts whole" {
	for commit in "${COMMITS[@]}"; do
		use_commit "$commit"
		upgrades_and_reverts
	done
}

@test "so does a git tree" {
	put_under_git "$tree"
	for commit in "${COMMITS[@]}"; do
		use_commit "$commit"
		upgrades_and_reverts
		[[ -z $(git -C "$tree" status --porcelain) ]]
	done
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
	! gets ibs-attr || says '^ibs-attr +applied'
	shallow_clone
	zenpmu revert KERNEL="$tree"
	[[ $(<"$tree/$manual") == 'An older page.' ]]
}

@test "a tree that has the memory clocks from the uncore patch keeps them, whatever is picked" {
	use_commit 156d481
	PROJECT=$old zenpmu apply KERNEL="$tree" FEATURES=uncore
	run -0 zenpmu apply KERNEL="$tree" FEATURES=ibs-manual
	says '^umc-clock +applied'
	grep umc-clock.o "$tree/$AMD/Makefile"
}

@test "a tree that 0.2.0 patched with core.fileMode off reverts" {
	use_commit 156d481
	put_under_git "$tree"
	in_tree config core.fileMode false
	before=$(git_snapshot "$tree")
	PROJECT=$old zenpmu apply KERNEL="$tree"
	zenpmu revert KERNEL="$tree"
	[[ $(git_snapshot "$tree") == "$before" ]]
}
