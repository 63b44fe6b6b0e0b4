#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The uncore driver beside other tools, across a suspend, and on real machines' layouts.
# bats file_tags=one-release

load ../lib/common
load ../lib/guest
load ../lib/kmod
load ../lib/monitor

# Zeroed; switched off; both; set back part of the way; and loaded so that it soon overflows.
FOREIGN_WRITES=(foreign_write:{0,kept:0,0:0,0x400000000,0xffff00000000})

setup_file() {
	prepare_scenarios
	boot race racing_opens:40 CORES=2 ICOUNT_SHIFT=6 TIMEOUT=1800
	boot shared "${FOREIGN_WRITES[*]} suspend"
	boot away 'umcs_across_suspend node_pauses' SOCKETS=2 CORES=2 NODE_MIB=256
	boot late 'owners:before umc_types:before a11:before late_node owners umc_types a11 rates monitor' SOCKETS=2 NODE_IDS=9:4 APPEND=maxcpus=1
	boot bergamo 'uncore_log a11 monitor' CPU=bergamo
}

counts_at_the_models_rates() {
	near "$(value amd_l3/event=0x04,umask=0xff/@0)" 5000 2
	near "$(value amd_df/event=0x81f,umask=0x7fe/@0)" 4000 2
	near "$(value amd_umc_0/event=0/@0)" 2400 2
}

# An oops would have failed the boot.
@test "a PMU may be opened at any moment of load and unload" {
	result race racing_opens:40
	[[ $(value rounds) == 40 ]]
	for key in amd_{l3,umc_1}_{opened,refused}; do in_range "$(value "$key")" 20 10000000; done
}

@test "no count jumps or stops when another tool writes its registers" {
	for scenario in "${FOREIGN_WRITES[@]}"; do
		result shared "$scenario"
		counts_at_the_models_rates
	done
}

@test "no count jumps or stops across a suspend" {
	result shared suspend
	[[ $(value sleeps) == 1 ]]
	counts_at_the_models_rates
}

@test "the UMCs of a second socket count on after a suspend, and say for how long their node was away" {
	second_node_comes_back away
}

# The late node has the lower Node ID, and would have come first at boot.
@test "a node that comes online late gets its UMCs, and the others keep their numbers" {
	result late owners:before
	[[ $(value amd_umc_1) == 0 && -z $(value amd_umc_2) ]]
	result late owners
	[[ $(value amd_umc_1) == 0 && $(value amd_umc_2) == 1 && $(value amd_umc_3) == 1 && $(value amd_df) == 0-1 ]]
	result late umc_types:before
	before=$output
	result late umc_types
	[[ $output == "$before"$'\n'* ]]
	result late rates
	near "$(value amd_umc_1/event=0/@0)" 2520
	near "$(value amd_umc_3/event=0/@1)" 2760
	result late monitor
	shows_about umc 3 memclk_mhz 2760
	verdicts late a11:before A11:PASS
	verdicts late a11 A11:PASS
}

@test "an EPYC 9754 gets two counters per UMC, is said to be unconfirmed, and has all memory figures" {
	result bergamo uncore_log
	[[ $(grep -c ' 2 amd_umc_[0-9]* counters detected' <<<"$output") == 12 ]]
	says '32 counters for 12 UMCs: the layout is unconfirmed'
	result bergamo a11
	says '^A11 +PASS .*12 UMCs.*layout is unconfirmed'
	result bergamo monitor
	shows_about umc 0 memclk_mhz 2400 '*'
	shows_about umc 0 bus_percent 30 '*'
	shows_about umc 11 read_mb_per_s '400 * 64 * 1.55' '*'
	shows_about umc 11 write_mb_per_s '200 * 64 * 1.55' '*'
}
