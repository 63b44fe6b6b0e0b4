#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Taking edits back into a copy of the project, from fixture trees.

load ../lib/common
load ../lib/trees

setup() {
	tree=$BATS_TEST_TMPDIR/linux
	fixture_tree "$tree"
	cp -a "$tree" "$tree-fresh"
}

edits_reach_a_fresh_tree() {
	zenpmu apply KERNEL="$tree"
	echo '/* edited */' >>"$tree/$AMD/zen/event-map.c"
	echo '# edited' >>"$tree/$AMD/zen/Kconfig"
	sed -i 's/zen_event_map_init();/&\n\tbarrier();/' "$tree/$AMD/core.c"
	run -0 zenpmu refresh KERNEL="$tree"
	says 'updated Kconfig.backport'
	says 'updated patches/core/event-map.patch'
	never_says base.patch
	zenpmu apply KERNEL="$tree-fresh"
	diff -r "$tree/arch" "$tree-fresh/arch"
}

@test "edits to files and hooks come back from a git tree" {
	put_under_git "$tree"
	edits_reach_a_fresh_tree
}

@test "edits come back from a plain tree, which can then be reverted" {
	before=$(snapshot "$tree")
	edits_reach_a_fresh_tree
	zenpmu revert KERNEL="$tree"
	[[ $(snapshot "$tree") == "$before" ]]
}

@test "an older tree does not overwrite newer work in the repository" {
	zenpmu apply KERNEL="$tree"
	echo '/* newer */' >>"$PROJECT/$AMD/zen/event-map.c"
	run ! zenpmu refresh KERNEL="$tree"
	says 'not the one that was applied'
	grep -q newer "$PROJECT/$AMD/zen/event-map.c"
}
