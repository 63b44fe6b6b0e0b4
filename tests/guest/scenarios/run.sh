# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Runs inside the guest: what the scenarios share.

PMUS=/sys/bus/event_source/devices

as_user() {
	setpriv --reuid=nobody --regid=65534 --clear-groups "$@"
}

# counts EVENTS COMMAND...: a line of name and count for each event.
counts() {
	perf stat -x, -o /tmp/counts -e "$1" -- "${@:2}" >/dev/null
	awk -F, 'NF > 2 { print $3, $1 }' /tmp/counts
}

# read_msr ADDRESS [CPU]: in hex, or "fault".
read_msr() {
	dd if="/dev/cpu/${2:-0}/msr" bs=8 count=1 skip=$(($1)) iflag=skip_bytes 2>/dev/null |
		od -An -tx8 | tr -d ' ' | grep . || echo fault
}

# A job that a failed scenario left behind would hold its output open for ever.
run_scenario() (
	trap 'jobs -p | xargs -r kill -KILL 2>/dev/null' EXIT
	"scenario_$1" "${@:2}"
)

# Each argument is a scenario, with its own arguments after colons.
run_scenarios() {
	local file name words
	for file in /host/*.sh; do
		# shellcheck disable=SC1090
		. "$file"
	done
	for name; do
		echo "=== $name"
		IFS=: read -ra words <<<"$name"
		run_scenario "${words[@]}" 2>&1 | cat
		echo "=== status ${PIPESTATUS[0]}"
	done
}
