# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Acceptance checks of the core PMU.

define_check A1 ref-cycles

require_ref_cycles() {
	require_generation 4
	require_pmu cpu
	[[ -e $PMUS/cpu/events/ref-cycles ]] || unpatched_kernel "its cpu PMU has no ref-cycles event"
}

# ref-cycles ticks at the TSC's rate while the task runs, and not while it sleeps.
check_A1() {
	local events='{ref-cycles,cpu/ref-cycles/}' ticks busy lowest highest
	((EUID == 0)) || events='{ref-cycles:u,cpu/ref-cycles/u}'
	require_ref_cycles

	count_events "$events" "$workload" spin "$(scaled 1000000000 20000000)"
	read -r _ ticks <out
	busy=${counts[0]} lowest=$((ticks * 90 / 100)) highest=$((ticks * 110 / 100))
	((busy)) || unit_hidden "ref-cycles opens, but stays at 0 under load"
	expect_range ref-cycles "$busy" $lowest $highest
	expect_range cpu/ref-cycles/ "${counts[1]}" $((busy - busy / 1000)) $((busy + busy / 1000))

	count_events "$events" sleep 1
	expect_range "ref-cycles of a sleeping task" "${counts[0]}" 1 $((busy / 10))

	run_perf list hw pmu
	grep -qw ref-cycles out || unpatched_perf "'perf list' does not show ref-cycles"
	passed "$busy for a busy loop (expected $lowest to $highest), ${counts[0]} asleep"
}
