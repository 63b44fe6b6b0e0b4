# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# A terminal of 80x24, in a tmux of the test's own.

terminal() {
	tmux -u -f /dev/null -S "$BATS_TEST_TMPDIR/tmux" "$@"
}

# sees REGEX [CAPTURE_OPTION]: waits for it, and leaves the screen in $output.
sees() {
	local end=$((SECONDS + 30))
	until output=$(terminal capture-pane -p "${@:2}") && says "$1" >/dev/null; do
		((SECONDS < end)) || { echo "$output" && says "$1"; } || return
		sleep 0.05
	done
}

press() {
	terminal send-keys "$@"
}
