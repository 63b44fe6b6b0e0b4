#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# How a guest's output, status and failures reach the user.
# bats file_tags=one-release

load ../lib/common
load ../lib/guest

@test "the command arrives as typed; output, errors and status come back apart" {
	# shellcheck disable=SC2016
	run -2 --separate-stderr zenpmu vm RUN='x="a  b"; echo "$x $(ls /sys/class/net | grep -vx lo)#"; echo oops >&2; exit 42'
	[[ $output == 'a  b #' ]]
	output=${stderr:-}
	says '^oops$'
	says 'Error 42'
}

@test "a guest that hangs is stopped, and the end of its log is shown" {
	RUN='while :; do :; done' TIMEOUT=3 run -124 "$PROJECT/scripts/vm"
	says 'did not finish within TIMEOUT=3 seconds'
	says 'whole log is'
}

@test "a kernel warning fails a command that succeeded" {
	RUN='echo "<2>WARNING: planted" >/dev/kmsg' run -125 "$PROJECT/scripts/vm"
	says 'WARNING: planted'
}

@test "a guest that dies is not a success" {
	RUN='reboot -f' run -125 "$PROJECT/scripts/vm"
	says 'stopped before its command ended'
}

@test "a kernel with too few serial ports gives an error, and not a status made of its log" {
	local ports
	for ports in 1 2 3; do
		RUN=true APPEND=8250.nr_uarts=$ports run -125 "$PROJECT/scripts/vm"
		says 'needs 4 serial ports'
	done
}

@test "a scenario that fails with a job running gives its status, a missing one no result, and a broken boot shows how far it came" {
	cat >"$BATS_TEST_TMPDIR/failing.sh" <<-'EOF'
		scenario_abandon() { sleep inf & return 3; }
		scenario_die() { reboot -f; }
		scenario_wait() { sleep 1; }
	EOF
	FILES=$BATS_TEST_TMPDIR/failing.sh run ! boot failing 'abandon misspelt wait die' TIMEOUT=120
	says '^=== wait'
	result failing abandon
	((status == 3))
	run ! result failing misspelt
	says 'status 127'
}
