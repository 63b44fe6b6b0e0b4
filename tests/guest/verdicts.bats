#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# FAIL means a wrong kernel or perf, and PASS a right one, whatever else goes on.
# bats file_tags=one-release

load ../lib/common
load ../lib/guest
load ../lib/ibs

RIGHTS=A1:A3:A4:A6:A10:A11

setup_file() {
	prepare_scenarios
	boot busy "core_pinned:4 core_pinned:5 umc_pinned:3 umc_pinned:4 ibs_taken checks_as_user:$RIGHTS
		without_capabilities:$RIGHTS under_seccomp:$RIGHTS" CPU=zen5
	boot quiet 'checks:A10 scaled:2:metric scaled:0.5:metric scaled:2:counts scaled:0.5:counts checks:A3' \
		CPU=zen5 MODEL=other-traffic=off,fetch-warm-up=on
	boot basic checks:A1:A10 CPU=zen5 MODEL=basic-events=on,uncore=off
}

@test "with one free core counter the checks take turns on it, and with none they are skipped" {
	verdicts busy core_pinned:4 'A1:PASS A10:PASS'
	verdicts busy core_pinned:5 'A1:SKIP A10:SKIP'
	[[ $(grep -c 'counters busy' <<<"$output") == 2 ]]
}

@test "the same holds for a UMC's counters" {
	verdicts busy umc_pinned:3 'A10:PASS A11:PASS'
	verdicts busy umc_pinned:4 'A10:SKIP A11:SKIP'
	says '^A11 .*counters busy: .*amd_umc_0'
}

@test "a profiler that holds IBS makes the sampling checks skips" {
	needs_feature ibs
	verdicts busy ibs_taken 'A2:PASS A3:SKIP A4:SKIP A6:SKIP'
	[[ $(grep -c 'counters busy' <<<"$output") == 3 ]]
}

@test "an ordinary user, and root without capabilities, are told what they lack" {
	for who in checks_as_user without_capabilities; do
		verdicts busy $who:$RIGHTS 'A1:PASS A3:SKIP A4:SKIP A6:SKIP A10:SKIP A11:SKIP'
		says '^A10 .*no permission: .*lacks CAP_PERFMON'
	done
	never_says 'as root'
}

@test "a seccomp filter is named" {
	result busy under_seccomp:$RIGHTS
	((status != 77)) || [[ $output == *SKIP* ]] || skip "this kernel has no seccomp filters; CONFIG=guest-server has"
	verdicts busy under_seccomp:$RIGHTS 'A1:SKIP A3:SKIP A4:SKIP A6:SKIP A10:SKIP A11:SKIP'
	says '^A1 .*no permission: a seccomp filter'
	never_says 'as root'
}

@test "a guest that gets only the basic events passes A1, and skips A10" {
	verdicts basic checks:A1:A10 'A1:PASS A10:SKIP'
	says 'only basic events'
}

@test "a bandwidth that is off by a factor of two fails, in the formula or in the counts" {
	verdicts quiet checks:A10 A10:PASS
	for factor in 2 0.5; do
		verdicts quiet scaled:$factor:metric A10:FAIL
		says 'wrong result: umc_mem_bandwidth'
		verdicts quiet scaled:$factor:counts A10:FAIL
		says "wrong result: the UMCs' traffic"
	done
}

@test "the period test passes where a first fetch event with the shortest period stays silent" {
	needs_feature ibs
	verdicts quiet checks:A3 A3:PASS
	says 'sample period: Ok'
}
