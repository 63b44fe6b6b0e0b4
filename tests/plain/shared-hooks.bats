#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Several patches that hook one file, each with a probe of its own, on a fixture tree.

load ../lib/common
load ../lib/trees

CORE=kernel/events/core.c

# add_cure NAME LINE: a patch that puts a comment and a call before that line of $CORE.
add_cure() {
	cat >"$PROJECT/patches/core/$1.patch" <<-EOF
		Subject: perf/core: Cure the $1 fault

		Mainline: none
		Conflict: none
		---
		--- a/$CORE
		+++ b/$CORE
		@@ -$(($2 - 2)),4 +$(($2 - 2)),6 @@
		 line $(($2 - 2))
		 line $(($2 - 1))
		+/* This cures the $1 fault. */
		+cure_$1();
		 line $2
		 line $(($2 + 1))
	EOF
	echo "core/$1 $1 - has_$1 -" >>"$PROJECT/patches/series"
	echo "has_$1() { tree_has $CORE cure_$1; }" >>"$PROJECT/patches/probes/core.sh"
}

setup() {
	tree=$BATS_TEST_TMPDIR/linux
	fixture_tree "$tree"
	seq -f 'line %g' 90 | install -Dm644 /dev/stdin "$tree/$CORE"
	add_cure first 60
	add_cure second 20
	add_cure third 40
	put_under_git "$tree"
	before=$(git_snapshot "$tree")
}

# changes_of COMMIT: the calls that it adds to or takes from $CORE.
changes_of() {
	git -C "$tree" show --format= "$1" -- $CORE | grep '^[+-]cure' | paste -sd' '
}

@test "each hook has its own commit, and revert takes all out" {
	zenpmu apply KERNEL="$tree"
	[[ $(changes_of HEAD~2) == '+cure_first();' && $(changes_of HEAD~1) == '+cure_second();' && $(changes_of HEAD) == '+cure_third();' ]]
	run -0 zenpmu apply KERNEL="$tree"
	says 'nothing to change'
	zenpmu revert KERNEL="$tree"
	[[ $(git_snapshot "$tree") == "$before" ]]
}

@test "a tree that has one cure gets the others" {
	sed -i 's/^line 20$/cure_second();\n&/' "$tree/$CORE"
	git -C "$tree" commit -qam 'Take a stable fix'
	run -0 zenpmu apply KERNEL="$tree"
	says '^second +already there'
	[[ $(grep -c ^cure_ "$tree/$CORE") == 3 ]]
	zenpmu revert KERNEL="$tree"
	[[ $(grep ^cure_ "$tree/$CORE") == 'cure_second();' ]]
}

@test "an update of one hook, and leaving one out, change only their own lines" {
	zenpmu apply KERNEL="$tree"
	zenpmu release
	sed -i 's/cure_second()/cure_second(well)/' "$PROJECT/patches/core/second.patch"
	run -0 zenpmu status KERNEL="$tree"
	[[ $(awk '$2 == "outdated" { print $1 }' <<<"$output") == second ]]
	zenpmu apply KERNEL="$tree" FEATURES=-third
	[[ $(changes_of HEAD~1) == '-cure_third();' && $(changes_of HEAD) == '-cure_second(); +cure_second(well);' ]]
}

@test "the export for a tree whose code has changed around a hook gives each patch its own lines" {
	zenpmu apply KERNEL="$tree"
	sed -i 's/^line 18$/& of the vendor/' "$tree/$CORE"
	git -C "$tree" commit -qam 'Change a line'
	cp "$tree/$CORE" "$BATS_TEST_TMPDIR/expect"
	zenpmu export KERNEL="$tree"
	zenpmu revert KERNEL="$tree"
	git -C "$tree" am "$BUILD"/series/*.patch
	cmp "$BATS_TEST_TMPDIR/expect" "$tree/$CORE"
	[[ $(changes_of HEAD~1) == '+cure_second();' ]]
}

@test "refresh gives an edit to the hook that it touches, and refuses one that touches none" {
	zenpmu apply KERNEL="$tree"
	sed -i 's/^cure_second();/&\nmore();/' "$tree/$CORE"
	cp -a "$PROJECT/patches" "$BATS_TEST_TMPDIR/patches"
	run -0 zenpmu refresh KERNEL="$tree"
	[[ $output == 'updated patches/core/second.patch' ]]
	[[ $(grep '^+[a-z]' "$PROJECT/patches/core/second.patch" | paste -sd' ') == '+cure_second(); +more();' ]]
	cp -a "$BATS_TEST_TMPDIR/patches" "$PROJECT"
	sed -i '/^more/d; s/^line 80$/&\nmore();/' "$tree/$CORE"
	run ! zenpmu refresh KERNEL="$tree"
	says 'touches none of them'
}
