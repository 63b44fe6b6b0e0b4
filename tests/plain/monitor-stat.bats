#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# zenpmu stat on fixture machines. Every count and every HSMP answer here is invented.

load ../lib/common
load ../lib/monitor

EACCES=13 EINVAL=22 EIO=5 ETIME=62 ETIMEDOUT=110

setup_file() {
	prepare_fixtures
}

setup() {
	export FIXTURE=$BATS_TEST_TMPDIR/machine
	fixture_machine 2 2 2
	cd "$BATS_TEST_TMPDIR" || return
}

# An estimate needs time for several readings.
report() {
	run -0 "$MONITOR" stat -I 200 -n 1 -f "${1:-csv}"
}

# half_counted_l3 CPU
half_counted_l3() {
	counts "$L3" "$1" 0xff04 1000 2000000000 1000000000
	counts "$L3" "$1" 0x0104 250
}

@test "fixture: the worked values of Zen 5, a UMC and multiplexing" {
	counts "$FIRST_UMC" -1 0x00 3198838076 1001147710
	half_counted_l3 2
	report
	shows ccx 0 l3_latency_ns 120
	shows umc 1 read_mb_per_s 16000
	# 2000 in two seconds.
	shows ccx 1 l3_accesses_m_per_s '0.001*'
	shows machine '' l3_accesses_m_per_s '80.001*'
	shows ccx 0 l3_accesses_m_per_s 80
	report table
	says '^  0   0  3195\.2 '
	says '^  1   1   120\.0     0\.0\*'
	says '^ +\+-0\.1 +\+-[0-9]'
	says '^\*: scaled'
}

@test "fixture: a total is marked as scaled whichever part is" {
	half_counted_l3 0
	report
	shows ccx 1 l3_accesses_m_per_s 80
	shows machine '' l3_accesses_m_per_s '80.001*'
}

@test "fixture: an estimate from too little is withheld" {
	counts "$L3" 2 0xff04 1000 2000000000 1000
	run -0 "$MONITOR" stat -f csv true
	shows ccx 1 l3_accesses_m_per_s unsure
	shows ccx 0 l3_accesses_m_per_s 80
}

@test "fixture: a share above the whole is withheld, and so is bandwidth that the memory clock cannot carry" {
	counts "$L3" 0 0xff04 1000
	counts "$FIRST_UMC" -1 0x20a 600000000
	report
	shows ccx 0 l3_miss_percent clash
	shows umc 0 write_mb_per_s clash
	shows socket 0 read_mb_per_s clash
	shows machine '' read_mb_per_s clash
	shows socket 1 read_mb_per_s 16000
}

@test "fixture: a later family than we know gets no figures" {
	processor 0x1b 0
	report
	shows ccx 0 ipc too-new
	shows ccx 0 l3_latency_ns too-new
	shows umc 0 read_mb_per_s too-new
	run -1 "$MONITOR" stat -M retiring
	says 'later than those that we know'
}

@test "fixture: each generation has its own latency events and unit" {
	counts "$L3" -1 0x90 2500000
	counts "$L3" -1 0xff9a 100000
	counts "$L3" -1 0x3f9a 200000
	rm -r "${FIXTURE:?}/$FIXTURE_PMUS"/amd_umc_*
	processor 0x19 0x01
	report
	shows ccx 0 l3_latency_clocks 400
	shows ccx 0 busy_mhz zen4+
	shows machine '' read_mb_per_s zen4+
	processor 0x17 0x31
	report
	shows ccx 0 l3_latency_clocks 200
	processor 0x19 0x11
	report
	shows ccx 0 l3_latency_ns 120
}

@test "fixture: totals add before they divide, and never add clocks" {
	counts "$L3" 2 "$LATENCY" 9000000
	counts "$L3" 2 "$REQUESTS" 300000
	counts "$CORE" 5 0x76 14000000000
	report
	shows ccx 1 l3_latency_ns 300
	shows machine '' l3_latency_ns 255
	shows ccx 0 ops_m_per_s 12000
	shows ccx 0 ipc 0.5
	shows ccx 1 ipc 1.25
	shows ccx 1 l3_miss_percent 25
	shows socket 1 write_mb_per_s 128
	shows machine '' write_mb_per_s 192
	shows machine '' bus_percent 25
	never_says ',(socket|machine),.*,memclk_mhz'
}

@test "fixture: for seeded random counts, ops are scaled by thread and added by CCX" {
	local cpu count running sums
	RANDOM=1
	for _ in 1 2 3 4 5; do
		sums=(0 0)
		for cpu in {0..7}; do
			count=$((RANDOM * RANDOM)) running=$((RANDOM + 30000))
			counts "$CORE" "$cpu" 0xc1 $count 1000000000 ${running}0000
			sums[cpu % 4 / 2]+=" + $count / $running / 10"
		done
		report
		shows_about ccx 0 ops_m_per_s "${sums[0]}" '*'
		shows_about machine '' ops_m_per_s "${sums[0]} + ${sums[1]}" '*'
	done
}

@test "HSMP fixture: each socket has its clocks, and a failure on one blanks nothing else" {
	report
	shows socket 0 hsmp_fclk_mhz 2000
	shows socket 1 hsmp_memclk_mhz 2800
	shows socket 1 hsmp_memory_gb_per_s 207
	shows socket 1 hsmp_peak_gb_per_s 528
	for case in "$ETIMEDOUT timeout" "$ETIME timeout" "$EIO failed" '0 failed'; do
		echo "1 ${case% *} 0 0" >>"$FIXTURE/dev/hsmp"
		report
		shows socket 1 hsmp_fclk_mhz "${case#* }"
		[[ $case == 0* ]] || shows socket 1 hsmp_memory_gb_per_s "${case#* }"
		shows socket 1 read_mb_per_s 16000
		shows socket 0 hsmp_memclk_mhz 3000
	done
	rm "$FIXTURE/dev/hsmp"
	report
	shows socket 0 hsmp_fclk_mhz no-hsmp
}

@test "fixture: a group that fails names its reason, and the others go on" {
	counts "$CORE" -1 0xc1 -$EACCES
	counts "$L3" 0 0xff04 0 1000000000 0
	counts "$L3" 0 "$REQUESTS" 0
	counts "$FIRST_UMC" -1 0x00 -$EINVAL
	report
	shows ccx 0 ipc denied
	shows ccx 0 l3_miss_percent not-run
	shows machine '' l3_accesses_m_per_s not-run
	shows ccx 0 l3_latency_ns idle
	shows umc 0 memclk_mhz no-ctrs
	shows ccx 1 l3_miss_percent 25
	shows umc 1 memclk_mhz 3000
	report table
	says '^denied: .*CAP_PERFMON.*perf_event_paranoid'
	never_says 'be root'
	never_says '\b(nan|inf)\b'
}

@test "fixture: a stock kernel, an unloaded module, hidden PMUs and Hygon are told apart" {
	rm -r "${FIXTURE:?}/$FIXTURE_PMUS"/amd_umc_*
	report
	shows socket 1 read_mb_per_s kernel
	shows ccx 0 l3_latency_ns 120
	processor 0x18 0 perfctr_llc HygonGenuine
	report
	shows ccx 0 l3_latency_ns not-zen
	processor 0x1a 2
	rm -r "${FIXTURE:?}/$FIXTURE_PMUS/amd_l3"
	report
	shows ccx 0 l3_latency_ns module
	shows machine '' read_mb_per_s module
	shows ccx 0 ipc 1.25
	processor 0x1a 2 ''
	rm -r "${FIXTURE:?}/$FIXTURE_PMUS/cpu"
	report
	shows ccx 0 l3_latency_ns no-pmu
	shows ccx 0 ipc no-pmu
	shows socket 0 hsmp_fclk_mhz 2000
}

@test "fixture: a total is missing if a socket or a fabric node has no UMC" {
	pmu amd_df 12 0,1,2 event=0-7
	report
	shows socket 0 read_mb_per_s no-umc
	shows socket 1 read_mb_per_s 16000
	rm -r "${FIXTURE:?}/$FIXTURE_PMUS"/amd_{df,umc_1}
	report
	shows socket 0 read_mb_per_s 16000
	shows machine '' read_mb_per_s no-umc
}

@test "fixture: a UMC that was offline at the start joins its socket" {
	pmu amd_umc_2 22 '' event=0-7 rdwrmask=8-9
	for config in 0x10a 0x20a 0x14; do counts 22 -1 $config 250000000; done
	counts 22 -1 0x00 3000000000
	run -0 "$MONITOR" stat -I 10 -f csv sh -c "echo 2 >$FIXTURE/$FIXTURE_PMUS/amd_umc_2/cpumask; sleep 0.3"
	shows socket 1 read_mb_per_s 32000
}

@test "fixture: gaps between socket ids are no sockets" {
	sed -i s/1/4/ "$FIXTURE"/sys/devices/system/cpu/cpu*/topology/physical_package_id
	report
	[[ $(awk -F, '$4 == "socket" { print $5 }' <<<"$output" | uniq | paste -sd' ') == '0 4' ]]
	shows machine '' read_mb_per_s 32000
}

@test "fixture: counters that run but stay at 0 are not shown as a rest" {
	counts "$CORE" -1 0xc1 0
	counts "$L3" 0 0xff04 0
	counts "$FIRST_UMC" -1 0x00 0
	report
	shows ccx 0 ops_m_per_s zero
	shows ccx 0 ipc 1.25
	shows ccx 0 l3_miss_percent zero
	shows umc 0 read_mb_per_s zero
}

@test "fixture: large scaled values keep a space between them" {
	for config in 0x10a 0x20a; do counts "$FIRST_UMC" -1 $config 10000000000 2000000000 500000000; done
	counts "$FIRST_UMC" -1 0x00 200000000000
	report table
	says ' 1280000\* 1280000\* '
}

@test "fixture: 512 threads count under a soft or a hard limit of 1024 descriptors" {
	rm -r "$FIXTURE"
	fixture_machine 32 8 24
	for limit in 1024:4096 1024:1024; do
		run -0 prlimit --nofile=$limit "$MONITOR" stat -f csv sh -c 'ulimit -n'
		says '^1024$'
		shows machine '' ops_m_per_s $((512 * 3000))
		shows umc 23 write_mb_per_s $((24 * 64))
		never_says ',[01],[a-z-]+,[0-9.]+,$'
	done
	[[ $(awk -F, '$8 == "memclk_mhz" { print $5 }' <<<"$output") == "$(seq 0 23)" ]]
	run -0 prlimit --nofile=400:400 "$MONITOR" stat -f csv true
	shows ccx 31 ops_m_per_s ulimit
	shows ccx 31 l3_latency_ns 120
}

@test "fixture: JSON lines hold what CSV holds" {
	half_counted_l3 2
	counts "$FIRST_UMC" -1 0x00 -$EACCES
	report
	awk -F, 'NR > 1 && $8 !~ /busy_mhz|cpu_percent/ { print $4, $5, $8, $11 ? $11 : sprintf("%.10g", $9), $10 }' <<<"$output" >csv
	report json
	jq -r 'select(.version == 1) | . as $row | keys_unsorted[8:-3][] | select(. != "busy_mhz" and . != "cpu_percent") | . as $key |
		"\($row.domain) \($row.id // "") \(.) \($row[.] // $row.missing[.] | if type == "number" then . + 0 else . end) \(
		$row.scaled | map(select(. == $key)) | length)"' <<<"$output" | diff csv -
	says '"scaled":\["l3_accesses_m_per_s","l3_miss_percent"\].*"error":\{"l3_accesses_m_per_s":0\.0+[1-9][0-9]*,"l3_miss_percent":[0-9.]+\}'
}

@test "fixture: promtool accepts the Prometheus file, which is replaced and never rewritten" {
	half_counted_l3 2
	echo "1 $ETIMEDOUT 0 0" >>"$FIXTURE/dev/hsmp"
	mkdir out
	echo old >out/zen.prom
	ln out/zen.prom reader
	(umask 022 && "$MONITOR" stat -I 200 -n 3 -f prometheus -o out/zen.prom)
	[[ $(<reader) == old && $(stat -c '%n %a' out/*) == 'out/zen.prom 644' ]]
	promtool=$("$PROJECT/tests/lib/fetch-promtool")
	"$promtool" check metrics <out/zen.prom
	run cat out/zen.prom
	says '^zenpmu_ccx_l3_miss_latency_seconds\{ccx="1",socket="1",node="1"\} 120\.0+e-9$'
	says '^zenpmu_machine_read_bytes_per_second 32000\.0+e6$'
	says '^zenpmu_missing\{metric="zenpmu_socket_hsmp_fclk_hertz",socket="1",reason="timeout"\} 1$'
	says '^zenpmu_scaled\{metric="zenpmu_ccx_l3_miss_ratio",ccx="1"\} 1$'
	says '^zenpmu_error\{metric="zenpmu_ccx_l3_accesses_per_second",ccx="1"\} 0\.000[0-9]+e6$'
	never_says '^zenpmu_socket_hsmp_fclk_hertz\{socket="1"'
	processor 0x19 0x01
	"$MONITOR" stat -I 10 -n 1 -f prometheus | "$promtool" check metrics
}

@test "output that cannot be written is an error, and loses nothing" {
	run -1 "$MONITOR" stat -f prometheus -o absent/zen.prom touch ran
	says 'cannot write absent/zen.prom: No such file'
	[[ ! -e ran ]]
	mkfifo pipe
	run -1 "$MONITOR" stat -f prometheus -o pipe true
	says 'not a regular file'
	echo old >zen.prom
	run -1 bash -c 'trap "" XFSZ; ulimit -f 1; exec "$@"' - "$MONITOR" stat -I 10 -f prometheus -o zen.prom
	[[ $(cat zen.prom*) == old ]]
	run -1 "$MONITOR" stat -I 10 -o /dev/full sh -c 'sleep 0.1; touch ran'
	says 'No space left'
	[[ -e ran ]]
}

@test "a command keeps its arguments and status, and gets our signals" {
	run -3 "$MONITOR" stat -o table sh -c 'printf "<%s>" "$@"; exit 3' - -n 'a b'
	[[ $output == '<-n><a b>' && $(grep -c '^At ' table) == 1 ]]
	run -127 "$MONITOR" stat ./absent
	run -126 "$MONITOR" stat ./table
	# shellcheck disable=SC2016 # for the inner shell
	run -143 "$MONITOR" stat sh -c 'kill $PPID; exec sleep 20'
	says '^At '
	run -0 timeout --preserve-status 3 "$MONITOR" stat -I 60000
	says '^At '
}

@test "the last results stay if the command cannot run, and are replaced whole if it can" {
	seq 100000 >run.csv
	run -127 "$MONITOR" stat -f csv -o run.csv ./typo
	seq 100000 | cmp - run.csv
	"$MONITOR" stat -f csv -o run.csv true
	[[ $(cut -d, -f1 run.csv | uniq | paste -sd' ') == 'version 1' ]]
}

@test "a reader that leaves loses neither the command nor its status" {
	# shellcheck disable=SC2016 # for the inner shell
	# Ends early: that is what is tested.
	run -3 env --default-signal bash -c 'set -o pipefail; "$0" stat -I 10 sh -c "sleep 0.5; touch ran; exit 3" | head -n 1' "$MONITOR"
	[[ -e ran && ${#lines[@]} == 1 ]]
}

@test "a signal ends the monitor although its reader has stalled" {
	mkfifo pipe
	exec {stalled}<>pipe
	dd if=/dev/zero of=pipe bs=1024 oflag=nonblock 2>/dev/null || true
	run -143 timeout --preserve-status -k 30 1 "$MONITOR" stat -I 10 -o pipe
	exec {stalled}<&-
}

@test "a signal that the command outlives costs neither the report nor the status, however slow the reader" {
	mkfifo pipe
	exec {slow}<>pipe
	dd if=/dev/zero of=pipe bs=1024 oflag=nonblock 2>/dev/null || true
	(sleep 5 && timeout 2 cat pipe >got) 3>&- &
	# shellcheck disable=SC2016 # for the inner shell
	run -7 env --default-signal "$MONITOR" stat -o pipe sh -c 'trap "" TERM; kill $PPID; sleep 1.5; exit 7'
	wait $! || true
	exec {slow}<&-
	grep -aq 'At ' got
}

@test "a hangup reaches the command where the monitor leads the session, as under ssh -t" {
	run -129 env --default-signal python3 - "$MONITOR" stat -o table sh -c 'echo; exec sleep 10' <<-'EOF'
		import os, pty, sys
		pid, terminal = pty.fork()
		if not pid: os.execv(sys.argv[1], sys.argv[1:])
		os.read(terminal, 1)
		os.close(terminal)
		sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
	EOF
	grep '^At ' table
}

@test "bad usage is refused before a file is touched" {
	echo kept >file
	for arguments in '-I 9' '-I 1.5' '-I 99999999999999999999' '-n 0' '-f xml' '-n 1 true' --what; do
		# shellcheck disable=SC2086 # several words
		run -2 "$MONITOR" stat -o file $arguments
	done
	[[ $(<file) == kept ]]
	run -2 "$MONITOR" frob
	run -1 "$MONITOR" top
	says 'needs a terminal'
}

@test "the manual covers every option, figure and reason" {
	local man=$PROJECT/tools/zenpmu/man term
	for command in top stat serve profile diff; do
		run -0 env MANWIDTH=999 LC_ALL=C man --warnings -l "$man/zenpmu-$command.1"
		never_says warning
		for term in $("$MONITOR" $command --help | grep -oE -- '--[a-z]+'); do says "$term"; done
	done
	run -0 env MANWIDTH=999 LC_ALL=C man --warnings -l "$man/zenpmu.1"
	for term in $("$MONITOR" stat -f csv true | sed 1d | cut -d, -f8 | sort -u) \
		$(sed -n 's/.*] = { "\([^"]*\)".*/\1/p' "$man/../base/reason.c"); do
		says "^ +(.*, )?$term"
	done
}

# completes WORD...: the last one.
completes() {
	COMP_WORDS=(zenpmu "$@") COMP_CWORD=$#
	_zenpmu "$BUILD/zenpmu" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
	echo "${COMPREPLY[*]}"
}

@test "bash completes commands, options, formats and the command to run" {
	# shellcheck source=/dev/null
	. "$PROJECT/tools/zenpmu/completion.bash"
	[[ $(completes st) == stat && $(completes top --i) == --interval ]]
	[[ $(completes stat -I 10 -f p) == prometheus && $(completes stat --format = j) == json ]]
	[[ $(completes top --show f) == 'fills fabric' && $(completes stat --show a) == all ]]
	[[ $(completes ibs --wh) == --where ]]
	[[ $(completes stat -o file -- mkfif) == mkfifo* && -z $(completes stat ls --i) ]]
}
