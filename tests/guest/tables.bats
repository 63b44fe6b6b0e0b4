#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Checks A9 and A10, and metrics against the model's rates.

load ../lib/common
load ../lib/guest

setup_file() {
	boot zen4 bandwidth
	boot zen5 'a9_a10 bandwidth listed_ref_cycles' CPU=zen5
	boot zen6 'a9_a10 bandwidth stall_counts listed_ref_cycles' CPU=zen6 SOCKETS=2
	boot stock a9_a10 CPU=zen6 SERIES=off
}

@test "A10 passes on Zen 5 and 6 with the model's pipeline shares, and A9 on Zen 6" {
	for zen in zen5 zen6; do
		result $zen a9_a10
		says '^A10 +PASS .*frontend_bound 20%, bad_speculation 3%, backend_bound 62%, smt_contention 10%, retiring 5%'
	done
	says '^A9 +PASS'
	result zen5 a9_a10
	says '^A9 +SKIP .*CPU too old'
}

@test "A9 and A10 fail with the stock perf" {
	result stock a9_a10
	says '^A9 +FAIL .*unpatched perf'
	says '^A10 +FAIL .*unpatched perf'
}

@test "the three stall events count apart" {
	result zen6 stall_counts
	near "$(value fp_nsq_read_stalls.fp_prf:u)" 1100000
	near "$(value fp_nsq_read_stalls.k_prf:u)" 2300000
	near "$(value fp_nsq_read_stalls.fp_sq:u)" 4700000
}

# The UMCs issue 600, 630, 660 and 690 commands a microsecond, of 64 bytes each.
@test "umc_mem_bandwidth is the sum over all UMCs" {
	result zen5 bandwidth
	near "$(value mb_per_s)" $((1230 * 64))
	result zen6 bandwidth
	near "$(value mb_per_s)" $((2580 * 64))
}

@test "Zen 4 has umc_mem_bandwidth too" {
	has_feature zen4-fixes || skip "Linux $TEST_VERSION has no Zen 4 table"
	result zen4 bandwidth
	near "$(value mb_per_s)" $((1230 * 64))
}

@test "a search of perf list for ref-cycles finds the event, and no description" {
	for zen in zen5 zen6; do
		result $zen listed_ref_cycles
		says '^  ref-cycles OR cpu/ref-cycles/'
		run -1 grep -v '^  ref-cycles ' <<<"$output"
	done
}
