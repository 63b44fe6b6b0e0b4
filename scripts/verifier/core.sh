# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Acceptance checks of the core PMU.

. "$ROOT/scripts/verifier/access.sh"
. "$ROOT/scripts/verifier/machine.sh"
. "$ROOT/scripts/verifier/perf.sh"
. "$ROOT/scripts/verifier/report.sh"
. "$ROOT/scripts/verifier/verdicts.sh"

define_check A1 ref-cycles

REF_CYCLES=event=0x120,umask=0x01
FORWARDER=$PMUS/zenpmu_ref_cycles

# The kernel makes this file from the number that it programs, so a wrong one shows here.
require_ref_cycles() {
	local file=$PMUS/cpu/events/ref-cycles
	require_generation 4
	require_pmu cpu
	[[ -e $file || -d $FORWARDER ]] || unpatched_kernel "its cpu PMU has no ref-cycles event"
	[[ ! -e $file || $(<"$file") == "$REF_CYCLES" ]] || unpatched_kernel "it encodes ref-cycles as $(<"$file"), not as $REF_CYCLES"
	require_right user
}

# count_busy_loop EVENTS FIRST_NAME: the first must tick at the TSC's rate. Sets $busy and its bounds.
count_busy_loop() {
	local ticks
	count_events "$1" "$workload" spin "$(scaled 1000000000 20000000)"
	read -r _ ticks <out
	busy=${counts[0]} lowest=$((ticks * 90 / 100)) highest=$((ticks * 110 / 100))
	((busy)) || unit_hidden "ref-cycles has the right encoding and opens, but stays at 0 under load"
	expect_range "$2" "$busy" "$lowest" "$highest"
}

# ref-cycles ticks while the task runs, and not while it sleeps.
check_A1() {
	local generic=ref-cycles named=cpu/ref-cycles/ busy lowest highest
	the_module_must_give_this
	require_ref_cycles
	# The module cannot add the name to sysfs, so its count is compared with the raw event's.
	[[ ! -d $FORWARDER ]] || named=cpu/config=0x100000120/
	may kernel || generic+=:u named+=u
	require_counters cpu 2

	if ((room == 2)); then
		count_busy_loop "{$generic,$named}" ref-cycles
		expect_range cpu/ref-cycles/ "${counts[1]}" $((busy - busy / 1000)) $((busy + busy / 1000))
	else
		count_busy_loop $named cpu/ref-cycles/
		count_busy_loop $generic ref-cycles
	fi

	count_events $generic sleep 1
	expect_range "ref-cycles of a sleeping task" "${counts[0]}" 1 $((busy / 10))

	run_perf list hw pmu
	grep -qw ref-cycles out || unpatched_perf "'perf list' does not show ref-cycles"
	passed "$busy for a busy loop (expected $lowest to $highest), ${counts[0]} asleep"
}
