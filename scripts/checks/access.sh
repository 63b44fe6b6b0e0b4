# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Whether this process may count, and whether other programs leave it counters. Neither says
# anything about the kernel or perf, so a lack of either is a skip.

CAP_SYS_ADMIN=21
CAP_PERFMON=38
declare -A SCOPE_NEEDS_PARANOID=([user]=2 [kernel]=1 [cpu]=0)

# The PMUs that the running check has asked for.
needed_pmus=()

own_status() {
	sed -n "s/^$1:\s*//p" /proc/self/status
}

# may user|kernel|cpu
may() {
	[[ $("$query" may "$1") == OK ]]
}

# why_refused SCOPE ERRNO
why_refused() {
	local caps setting="perf_event_paranoid is $paranoid"
	caps=0x$(own_status CapEff)
	if [[ $2 != EACCES && $(own_status Seccomp) == 2 ]]; then
		echo "a seccomp filter refuses perf_event_open; allow that system call, or run outside the container"
	elif ((paranoid <= SCOPE_NEEDS_PARANOID[$1])); then
		echo "perf_event_open gives $2 although $setting; a security module may forbid it"
	elif ((caps >> CAP_PERFMON & 1 || caps >> CAP_SYS_ADMIN & 1)); then
		echo "$setting, and CAP_PERFMON has no effect here, as in a user namespace; run on the host"
	elif ((EUID == 0)); then
		echo "$setting, and this process lacks CAP_PERFMON, as in a container; grant it, or run on the host"
	else
		echo "$setting, and this user lacks CAP_PERFMON; run as root"
	fi
}

# require_right user|kernel|cpu
require_right() {
	local answer
	answer=$("$query" may "$1")
	[[ $answer == OK ]] || no_permission "$(why_refused "$1" "$answer")"
}

# The CPUs that the cpumask files of these PMUs name.
owners_of() {
	local pmu
	for pmu; do
		[[ ! -e $PMUS/$pmu/cpumask ]] || tr , '\n' <"$PMUS/$pmu/cpumask"
	done | awk -F- 'NF { for (cpu = $1; cpu <= $NF; cpu++) print cpu }'
}

# measure_room PMU EVENTS: sets $accepted and $room, the largest groups that open and that run.
measure_room() {
	local owners answer
	mapfile -t owners < <(owners_of "$1")
	answer=$("$query" room "$1" "$2" "${owners[@]}")
	read -r accepted room <<<"$answer"
}

# require_counters PMU [EVENTS]: at least one is free. $room says how many, up to EVENTS.
require_counters() {
	needed_pmus+=("$1")
	measure_room "$1" "${2:-1}"
	((accepted)) || wrong_result "the kernel refuses a plain $1 event"
	((room)) || counters_busy "other programs hold all of $1"
}

# skip_if_crowded_out [EVENTS]: another program may have come since the check began.
skip_if_crowded_out() {
	local pmu accepted room
	for pmu in "${needed_pmus[@]}"; do
		measure_room "$pmu" "${1:-1}"
		((room == accepted)) || counters_busy "other programs hold too much of $pmu"
	done
}
