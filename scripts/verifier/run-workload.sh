# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Usage: bash run-workload.sh SECONDS COMMAND
# Runs a command with the settings in the file "caller", and leaves its status and duration in
# "ending": perf stat exits 0 when a signal kills its command.

KEPT_BYTES=1048576

# An endless load must not fill the disk. If something keeps the pipe open, the signal that ends
# it ends cat too, and the output still gets out.
keep_the_end() {
	cat | {
		trap '' INT TERM
		tail -c $KEPT_BYTES >kept
		if (($(wc -c <kept) < KEPT_BYTES)); then
			cat kept
		else
			echo "[all but the last $KEPT_BYTES bytes cut]"
			sed '1s/^[0-9a-fA-Fx:.]*//' kept
		fi
	}
}

(
	unset HOME LC_ALL TMPDIR
	# shellcheck disable=SC1091
	. ./caller
	cd "$PWD" && exec timeout -k 2 "$1" bash -c -- "$2"
) > >(keep_the_end) 2>&1
status=$?
echo $status $SECONDS >ending
exit $status
