#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# A tree whose perf has mainline's IBS self-tests already. It keeps the period test, which then judges our driver.

load ../lib/common
load ../lib/guest
load ../lib/ibs

setup_file() {
	gets ibs || return 0
	KERNEL=$("$PROJECT/tests/lib/vendor-mix")
	boot zen4 'steady_rate checks:A3 test_period' CPU=zen4 TIMEOUT=1800
	boot zen6 'steady_rate checks:A3 test_period' CPU=zen6 TIMEOUT=1800
	boot off 'steady_rate test_period' CPU=zen4 TIMEOUT=1800 APPEND=zenpmu=off
}

setup() {
	needs_feature ibs
}

@test "A3 passes, with our filter test in place of the tree's" {
	for zen in zen4 zen6; do
		verdicts $zen checks:A3 A3:PASS
		says 'software filtering: Ok'
	done
}

@test "mainline's period test passes on our driver, and fails on the tree's" {
	for zen in zen4 zen6; do
		result $zen test_period
		says 'AMD IBS sample period *: Ok$'
		in_range "$(grep -c ': Ok' <<<"$output")" 100 200
	done
	result off test_period
	says 'AMD IBS sample period *: FAILED'
}
