# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Runs the matrix's checks, and counts their results.

. "$ROOT/scripts/lib/cache.sh"

LOGS=$BUILD/matrix
# Shared: ok or FAILED, for the last check.
result=''

case_stage='' case_release=''
declare -A count=([ok]=0 [FAILED]=0 [skipped]=0)

# begin_case STAGE RELEASE
begin_case() {
	case_stage=$1 case_release=$2
}

# report RESULT WHAT
report() {
	count[$1]=$((count[$1] + 1))
	printf '%-7s %-12s %-8s %s\n' "$1" "$case_stage" "$case_release" "$2"
}

# check WHAT COMMAND...: sets $result. A failure ends the check, not the run.
check() {
	local log=$LOGS/$case_release-$case_stage-${1//[^[:alnum:]]/-}.log
	# In a condition, bash would ignore the failures inside the command.
	set +e
	(
		set -e
		"${@:2}"
	) </dev/null >"$log" 2>&1
	case $? in
	0) result=ok ;;
	*) result=FAILED ;;
	esac
	set -e
	report "$result" "$1"
	[[ $result == ok ]] || printf '%s\nThe whole log is %s\n' "$(first_error "$log")" "$log" | sed 's/^/    /'
}

report_totals() {
	printf '%d passed, %d failed, %d skipped\n' "${count[ok]}" "${count[FAILED]}" "${count[skipped]}"
	((count[ok] && !count[FAILED]))
}
