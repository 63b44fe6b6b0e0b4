#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The memory clocks of Zen 1 to 3, against tools/zen-model/smn.c. It ends the guest at an unsafe access.
# bats file_tags=one-release

load ../lib/common
load ../lib/guest
load ../lib/monitor

setup_file() {
	boot gaps 'clock_files active_clock' CPU=zen3 SOCKETS=2 SMN=0x89 NODE_MIB=256
	boot carries clock_carries CPU=zen2 CORES=2 SMN=0x1,carries=on
	boot sleeps clock_suspend CPU=zen2 SMN=0x1
	boot ddr5 no_clocks CPU=zen3 SMN=0x3,ddr5=on APPEND=amd_uncore.active_clock=1
	boot zen4 no_clocks CPU=zen4 SMN=0x3 APPEND=amd_uncore.active_clock=1
}

@test "each channel of each node shows its own clock, whichever others are empty" {
	result gaps clock_files
	[[ $(grep -o 'node.*khz .*' <<<"$output" | sed 's/[^0-9 ]//g' | paste -sd,) == '00 1600000,03 1900000,07 2300000,10 2400000,13 2700000,17 3100000' ]]
	[[ $(value node1_channel3/cpu) == 1 ]]
	never_says active_clocks
}

@test "the counter runs only when asked for, shows in the monitor, and is left as it was" {
	result gaps active_clock
	[[ $(value before) == 00000015 && $(value counting) == 82000015 && $(value after) == 00000015 ]]
	says '^off_.*,umc,0,0,,active_mhz,,0,off,'
	output=$(grep -v ^off_ <<<"$output")
	shows umc 4 configured_mhz 2700
	shows_about umc 4 active_mhz '2700 * 0.75'
	says ',umc,4,1,'
}

@test "a carry between the halves never sets the count back, with two readers" {
	result carries clock_carries
	[[ $(grep -cE '^readings 200 back 0 carries [0-9]{2}' <<<"$output") == 2 ]]
}

@test "the period of a suspend has no value, and the next has" {
	result sleeps clock_suspend
	[[ $output == 'unavail 1200 '* ]]
}

@test "DDR5 and Zen 4 are left alone" {
	for machine in ddr5 zen4; do
		result $machine no_clocks
		((status == 0))
	done
}
