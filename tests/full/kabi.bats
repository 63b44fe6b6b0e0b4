#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# make kabi with real builds.

load ../lib/common
load ../lib/trees

export KERNEL=$TEST_TREE CONFIG=guest

@test "the series changes no exported symbol" {
	run -0 zenpmu kabi
	says 'The kABI is the same: [0-9]{4,} exported symbols'
	grep -w perf_pmu_register "$BUILD/kabi/series.symvers"
}

@test "a series that adds a member to a shared structure fails" {
	# Few files include this header, so little is compiled again.
	header=arch/x86/include/asm/amd_nb.h
	use_project_copy
	printf 'core/planted\tplanted\t-\t-\t-\n' >>"$PROJECT/patches/series"
	{
		printf 'Subject: x86/amd_nb: Plant a member\n\n---\n'
		sed '/^struct amd_northbridge {/a\\tint planted;' "$KERNEL/$header" |
			diff -u --label "a/$header" --label "b/$header" "$KERNEL/$header" - || (($? == 1))
	} >"$PROJECT/patches/core/planted.patch"
	run ! zenpmu kabi
	says '^changed node_to_amd_nb: '
	says 'the kABI differs'
}
