#!/bin/bash
# AMD IBS software filtering
# SPDX-License-Identifier: GPL-2.0-only
#
# perf takes the second line for the name of the test, so the licence comes third.

PMUS=/sys/bus/event_source/devices
CAP_SYS_ADMIN=21
CAP_PERFMON=38

# Short, and about as much in the kernel as outside: a filter that does nothing shows.
LOAD='for ((i = 0; i < 1000; i++)); do : >/dev/null; done'
PERIOD=20000

failed=''
skipped=''

fail() {
	echo "FAIL: $1"
	failed=1
}

# may PARANOID STEP: whether this user can take a step that needs that level or a lower one.
may() {
	local caps
	caps=0x$(awk '$1 == "CapEff:" { print $2 }' /proc/self/status)
	((caps >> CAP_SYS_ADMIN & 1 || caps >> CAP_PERFMON & 1)) && return
	(($(</proc/sys/kernel/perf_event_paranoid) <= $1)) && return
	echo "skip: $2 needs CAP_PERFMON, or perf_event_paranoid at $1 or lower"
	skipped=1
	return 1
}

# record EVENT [OPTION...]
record() {
	perf record -o "$work/data" -m 32 -c $PERIOD --synth=no --no-bpf-event --no-buildid \
		--no-buildid-cache -e "$@" -- bash -c "$LOAD" >"$work/log" 2>&1
}

# check_samples EVENT: all are of the mode that its last letter names, and there are some.
check_samples() {
	local mode=${1: -1} counts right wrong
	if ! perf script -i "$work/data" --kallsyms /dev/null -F misc,ip >"$work/samples"; then
		fail "cannot read the samples of $1"
		return
	fi
	# The address counts as well as the label: a mislabelled kernel sample is still a leak.
	counts=$(awk -v mode="$mode" '
		{ high = length($2) == 16 && $2 ~ /^[89a-f]/ }
		mode == "u" ? $1 == "U" && !high : $1 ~ /^[KG]$/ { right++ }
		END { print right + 0, NR - right }' "$work/samples")
	right=${counts% *} wrong=${counts#* }
	if ((right == 0 || wrong)); then
		fail "$1 gave $right samples of its own mode and $wrong others"
	else
		echo "ok: $1 gave $right samples"
	fi
}

# check_filter EVENT [OPTION...]
check_filter() {
	if record "$@"; then
		check_samples "$1"
	else
		cat "$work/log"
		fail "cannot record $*"
	fi
}

if [[ ! -e $PMUS/ibs_op/format/swfilt || ! -e $PMUS/ibs_fetch/format/swfilt ]]; then
	echo "skip: no IBS PMUs with the swfilt term"
	exit 2
fi

work=$(mktemp -d "${TMPDIR:-/tmp}/perf-test-ibs-swfilt.XXXXXX") || exit 1
trap 'rm -rf "$work"' EXIT
trap 'exit 1' INT TERM

if may 2 "sampling user space"; then
	check_filter ibs_op//u
	check_filter ibs_op/swfilt/u
	check_filter ibs_fetch/swfilt/u
fi
if may 1 "sampling the kernel"; then
	check_filter ibs_op/swfilt=1/k
	check_filter ibs_fetch/swfilt/k
fi
if may 0 "sampling all CPUs"; then
	check_filter ibs_op/swfilt/k -a
fi

[[ -z $failed ]] || exit 1
[[ -z $skipped ]] || exit 2
