# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# How a check ends.

. "$ROOT/scripts/verifier/machine.sh"

# Shared: the PMUs that the running check has asked for, and the result of measure_room.
needed_pmus=()
accepted=0 room=0
module_gives=''

# A check ends with one of the following. What cannot be tried here is a skip; what an
# installation should have put right is a failure.
verdict() {
	printf '%s %s\n' "$1" "${*:2}" >"$SCRATCH/verdict"
	exit 0
}

passed() { verdict pass "$@"; }
module_not_loaded() { verdict fail "module not loaded:" "run 'modprobe $1'"; }
workload_failed() { verdict fail "workload failed:" "$@"; }
wrong_figure() { verdict fail "wrong figure:" "$@"; }
cpu_too_old() { verdict skip "CPU too old:" "$@"; }
unit_hidden() { verdict skip "hidden by the hypervisor or firmware:" "$@"; }
not_possible() { verdict skip "not possible here:" "$@"; }
no_permission() { verdict skip "no permission:" "$@"; }
machine_busy() { verdict skip "machine busy:" "$@"; }
counters_busy() { verdict skip "counters busy:" "$@"; }

# The CPUs that the cpumask files of these PMUs name.
owners_of() {
	local pmu
	for pmu; do
		[[ ! -e $PMUS/$pmu/cpumask ]] || expand_list "$PMUS/$pmu/cpumask"
	done
}

# measure_room PMU EVENTS: sets $accepted and $room, the largest groups that open and that run.
measure_room() {
	local owners answer
	mapfile -t owners < <(owners_of "$1")
	answer=$("$query" room "$1" "$2" "${owners[@]}")
	read -r accepted room <<<"$answer"
}

# skip_if_crowded_out [EVENTS]: another program may have come since the check began.
skip_if_crowded_out() {
	local pmu accepted room
	for pmu in "${needed_pmus[@]}"; do
		measure_room "$pmu" "${1:-1}"
		((room == accepted)) || counters_busy "other programs hold too much of $pmu"
	done
}

wrong_result() {
	skip_if_crowded_out 1
	verdict fail "wrong result:" "$@"
}

# From here to the end of the check, a lack is a failure with zenpmu.ko too.
the_module_must_give_this() { module_gives=1; }

skip_if_beyond_the_module() {
	[[ $module_gives ]] || ! runs_the_module || verdict skip "needs the series:" "$@"
}

unpatched_perf() {
	skip_if_beyond_the_module "perf:" "$@"
	verdict fail "unpatched perf:" "$@"
}

unpatched_kernel() {
	skip_if_beyond_the_module "the kernel:" "$@"
	! booted_with_series_off || set -- "$@" "(it was booted with zenpmu=off)"
	verdict fail "unpatched kernel:" "$@"
}

# expect_range WHAT VALUE LOWEST HIGHEST
expect_range() {
	(($2 >= $3 && $2 <= $4)) || wrong_result "$1 is $2, expected $3 to $4"
}
