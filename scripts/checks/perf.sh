# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# How the checks call perf and read its counts.

# try_perf ARGUMENT...: with its output in the files "out" and "err".
try_perf() {
	[[ $PERF ]] || unpatched_perf "none was found; install zenpmu-perf"
	try_command "$PERF" "$@"
}

run_perf() {
	try_perf "$@" || perf_failed "$@"
}

perf_failed() {
	! grep -qE 'perf_event_paranoid|[Pp]ermission' err ||
		no_permission "perf_event_paranoid is $paranoid; run as root"
	wrong_result "'perf $*' failed: $(grep -v '^\(Error:\)\?$' err | sed 2q | tr '\n' ' ')"
}

# count_events EVENTS ARGUMENT...: fills $counts. perf stat succeeds even if it counts nothing.
count_events() {
	run_perf stat -x, -o counts -e "$1" "${@:2}"
	read_counts "$1" "$2"
}

# read_counts EVENTS [-a]
read_counts() {
	local count
	mapfile -t counts < <(sed -n 's/^\([^#][^,]*\),.*/\1/p' counts)
	for count in "${counts[@]:-nothing}"; do
		[[ ! $count =~ ^[0-9]+$ ]] || continue
		# Newer perfs report a refused system-wide event as not supported.
		[[ ${2:-} != -a ]] || ((EUID == 0 || paranoid <= 0)) || no_permission "perf_event_paranoid is $paranoid; run as root"
		wrong_result "perf stat gives $count for $1"
	done
}
