#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The monitor's figures for containers, against what seeded random loads are known to have done.
# SEED= picks other loads, and REPORTS= watches them for longer.
# bats file_tags=one-release

load ../lib/common
load ../lib/guest
load ../lib/monitor

SEED=${SEED:-1} REPORTS=${REPORTS:-2}
# Version 1 comes last, because it keeps the controller for a while.
KINDS=(service agent vcpu hotplug v1)

setup_file() {
	local name kind scenarios=() flags=(-O1 -Wall -Wextra -Werror) to=$BATS_FILE_TMPDIR
	for name in known-load in-cgroup-namespace; do gcc "${flags[@]}" -o "$to/$name" "$PROJECT/tests/guest/$name.c"; done
	gcc "${flags[@]}" -o "$to/driver-load" "$PROJECT"/{tests/bench/parts/driver-load.c,tools/ibs-workload/loads.c}
	for kind in "${KINDS[@]}"; do scenarios+=("$(scenario "$kind")"); done
	FILES=$to/known-load:$to/in-cgroup-namespace:$to/driver-load boot truth "monitor_lost_records monitor_namespace ${scenarios[*]}" \
		CPU=zen5 CCXS=2 CORES=1 THREADS=1 ICOUNT_SHIFT=4 TIMEOUT=1800
}

# Each kind has loads of its own.
scenario() {
	echo "truth_$1:$SEED$(cksum <<<"$1" | cut -c1-3):$REPORTS"
}

# is_true KIND [KERNEL_SHARE]: leaves the summary in $output.
is_true() {
	result truth "$(scenario "$1")" >/dev/null
	grep -vE '^(1,|truth|edge)' <<<"$output"
	((status == 0))
	run "$PROJECT/tests/monitor/compare-with-truth" "${2:-0.2}" <<<"$output"
	echo "# $1: ${output//$'\n'/, }" >&3
	((status == 0))
	in_range "$(value exact)" $((4 * REPORTS)) 99999
}

has_exact_time_and_cycles() {
	[[ $(value inexact_busy_cpus) == 0 && $(value inexact_cycles_m_per_s) == 0 && $(value lost) == 0 ]]
}

has_exact_ops_and_most_estimates() {
	has_exact_time_and_cycles
	[[ $(value inexact_ops_m_per_s) == 0 ]]
	in_range "$(value estimates)" $((12 * REPORTS)) 99999
}

@test "with the service's options, each container and the machine have their own counts and true estimates" {
	is_true service
	has_exact_ops_and_most_estimates
}

@test "on cgroup v1 they have them too, and children add up to their parent" {
	is_true v1
	has_exact_ops_and_most_estimates
	[[ $(value sums) == $((3 * REPORTS)) ]]
}

@test "beside another agent on the counters, time and cycles stay exact, and the rest is within its errors" {
	# The kernel rotates the groups at each tick.
	is_true agent 0.5
	has_exact_time_and_cycles
	in_range "$(value inexact_ops_m_per_s)" "$REPORTS" 99999
	in_range "$(value estimates)" $((5 * REPORTS)) 99999
}

@test "a vCPU keeps its five counters, and its neighbours keep their figures" {
	is_true vcpu
	has_exact_time_and_cycles
	in_range "$(value estimates)" $((10 * REPORTS)) 99999
}

@test "what CPUs take along when they go offline is in the errors" {
	is_true hotplug
	in_range "$(value inexact_busy_cpus)" 1 7
}

@test "lost records have a row of their own" {
	result truth monitor_lost_records
	[[ $(figure cgroup '(lost)' ops_m_per_s) == [1-9]* ]]
	[[ $(figure cgroup /first ops_m_per_s) == @(unsure|*\*) ]]
}

# A step of the load is two instructions, of 1.2 ops each.
@test "in a cgroup namespace, the container has its own figures, and --top-cgroups says why it has no others" {
	result truth monitor_namespace
	in_range "$(awk -F, '$5 == "/" && $8 == "ops_m_per_s" { printf "%d", $9 * $3 }' <<<"$output")" 24 30
	shows cgroup '*' ipc cgns
}
