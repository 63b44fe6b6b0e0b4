#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# zenpmu stat on machines that have less.

load ../lib/common
load ../lib/guest
load ../lib/monitor

@test "a stock kernel shows what it has" {
	boot stock monitor SERIES=off CPU=zen4
	result stock monitor
	shows_about ccx 0 l3_latency_ns 90
	shows_about ccx 0 busy_mhz 1500
	if [[ $TEST_VERSION == 6.12.* ]]; then
		shows_about umc 0 memclk_mhz 2400
	else
		shows machine '' read_mb_per_s kernel
	fi
}

@test "Zen 3 shows its latency in core clocks" {
	boot zen3 monitor CPU=zen3
	result zen3 monitor
	shows_about ccx 0 l3_latency_clocks '16 * 9000 / 480'
	shows ccx 0 busy_mhz zen4+
}

@test "a hidden PMU is named" {
	boot hidden monitor PMU=hidden
	result hidden monitor
	shows ccx 0 ipc no-pmu
	shows ccx 0 l3_latency_ns no-pmu
}
