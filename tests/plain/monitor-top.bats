#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# zenpmu top in tmux, on a fixture of two sockets, 32 CCXs, 512 threads and 24 UMCs.

load ../lib/common
load ../lib/monitor
load ../lib/terminal

setup_file() {
	prepare_fixtures
	# The search for leaks can hang if the terminal goes away meanwhile.
	export LSAN_OPTIONS=detect_leaks=0
	export FIXTURE=$BATS_FILE_TMPDIR/machine
	fixture_machine 32 8 24
	counts "$L3" 200 "$LATENCY" 2400000
	counts "$FIRST_UMC" -1 0x00 1500000000 1000000000 500000000
	echo '1 110 0 0' >>"$FIXTURE/dev/hsmp"
}

teardown() {
	terminal kill-server
}

# start [VARIABLE=VALUE...]: the pane outlives top, and says what it left behind.
start() {
	# shellcheck disable=SC2016 # for the inner shell
	terminal new-session -d -x 80 -y 24 env -u NO_COLOR LC_ALL=C.UTF-8 "$@" bash -c 'echo before; modes=$(stty -g)
		trap : INT; ulimit -n 1024; "$MONITOR" top -I 200 ${OPTIONS---show ccx}; echo "status $?"
		[[ $(stty -g) != "$modes" ]] || echo same modes; read -r'
}

@test "fixture: 32 CCXs scroll, sort and fit a grid at 80x24, over their totals" {
	start
	sees '  1-18 of 32$'
	says '^  0   0   120\.0    80\.0    25\.0 48000\.0    1\.25( +[0-9.]+){2} +(■)+ +▅'
	says '^all +123\.8  2560\.0    25\.0 1536000 '
	sees '^  0 .*▅▅▅$'
	press End
	sees '  15-32 of 32$'
	says '^ 31   1 '
	press PPage
	sees '  1-18 of 32$'
	press -N 5 Down
	sees '  2-19 of 32$'
	press s Home
	sees '  1-18 of 32$'
	[[ $(sed -n 5p <<<"$output") == ' 25   1   240.0 '* ]]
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
	says '^  0 +2000 +3000 +207 +528 +120\.0 '
	says '^  1 +(timeout ){4} +127\.5 '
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
	sees '  1-4 of 32$'
	terminal resize-window -x 132 -y 50
	sees '^ 31   1 '
	says '^  0   0 '
}

@test "fixture: NO_COLOR and a plain locale give plain text" {
	start
	sees $'\e\\[36m■' -e
	terminal new-window env NO_COLOR=1 LC_ALL=C "$MONITOR" top --show ccx
	sees '^  1 .*\|{3} +=' -e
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
	umcs_match_fabric
	runs_on 0 few
	for cpu in 2 3; do runs_on $cpu $'many/\e[2Jname'; done
	counts "$CORE" 3 0xc0 1
	start FIXTURE="$FIXTURE"
	sees ' of 32$'
	press 5
	sees '^all +20\.0\* +>62\.0\* +3\.0\* +5\.0\* +10\.0\*'
	says '^  zenpmu ibs record .*TagToRetCtr$'
	press e
	sees '^all( +\+-[0-9.]+){5} '
	press e
	press 5
	sees '^all +15\.0\* +5\.0\* +>43\.4\*'
	press 6
	sees '^Est\. rd: Estimate'
	press 7 7
	sees '^  5   1 +64 +64 '
	press 8
	sees '^all +400\.0 '
	press 9
	sees '^resctrl: needs monitoring'
	press 0
	sees ' /few '
	[[ $(sed -n 5p <<<"$output") == '  /many/\x1b[2Jname '* ]]
	press Right Right Right
	until [[ $(sed -n 5p <<<"$output") == '  /few '* ]]; do sees /few && ((SECONDS < 90)); done
	press 1
	sees '^  0   0   120\.0 '
}

# With the workloads of fixture_workloads, and one whose name is long and has wide characters.
start_with_workloads() {
	FIXTURE=$BATS_TEST_TMPDIR/machine
	fixture_machine 4 1 2
	fixture_views
	fixture_workloads
	process 800 qemu.slice/8.scope 1 kvm -name "网站-$(printf 'long%.0s' {1..40})-end"
	runs_on 7 qemu.slice/8.scope
	start FIXTURE="$FIXTURE" OPTIONS=
}

@test "fixture: top opens on an overview that names the hog, and marks it with and without colour" {
	start_with_workloads
	sees '^! scan\.service makes 72% of the reads in 1[23]% of the CPU time'
	for label in 'o Overview' '5 Top-down' '9 Resctrl' '0 Workloads'; do says "$label"; done
	says '^  Memory +33\.5\*? % of peak .* 32 of 96 GB/s'
	says '^  Latency +120\.0 '
	says '^  Power +400\.0 '
	says '^! Top-down +front end 20\*?%  back end >62\*%'
	[[ $(grep -A2 '^  Workload ' <<<"$output" | tail -n 1) == '! scan.service '* ]]
	says '^  网站-long\w*\.\.\w*-end +[0-9]'
	sees $'\e\\[31m! scan' -e
	counts "$FIRST_UMC" -1 0x10a 700000000
	terminal new-window env NO_COLOR=1 LC_ALL=C FIXTURE="$FIXTURE" "$MONITOR" top -I 200
	sees '^! Memory bandwidth is near its limit'
	sees '^! scan\.service +[0-9]'
}

@test "fixture: Enter leads from a CCX to its workloads and their parts, Esc leads back, and / searches" {
	start_with_workloads
	sees 'Enter parts'
	press 1
	sees 'Enter workloads'
	press Down Down Enter
	sees '^  shop/cart-6d9f '
	says '^Workloads on CCX 2'
	says ' scan\.service '
	never_says web_01
	press Enter
	sees '^Parts on CCX 2 of shop/cart-6d9f'
	says '^  redis '
	never_says '^  app '
	press Escape
	sees '^Workloads on CCX 2'
	press BSpace
	sees '^  3   1 '
	press / v c p u 1
	sees '^  web_01 .* 0-1 *$'
	says '^Search: vcpu1'
	never_says 'shop|scan'
	press Enter Enter
	sees '^  vcpu0 '
	press Escape
	sees 'Enter parts'
	press Escape
	sees '^  shop/cart-6d9f .* 0-3'
}

@test "fixture: wide estimates keep apart, and a clock has no bar" {
	FIXTURE=$BATS_TEST_TMPDIR/machine
	fixture_machine 2 1 2
	fixture_views
	rm -r "${FIXTURE:?}/$FIXTURE_PMUS/amd_umc_1"
	counts "$DF" -1 -1 1000000000 1000000000 500000000
	start FIXTURE="$FIXTURE" OPTIONS='--show fabric'
	sees '^  1 +(1536000\* ){4}'
	press 2
	sees '^  0   0  3000\.0 .*■'
	says 'Bus  Read$'
	press Left
	sees ' Bus$'
	never_says ■
}
