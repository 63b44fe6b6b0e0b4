#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Debian's mainline perf, and its own AMD IBS tests, on our kernel. Its period test skips by kernel
# version, so vendor-mix.bats has that one. Zen 4 filters by mode in software, and Zen 6 in hardware.

load ../lib/common
load ../lib/guest
load ../lib/ibs

setup_file() {
	local mainline zen scenarios=(perf_version ref_cycles uncore_counts)
	! gets ibs ||
		scenarios+=(test_via_core test_swfilt recorded_{ops,fetches,cycles})
	mainline=$("$PROJECT/tests/lib/fetch-mainline-perf")
	tar -cf "$BATS_FILE_TMPDIR/mainline.tar" -C "$mainline" .
	for zen in zen4 zen6; do
		FILES=$BATS_FILE_TMPDIR/mainline.tar boot $zen "steady_rate unpack_mainline ${scenarios[*]/#/mainline:}" \
			CPU=$zen NODE_MIB=1536
	done
}

# passes MACHINE SCENARIO TITLE: perf exits with 0 whatever the verdict.
passes() {
	result "$1" "mainline:$2"
	says ": $3 +: Ok$"
	never_says 'SKIP|: Skip|FAIL'
}

@test "mainline's perf counts ref-cycles, the Data Fabric, the L3 and the UMCs at the model's rates" {
	for zen in zen4 zen6; do
		result $zen mainline:perf_version
		says '^perf version 7\.'
		result $zen mainline:ref_cycles
		near "$(value ref-cycles:u)" 40000000 2
		result $zen mainline:uncore_counts
		near "$(value df)" $((4000 * 10 ** 7))
		near "$(value l3_lookup_state.all_coherent_accesses_to_l3)" $((5000 * 10 ** 7))
		near "$(value umc_mem_clk)" $(((2400 + 2520) * 10 ** 7))
	done
}

@test "mainline's perf records as many ops, fetches and precise cycles as the load has periods" {
	needs_feature ibs
	for zen in zen4 zen6; do
		for scenario in recorded_{ops,fetches,cycles}; do
			result $zen "mainline:$scenario"
			near "$output" 200 5
		done
	done
}

@test "mainline's tests of IBS through the core PMU and of swfilt pass" {
	needs_feature ibs
	for zen in zen4 zen6; do
		passes $zen test_via_core 'AMD IBS via core pmu'
		passes $zen test_swfilt 'AMD IBS software filtering'
	done
}
