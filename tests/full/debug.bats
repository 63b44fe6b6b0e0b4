#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The drivers under lockdep, KASAN and kmemleak. Any report from them fails the boot.

load ../lib/common
load ../lib/guest
load ../lib/ibs
load ../lib/trees
load ../lib/mutants

setup_file() {
	prepare_scenarios
}

debug_boot() {
	boot debug "checkers $1 checkers" CONFIG=guest-debug TIMEOUT=1800 "${@:2}"
	result debug checkers
	[[ $(grep -c '^lockdep 1$' <<<"$output") == 2 ]]
	says '^kasan 1'
}

@test "IBS sampling on all CPUs survives hotplug, churn and late NMIs" {
	needs_feature ibs
	for zen in zen4 zen6; do
		debug_boot 'steady_rate spy_slowly adaptive_rate stress:20' CPU=$zen SOCKETS=2
		result debug stress:20
		some samples rounds
		sampled debug spy_slowly
	done
}

@test "the uncore driver survives hotplug and reload, and leaks nothing" {
	debug_boot 'hotplug_rounds:5 reload_rounds:5 kmemleak' NODES=2 CORES=2
	for scenario in hotplug_rounds reload_rounds; do
		result debug $scenario:5
		[[ $(value rounds) == 5 ]]
	done
	result debug kmemleak
	((status == 0))
	# A trace cannot name the functions of a module that is gone, or its __init ones. So any leak counts.
	never_says 'unreferenced object'
}

@test "kmemleak finds a leak that is planted in the uncore driver's __init code" {
	use_mutant_project
	debug_boot 'leaky_reload kmemleak'
	result debug kmemleak
	says 'unreferenced object .*size 2048'
}

# At a greater ICOUNT_SHIFT, this kernel spends all its time in timer ticks.
@test "opens that race with load, unload and hotplug touch no freed memory" {
	debug_boot racing_opens:10 NODES=2 CORES=2 ICOUNT_SHIFT=2
	result debug racing_opens:10
	[[ $(value rounds) == 10 ]]
}
