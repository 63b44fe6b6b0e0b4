# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Runs a check and reports its verdict, as a table or as TAP.

. "$ROOT/scripts/verifier/command.sh"
. "$ROOT/scripts/verifier/machine.sh"
. "$ROOT/scripts/verifier/transcript.sh"

EXIT_ALL_SKIPPED=77

checking=''
declare -A title subject
declare -A total=([pass]=0 [fail]=0 [skip]=0)
# Only of the checks that decide the exit status.
declare -A deciding=([pass]=0 [fail]=0 [skip]=0)

# define_check ID TITLE, for the function check_ID.
define_check() {
	title[$1]=$2 subject[$1]=kernel
}

define_monitor_check() {
	title[$1]=$2 subject[$1]=monitor
}

# defined_checks [kernel|monitor]
defined_checks() {
	local check
	for check in "${!title[@]}"; do
		[[ ${subject[$check]} != "${1:-${subject[$check]}}" ]] || echo "$check"
	done | sort -V
}

is_check() {
	[[ $1 && ${title[$1]:-} ]]
}

report_machine() {
	[[ -z ${TAP:-} ]] || printf 'TAP version 13\n1..%d\n' "$1"
	describe_machine | sed "s/^/${TAP:+# }/"
	[[ ${TAP:-} ]] || echo
}

enter_check() {
	# A signal to the process group comes twice, and the second must not cut the cleanup short.
	trap 'trap "" INT TERM HUP; exit 1' INT TERM HUP
	trap stop_command EXIT
	cd "$SCRATCH" || exit
	"check_$1"
}

# At exit. The check must be gone before its files are removed and the sample rate is restored.
stop_check() {
	local deadline=$((SECONDS + 60))
	[[ $checking ]] && kill $! 2>/dev/null || return 0
	while kill -0 $! 2>/dev/null && ((SECONDS < deadline)); do sleep 0.05; done
}

run_check() {
	local result detail
	echo 'fail the check itself broke off' >"$SCRATCH/verdict"
	transcribe id "$1" title "${title[$1]}"
	checking=1
	# In the background, since under "||" bash would ignore errors inside the check.
	enter_check "$1" &
	wait $! || true
	checking=''
	read -r result detail <"$SCRATCH/verdict"
	transcribe result "$result" detail "$detail"
	total[$result]=$((total[$result] + 1))
	[[ ${KERNEL_DECIDES:-} && ${subject[$1]} == monitor ]] || deciding[$result]=$((deciding[$result] + 1))
	if [[ -z ${TAP:-} ]]; then
		printf '%-4s %-5s %-22s %s\n' "$1" "${result^^}" "${title[$1]}" "$detail"
		return
	fi
	set -- "$((total[pass] + total[fail] + total[skip])) - $1 ${title[$1]}"
	case $result in
	pass) printf 'ok %s\n# %s\n' "$1" "$detail" ;;
	fail) printf 'not ok %s\n# %s\n' "$1" "$detail" ;;
	skip) printf 'ok %s # SKIP %s\n' "$1" "$detail" ;;
	esac
}

report_totals() {
	[[ ${TAP:-} ]] || echo
	echo "${TAP:+# }${total[pass]} passed, ${total[fail]} failed, ${total[skip]} skipped ($platform)"
	((deciding[fail] == 0)) || exit 1
	((total[fail] == 0)) || echo "${TAP:+# }What has failed is a figure of the monitor, and not the kernel. Please send us a --report."
	((deciding[pass])) && return
	echo "${TAP:+# }Nothing was verified: every check${KERNEL_DECIDES:+ of the kernel} was skipped."
	exit $EXIT_ALL_SKIPPED
}
