#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# zenpmu top in tmux, on a fixture of two sockets, 32 CCXs, 512 threads and 24 UMCs.

load ../lib/common
load ../lib/monitor

setup_file() {
	prepare_fixtures
	export FIXTURE=$BATS_FILE_TMPDIR/machine
	fixture_machine 32 8 24
	counts "$L3" 200 "$LATENCY" 2400000
	counts "$FIRST_UMC" -1 0x00 1500000000 1000000000 500000000
	echo '1 110 0 0' >>"$FIXTURE/dev/hsmp"
}

terminal() {
	tmux -u -f /dev/null -S "$BATS_TEST_TMPDIR/tmux" "$@"
}

teardown() {
	end_started
	terminal kill-server
}

# start [VARIABLE=VALUE...]: the pane outlives top, and says what it left behind.
start() {
	# shellcheck disable=SC2016 # for the inner shell
	terminal new-session -d -x 80 -y 24 env -u NO_COLOR LC_ALL=C.UTF-8 "$@" bash -c 'echo before; modes=$(stty -g)
		trap : INT; ulimit -n 1024; "$MONITOR" top -I 200; echo "status $?"
		[[ $(stty -g) != "$modes" ]] || echo same modes; read -r'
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

@test "fixture: 32 CCXs scroll, sort and fit a grid at 80x24, over their totals" {
	start
	sees '  1-19 of 32$'
	says '^  0   0   120\.0    80\.0    25\.0 48000\.0    1\.25 +[0-9]+ +(■)+ +▅'
	says '^all +123\.8  2560\.0    25\.0 1536000 '
	sees '^  0 .*▅▅▅$'
	press End
	sees '  14-32 of 32$'
	says '^ 31   1 '
	press Up
	sees '  13-31 of 32$'
	press s Home
	sees '  1-19 of 32$'
	[[ $(sed -n 4p <<<"$output") == ' 25   1   240.0 '* ]]
	press g Right
	sees '^L3 accesses'
	for ccx in {0..31}; do
		sees "(^| )$ccx   [01]    80\.0"
	done
	sees 's sort$'
}

@test "fixture: keys reach the UMCs, the HSMP fixture's sockets, the topology and the help" {
	start
	sees ' of 32$'
	press 2
	sees ' of 24$'
	says '^  0   0  3000\.0\*'
	says '^\*: scaled'
	press NPage
	sees '^ 23   1  3000\.0   16000    1536    25\.0 '
	press Tab
	sees '^timeout: HSMP did not answer'
	says '^  0 +2000 +3000 +120\.0 '
	says '^  1 +timeout timeout +127\.5 '
	press 4
	sees '^    CCX 0 +CPUs 0-7,256-263$'
	says '^  UMC 0-11,'
	press End
	sees '^    CCX 31 +CPUs 248-255,504-511$'
	says '^  NUMA node 1$'
	press '?'
	sees 'Mean latency of an L3 miss'
	press '?' +
	sees 'Zen 5, 0\.4 s$'
	press Space
	sees 'paused$'
}

@test "fixture: the screen follows the terminal's size" {
	start
	sees ' of 32$'
	terminal resize-window -x 30 -y 5
	sees '^Too small'
	terminal resize-window -x 60 -y 10
	sees '  1-5 of 32$'
	terminal resize-window -x 132 -y 50
	sees '^ 31   1 '
	says '^  0   0 '
}

@test "fixture: NO_COLOR and a plain locale give plain text" {
	start
	sees $'\e\\[36m■' -e
	terminal new-window env NO_COLOR=1 LC_ALL=C "$MONITOR" top
	sees '^  1 .*\|{5} +=' -e
	never_says $'\e\\[([0-9]+;)*[34][0-7]m'
}

@test "fixture: q and Ctrl-C give the terminal back as it was" {
	for key in q C-c; do
		start
		sees ' of 32$'
		press $key
		sees '^same modes$'
		[[ $output == $'before\nstatus 0\nsame modes' ]]
		[[ $(terminal display -p '#{cursor_flag} #{alternate_on} #{keypad_cursor_flag}') == '1 0 0' ]]
	done
}

@test "fixture: a terminal that top cannot use is named" {
	start TERM=no-such-terminal
	sees '^status 1'
	says "unknown terminal type 'no-such-terminal'"
	start TERM=dumb
	sees '^status 1'
	says 'cannot move its cursor'
}

@test "fixture: each further view counts only its own figures, and containers sort" {
	FIXTURE=$BATS_TEST_TMPDIR/machine
	fixture_machine 32 1 2
	fixture_views
	cgroup few 0
	cgroup $'many/\e[2Jname' 0
	counts "$CORE" 3 0xc0 1
	echo 0-1 >"$FIXTURE/sys/fs/cgroup/few/cpuset.cpus.effective"
	echo 0-3 >"$FIXTURE/sys/fs/cgroup/many/"$'\e[2Jname/cpuset.cpus.effective'
	keep_busy "$FIXTURE"/sys/fs/cgroup/{few,many/*}/cpu.stat
	start FIXTURE="$FIXTURE"
	sees ' of 32$'
	press 5
	sees '^all +20\.0 +>62\.0 +3\.0 +5\.0 +10\.0 '
	says '^  zenpmu ibs record .*TagToRetCtr$'
	press 5
	sees '^all +15\.0 +5\.0 +>43\.4 '
	press 6
	sees '^Est\. rd: Estimate'
	press 7 7
	sees '^  5   1 +64 +64 '
	press 8
	sees '^all +400\.0 '
	press 9
	sees '^resctrl: needs monitoring'
	press 0
	sees '/few$'
	[[ $(sed -n 4p <<<"$output") == *' /many/\x1b[2Jname' ]]
	press Right Right
	until [[ $(sed -n 4p <<<"$output") == */few ]]; do sees /few && ((SECONDS < 90)); done
	press 1
	sees '^  0   0   120\.0 '
}
