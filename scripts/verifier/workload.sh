# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The user's own load. It runs once and last, so it cannot disturb the checks against known loads.

. "$ROOT/scripts/verifier/access.sh"
. "$ROOT/scripts/verifier/core.sh"
. "$ROOT/scripts/verifier/perf.sh"
. "$ROOT/scripts/verifier/report.sh"
. "$ROOT/scripts/verifier/transcript.sh"
. "$ROOT/scripts/verifier/verdicts.sh"

MOST_WORKLOAD_SECONDS=86400

# plan_workload SETTINGS: the shell commands that bring back the caller's environment.
plan_workload() {
	echo "$1" >"$SCRATCH/caller"
	: "${WORKLOAD_SECONDS:=300}"
	[[ $WORKLOAD_SECONDS =~ ^[1-9][0-9]{0,4}$ && $WORKLOAD_SECONDS -le $MOST_WORKLOAD_SECONDS ]] ||
		problem "the workload's seconds must be a number from 1 to $MOST_WORKLOAD_SECONDS, not '$WORKLOAD_SECONDS'"
	[[ $WORKLOAD == *[![:space:]]* ]] || problem "the workload is blank"
	[[ $WORKLOAD != *$'\r' && $WORKLOAD != *$'\r\n'* ]] || problem "the workload has CRLF line ends, which bash cannot run"
	define_check W1 'own workload'
}

last_words() {
	grep -a '[^[:space:]]' out | tail -n 1 | plain_text | cut_long_lines | sed 's/^\s*/: /' || true
}

# What the load should count is unknown, so there is no range to expect.
check_W1() {
	local events=ref-cycles,cycles,instructions status seconds
	require_ref_cycles
	may kernel || events=${events//,/:u,}:u
	require_counters cpu
	COMMAND_TIMEOUT_S=$((WORKLOAD_SECONDS + 60)) try_perf stat -x, -o counts -e "$events" -- \
		bash "$ROOT/scripts/verifier/run-workload.sh" "$WORKLOAD_SECONDS" "$WORKLOAD" || true
	[[ -s ending ]] || perf_failed stat -e "$events"
	read -r status seconds <ending
	((status != 124 && status != 137 || seconds < WORKLOAD_SECONDS)) ||
		workload_failed "it was stopped after $WORKLOAD_SECONDS s$(last_words)"
	((status == 0)) || workload_failed "exit status $status$(last_words)"

	read_counts "$events"
	((counts[0])) || unit_hidden "ref-cycles opens, but stays at 0 under load"
	((counts[1] && counts[2])) || wrong_result "it counts ${counts[1]} cycles and ${counts[2]} instructions"
	passed "${counts[0]} ref-cycles, ${counts[1]} cycles, ${counts[2]} instructions"
}
