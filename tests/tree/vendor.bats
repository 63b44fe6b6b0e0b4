#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Fixtures: the files of the kernel under test, bent into the shapes that vendors give them.
# The shapes of the event tables are in tables.bats.

load ../lib/common
load ../lib/trees

PERF=tools/perf

setup() {
	tree=$BATS_TEST_TMPDIR/linux
	real_tree "$tree"
	sed -i '/REF_CPU_CYCLES/d' "$tree/$AMD/core.c"
}

# only_patches REGEX: a shorter series keeps a test quick.
only_patches() {
	use_project_copy
	sed -Ei "\,^($1),!d" "$PROJECT/patches/series"
}

# insert FILE BEFORE_REGEX TEXT: whatever a test adds has the word "vendor" in it.
insert() {
	sed -Ei "0,/$2/ s//$3\n&/" "$tree/$1"
	grep -q vendor "$tree/$1"
}

vendor_lines() {
	(cd "$tree" && grep -r --exclude-dir={.zenpmu,.git,zen,amd-ibs} vendor_ . | sort)
}

# Leaves what status said in $output.
applies_keeping_vendor_lines_and_reverts() {
	local before own
	before=$(git_snapshot "$tree") own=$(vendor_lines)
	run -0 zenpmu status KERNEL="$tree"
	zenpmu apply KERNEL="$tree"
	[[ $(vendor_lines) == "$own" ]]
	cp -a "$tree" "$tree-applied"
	zenpmu revert KERNEL="$tree"
	[[ $(git_snapshot "$tree") == "$before" ]]
}

@test "Hygon branches in uncore.c and the event map stay, and so does a driver of the vendor's own" {
	only_patches 'core|uncore'
	insert "$AMD/core.c" '^\treturn amd_perfmon_event_map' '\tif (vendor_is_hygon())\n\t\treturn vendor_map[hw_event];'
	insert "$AMD/uncore.c" '^\tif \(!boot_cpu_has\(X86_FEATURE_TOPOEXT' '\tif (vendor_is_hygon())\n\t\tvendor_formats();'
	insert "$AMD/Makefile" '^ifdef CONFIG_AMD_IOMMU' 'obj-m += vendor_pmu.o'
	insert arch/x86/events/Kconfig '^endmenu' 'config vendor_PMU\n\ttristate "Another PMU"\n'
	applies_keeping_vendor_lines_and_reverts
	says '^event-map +missing'
	says '^uncore +missing'
	says '^Not reviewed: uncore'
	grep -q 'return amd_uncore_init();' "$tree-applied/$AMD/uncore.c"
	# Our objects are added to the module's, so they must follow the line that sets those.
	[[ $(<"$tree-applied/$AMD/Makefile") == *amd-uncore-objs*zen/Makefile* ]]
}

@test "ref-cycles is known by its code, whatever the commit says" {
	only_patches core
	put_under_git "$tree"
	git -C "$tree" commit -q --allow-empty -m 'perf/x86/amd/core: Define a proper ref-cycles event for Zen 4 and later'
	run -0 zenpmu status KERNEL="$tree"
	says '^event-map +missing'
	insert "$AMD/core.c" '^\t\[PERF_COUNT_HW_INSTRUCTIONS\]' '\t[PERF_COUNT_HW_REF_CPU_CYCLES] = 0x100000120ULL, \/* vendor_ *\/'
	git -C "$tree" commit -qam 'Update the platform support'
	run -0 zenpmu apply KERNEL="$tree"
	says '^event-map +already there'
	says 'nothing to change'
}

@test "a driver with UMCs is kept only if it has both Node ID keys and the whole counter total" {
	only_patches 'core/base|uncore'
	header=$tree/arch/x86/include/asm/perf_event.h
	sed -i /num_umc_pmc/d "$header"
	sed -i /topology_amd_node_id/d "$tree/$AMD/uncore.c"
	echo 'struct vendor_ebx { unsigned int num_umc_pmc:8; };' >>"$header"
	insert "$AMD/uncore.c" '^static int pmu_version' '#define vendor_umc_key(cpu) topology_logical_package_id(cpu)'
	applies_keeping_vendor_lines_and_reverts
	says '^uncore +missing'
	sed -i '/vendor_umc_key/ s/logical_package_id/amd_node_id/' "$tree/$AMD/uncore.c"
	run -0 zenpmu status KERNEL="$tree"
	says '^uncore +already there'
	sed -i 's/num_umc_pmc:8/num_umc_pmc:6/' "$header"
	run -0 zenpmu status KERNEL="$tree"
	says '^uncore +missing'
}

@test "with the IBS header at asm/amd/ibs.h and IBS up to Zen 5, ours takes over and status says from what" {
	only_patches 'core/base|ibs|perf/ibs-(decode|manual)'
	sed -i 's,asm/amd-ibs\.h\(.\),asm/amd/ibs.h\1 /* vendor_ */,' "$tree/$AMD/ibs.c" "$tree/$PERF/util/amd-sample-raw.c"
	insert "$AMD/ibs.c" '^PMU_FORMAT_ATTR\(rand_en' 'VENDOR_FORMATS(swfilt, ldlat, vendor_term);'
	echo 'An older page.' >"$tree/$PERF/Documentation/perf-amd-ibs.txt"
	applies_keeping_vendor_lines_and_reverts
	! gets ibs || says '^Not reviewed: ibs '
	says '^Not reviewed: ibs-decode '
	says "^  $PERF/Documentation/perf-amd-ibs.txt"
	run ! grep -rE 'include.*amd[-/]ibs\.h' "$tree-applied/$PERF/util/amd-ibs" "$PROJECT/$AMD/zen"
}

@test "a tree with its own Zen 6 IBS driver, decoder, tests and manual keeps them all" {
	only_patches 'core/base|ibs|perf/ibs-(attr|decode|manual|test)'
	insert "$AMD/ibs.c" '^PMU_FORMAT_ATTR\(rand_en' 'VENDOR_CAPS(rmtsocket, vendor_term);'
	echo '/* vendor_ RmtSocket StrmSt */' >>"$tree/$PERF/util/amd-sample-raw.c"
	echo '/* vendor_ "AMD IBS sample period" */' >>"$tree/$PERF/arch/x86/tests/arch-tests.c"
	echo '/* vendor_ */' >"$tree/$PERF/arch/x86/tests/amd-ibs-period.c"
	echo '# vendor_ swfilt' >"$tree/$PERF/tests/shell/amd-ibs-swfilt.sh"
	echo '/* vendor_ format/swfilt */' >>"$tree/$PERF/arch/x86/util/evsel.c"
	echo '/* vendor_ EACCES */' >>"$tree/$PERF/arch/x86/tests/amd-ibs-via-core-pmu.c"
	echo 'vendor_ fetchlat strmst' >"$tree/$PERF/Documentation/perf-amd-ibs.txt"
	run -0 zenpmu apply KERNEL="$tree"
	[[ $(grep -c 'already there' <<<"$output") == 7 ]]
	says 'nothing to change'
}

@test "the tree's filter test is replaced wherever ibs-attr goes in, and only there" {
	needs_feature ibs-attr
	only_patches 'perf/ibs-(attr|test-swfilt|manual)'
	filter_test=$PERF/tests/shell/amd-ibs-swfilt.sh
	printf '%s\n' '#!/bin/sh' '# AMD IBS software filtering' 'perf record -e ibs_op/swfilt/u true || exit 1' \
		'! perf record -e ibs_op//u true' | install /dev/stdin "$tree/$filter_test"
	put_under_git "$tree"
	before=$(git_snapshot "$tree")
	for features in '' ibs-attr swfilt-test; do
		zenpmu apply KERNEL="$tree" FEATURES=$features
		cmp {"$PROJECT","$tree"}/$filter_test
		[[ -x $tree/$filter_test && -e $tree/$PERF/arch/x86/util/amd-ibs-attr.h ]]
		zenpmu revert KERNEL="$tree"
		[[ $(git_snapshot "$tree") == "$before" ]]
	done
	for features in -ibs-attr -swfilt-test; do
		run -0 zenpmu status KERNEL="$tree" FEATURES=$features
		says '^ibs-attr +left out'
		says '^swfilt-test +left out'
	done

	# Exported patches keep no copy, so the history has to give the file and its mode.
	zenpmu export KERNEL="$tree"
	git -C "$tree" am "$BUILD"/series/*.patch
	zenpmu revert KERNEL="$tree"
	[[ $(git_snapshot "$tree") == "$before" ]]
}

@test "a patch that does not fit gives the command that goes on without it" {
	only_patches 'core|uncore'
	sed -i 's/^module_init(amd_uncore_init)/vendor_&/' "$tree/$AMD/uncore.c"
	mv "$tree" "$tree's \$HOME"
	run ! zenpmu apply KERNEL="$tree's \$HOME" FEATURES='event-map uncore' SIGNOFF=1
	says 'To go on without uncore umc-clock'
	command=$(grep '^ *make apply .*SIGNOFF=' <<<"$output")
	run -0 env -C "$PROJECT" bash -c "$command"
	says '^event-map +applied'
	says '^uncore +left out'
}

@test "a tree that is cut down for the matrix has every file that a probe asks for" {
	KERNEL=$tree BASH_XTRACEFD=9 bash -x "$PROJECT/scripts/status" 9>&1 >/dev/null | sed -n 's/^+* find_unpatched \(\S*\) .*/\1/p' | sort -u >"$tree.asked"
	grep -qx "$AMD/lbr.c" "$tree.asked"
	bash -c '. "$0/scripts/lib/common.sh" && . "$0/scripts/lib/series/probes.sh" && load_series && consulted_paths' "$PROJECT" |
		sed 's,.*,^&(/|$),' >"$tree.consulted"
	run -1 grep -vEf "$tree.consulted" "$tree.asked"
}
