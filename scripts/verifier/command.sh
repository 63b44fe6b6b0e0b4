# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Runs a check's commands so that no process or file outlives them.

. "$ROOT/scripts/verifier/transcript.sh"

COMMAND_TIMEOUT_S=300
# By its path, or busybox's setsid would run its own, whose watcher lingers.
TIMEOUT_PROGRAM=$(command -v timeout)
# How long processes get to heed a signal.
GRACE_S=2
# Inherited, so it finds a daemon that has left the command's session.
MARK=ZENPMU_VERIFY_RUN=$SCRATCH

command_is_running=''

# try_command PROGRAM ARGUMENT...: with its output in the files "out" and "err".
try_command() {
	local status=0 session
	rm -f counts
	command_is_running=1
	# perf keeps a cache in ~/.debug, and its tests have files in TMPDIR.
	env "$MARK" HOME="$SCRATCH" TMPDIR="$SCRATCH" \
		setsid "$TIMEOUT_PROGRAM" -k $GRACE_S "$COMMAND_TIMEOUT_S" "$@" </dev/null >out 2>err &
	session=$!
	wait $session || status=$?
	end_processes $session 0 TERM KILL
	command_is_running=''
	transcribe_command $status "$@"
	return $status
}

# When a check is interrupted. Only on INT does perf report remove its /tmp/perf-vdso.so-*.
stop_command() {
	[[ -z $command_is_running ]] || end_processes $! INT TERM KILL
}

# processes_of SESSION: its living members, and those with the mark. Processes that are older
# than we are cannot be ours, and reading the environment of a stuck one would block.
processes_of() {
	local environments
	{ cat /proc/$$/stat /proc/[0-9]*/stat 2>/dev/null || true; } | awk -v session="$1" '
		{ pid = $1; sub(/.*\) /, ""); state = $1; sid = $4; start = $20 }
		NR == 1 { our_start = start }
		state == "Z" || start < our_start { next }
		pid == session || sid == session { print pid; next }
		{ print "/proc/" pid "/environ" >"environments" }'
	mapfile -t environments <environments
	grep -lsxzF -e "$MARK" "${environments[@]}" | cut -d/ -f3 || true
}

# end_processes SESSION SIGNAL...: each signal in turn while any is left. Signal 0 only waits.
end_processes() {
	local signal pids tenths
	for signal in "${@:2}"; do
		for ((tenths = 0; tenths < GRACE_S * 10; tenths++)); do
			pids=$(processes_of "$1")
			[[ $pids ]] || return 0
			if ((tenths == 0)) || [[ $signal == KILL ]]; then
				# shellcheck disable=SC2086
				kill -s "$signal" $pids 2>/dev/null || true
			fi
			sleep 0.1
		done
	done
	say "could not end these processes: ${pids//$'\n'/ }"
}
