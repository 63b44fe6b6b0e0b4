# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# How the checks call perf and read its counts.

. "$ROOT/scripts/verifier/command.sh"
. "$ROOT/scripts/verifier/verdicts.sh"

# Shared: what perf stat counted last.
counts=()

# The most events that a check counts at once on one PMU.
LARGEST_GROUP=4

# try_perf ARGUMENT...: with its output in the files "out" and "err".
try_perf() {
	[[ $PERF ]] || unpatched_perf "none was found; install zenpmu-perf"
	try_command "$PERF" "$@"
}

run_perf() {
	try_perf "$@" || perf_failed "$@"
}

perf_failed() {
	# The check has made sure of the right to count. What is left is the memory for samples.
	! grep -q perf_event_mlock_kb err ||
		no_permission "perf may not lock its buffers: that takes CAP_IPC_LOCK, or a higher kernel.perf_event_mlock_kb"
	wrong_result "'perf $*' failed: $(grep -v '^\(Error:\)\?$' err | sed -n 1,2p | tr '\n' ' ')"
}

# count_events EVENTS ARGUMENT...: fills $counts. perf stat succeeds even if it counts nothing.
count_events() {
	run_perf stat -x, -o counts -e "$1" "${@:2}"
	read_counts "$1"
}

# read_counts EVENTS
read_counts() {
	local count
	mapfile -t counts < <(sed -n 's/^\([^#][^,]*\),.*/\1/p' counts)
	for count in "${counts[@]:-nothing}"; do
		[[ ! $count =~ ^[0-9]+$ ]] || continue
		[[ $count != '<not counted>' ]] || skip_if_crowded_out $LARGEST_GROUP
		wrong_result "perf stat gives $count for $1"
	done
}
