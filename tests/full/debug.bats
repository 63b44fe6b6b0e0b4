#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The drivers under lockdep, KASAN and kmemleak. Any report from them fails the boot.

load ../lib/common
load ../lib/guest
load ../lib/ibs

setup_file() {
	prepare_probes
}

debug_boot() {
	boot debug "checkers $1 checkers" CONFIG=guest-debug TIMEOUT=1800 "${@:2}"
	result debug checkers
	[[ $(grep -c '^lockdep 1$' <<<"$output") == 2 ]]
	says '^kasan 1'
}

@test "IBS sampling on all CPUs survives hotplug, churn and late NMIs" {
	needs_ibs_driver
	for zen in zen4 zen6; do
		debug_boot 'steady_rate spy_slowly adaptive_rate stress:20' CPU=$zen SOCKETS=2
		result debug stress:20
		some samples rounds
		sampled debug spy_slowly
	done
}

@test "the uncore driver survives hotplug and reload, and leaks nothing" {
	debug_boot 'hotplug_rounds:5 reload_rounds:5 kmemleak' NODES=2 CORES=2
	for probe in hotplug_rounds reload_rounds; do
		result debug $probe:5
		[[ $(value rounds) == 5 ]]
	done
	result debug kmemleak
	((status == 0))
	never_says amd_uncore
}
