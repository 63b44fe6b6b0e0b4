# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# One boot serves many tests: it runs named scenarios, and each test looks at one scenario's output.
# Every result is from the emulator.

export KERNEL=$TEST_TREE

# For setup_file: builds the programs that scenarios use, and has boots take them along.
prepare_scenarios() {
	local from=$PROJECT/tests/guest to=$BATS_FILE_TMPDIR flags=(-O1 -fno-omit-frame-pointer -Wall -Wextra -Werror)
	gcc "${flags[@]}" -o "$to/ibs-probe" "$from"/ibs-probe/*.c "$PROJECT/tools/ibs-workload/loads.c"
	gcc "${flags[@]}" -o "$to/uncore-probe" "$from/uncore-probe.c"
	gcc "${flags[@]}" -o "$to/without-perf" "$from/without-perf.c"
	gcc "${flags[@]}" -o "$to/kernel-faults" "$from/kernel-faults.c"
	export FILES=$to/ibs-probe:$to/kernel-faults:$to/uncore-probe:$to/without-perf:$from/ibs-errnos
}

# BOOTS=NAME,... leaves out the other boots, and skips the tests that look at them.
is_wanted() {
	[[ ,${BOOTS:-$1}, == *,"$1",* ]]
}

# boot NAME "SCENARIO..." [VARIABLE=VALUE...], with the scenario_* functions of guest/scenarios/.
boot() {
	local scenarios files
	is_wanted "$1" || return 0
	scenarios=("$PROJECT"/tests/guest/scenarios/*.sh)
	files=$(IFS=: && echo "${scenarios[*]}")${FILES:+:$FILES}
	env FILES="$files" RUN=". /host/run.sh && run_scenarios ${2//$'\n'/ }" "${@:3}" "$PROJECT/scripts/vm" \
		>"$BATS_FILE_TMPDIR/$1.out" && return
	echo "The scenarios' output ends:"
	tail -n 15 "$BATS_FILE_TMPDIR/$1.out"
	return 1
}

# result BOOT SCENARIO: sets $output and $status as `run` does. It fails if the scenario did not run, or
# ended on a program that is missing.
result() {
	is_wanted "$1" || skip "BOOTS= leaves out $1"
	output=$(awk -v first="=== $2" '$0 == first, /^=== status/' "$BATS_FILE_TMPDIR/$1.out")
	echo "$output"
	status=$(sed -n 's/^=== status //p' <<<"$output")
	output=$(sed '/^=== /d' <<<"$output")
	[[ $status && $status != 12[67] ]]
}

# value KEY: what follows KEY on its line of $output.
value() {
	awk -v key="$1" '$1 == key { $1 = ""; print substr($0, 2); exit }' <<<"$output"
}

# near VALUE EXPECTED [TOLERANCE_PERCENT]
near() {
	in_range "$1" $(($2 * (100 - ${3:-1}) / 100)) $(($2 * (100 + ${3:-1}) / 100))
}

stock_has_ref_cycles() {
	grep -q REF_CPU_CYCLES "$TEST_TREE/arch/x86/events/amd/core.c"
}

stock_has_umcs() {
	grep -q amd_umc "$TEST_TREE/arch/x86/events/amd/uncore.c"
}

# verdicts BOOT SCENARIO 'ID:VERDICT...': the verifier gave these, and no others.
verdicts() {
	result "$1" "$2"
	diff <(echo "$3") <(awk '/^[AW][0-9]/ { print $1 ":" $2 }' <<<"$output" | paste -sd' ')
}
