# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Whether the CPU has a PMU, this process may count, and other programs leave it counters. None of
# that says anything about the kernel or perf, so a lack is a skip.

. "$ROOT/scripts/verifier/machine.sh"
. "$ROOT/scripts/verifier/verdicts.sh"

CAP_SYS_ADMIN=21
CAP_PERFMON=38
declare -A SCOPE_NEEDS_PARANOID=([user]=2 [kernel]=1 [cpu]=0)

require_generation() {
	((generation >= $1)) || cpu_too_old "needs Zen $1 or later, and this is $cpu_kind"
}

require_pmu() {
	[[ $paranoid != none ]] || unpatched_kernel "it was built without CONFIG_PERF_EVENTS"
	[[ -d $PMUS/$1 ]] || unit_hidden "the kernel found no $1 PMU"
}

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

# require_counters PMU [EVENTS]: at least one is free. $room says how many, up to EVENTS.
require_counters() {
	needed_pmus+=("$1")
	measure_room "$1" "${2:-1}"
	((accepted)) || wrong_result "the kernel refuses a plain $1 event"
	((room)) || counters_busy "other programs hold all of $1"
}
