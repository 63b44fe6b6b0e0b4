#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The generic event map, the model's core counters, check A1 and the verifier's report.

load ../lib/common
load ../lib/guest

setup_file() {
	FILES=/usr/bin/perf boot zen4 'a1 a1_tap a1_as_user a1_distribution_perf a1_no_perf a1_wrong_event a1_forbidden
		event_files boot_log known_load sampling global_control'
	boot stock 'a1 event_files' SERIES=off
	boot off 'a1 event_files boot_log' APPEND=zenpmu=off
	boot hidden a1 PMU=hidden
	boot zen2 event_files CPU=zen2
	boot zen3 'a1 event_files global_control' CPU=zen3
	FILES=$(command -v jq) boot zen5 'a1 report report_json report_markdown interrupted' CPU=zen5
	boot zen6 'a1 topology last_cpu' CPU=zen6 SOCKETS=2 NODES=2 CCXS=2 THREADS=2 NODE_MIB=256
}

holds() {
	jq -e "$1" <<<"$output"
}

@test "A1 passes on Zen 4, 5 and 6, and says that it ran on the emulator" {
	for machine in zen4 zen5 zen6; do
		result $machine a1
		says '^A1 +PASS'
		says '^Ran on: +emulator'
		says "^CPU: .*\(Zen ${machine#zen}\)"
		((status == 0))
	done
}

@test "A1 passes for an ordinary user, and with the distribution's perf" {
	result zen4 a1_as_user
	says '^User: +nobody'
	says '^A1 +PASS'
	result zen4 a1_distribution_perf
	says '^perf: +/host/perf'
	says '^A1 +PASS'
}

@test "A1 fails without the series, and with zenpmu=off" {
	! stock_has_ref_cycles || skip "Linux $TEST_VERSION has ref-cycles"
	result stock a1
	says '^A1 +FAIL .*unpatched kernel'
	((status == 1))
	result off a1
	says '^A1 +FAIL .*unpatched kernel.*zenpmu=off'
}

@test "zenpmu=off gives the stock events, and the takeover is logged only without it" {
	! stock_has_ref_cycles || skip "Linux $TEST_VERSION keeps its own event map"
	result stock event_files
	expect=$output
	result off event_files
	[[ $output == "$expect" ]]
	result off boot_log
	never_says 'event map'
	result zen4 boot_log
	says 'zenpmu: event map for Zen 4'
}

@test "on Zen 3, A1 is a skip with the reason, and the run is no success" {
	result zen3 a1
	says '^A1 +SKIP .*CPU too old: needs Zen 4 or later, and this is Zen 3'
	says 'Nothing was verified'
	((status == 77))
}

@test "A1 tells a hidden PMU, a missing perf and a wrong count apart" {
	result hidden a1
	says '^A1 +SKIP .*hidden by the hypervisor'
	result zen4 a1_no_perf
	says '^A1 +FAIL .*unpatched perf'
	result zen4 a1_wrong_event
	says '^A1 +FAIL .*wrong result: ref-cycles is [0-9]+, expected [0-9]+ to [0-9]+'
}

@test "A1 names a missing permission" {
	result zen4 a1_forbidden
	never_says 'level 3 forbids nothing' || skip "only Debian's kernels can forbid all events"
	says '^A1 +SKIP .*no permission'
}

@test "the TAP output is TAP" {
	result zen4 a1_tap
	says '^ok 1 - A1 ref-cycles$'
	echo "$output" >"$BATS_TEST_TMPDIR/tap"
	prove -e cat "$BATS_TEST_TMPDIR/tap"
}

@test "the report names the machine and the series, and has each command with its output" {
	result zen5 report
	((status == 0))
	result zen5 report_json
	holds '.format == 1 and .ran_on == "emulator" and .result == "pass" and .cpu.zen == 5 and .cpu.family == 26'
	holds ".kernel | .series_version == \"$(<"$PROJECT/VERSION")\" and (.release | startswith(\"$TEST_VERSION\"))"
	holds '.cpu.cpuid | .["0x8000001b"].eax == "0x00081bff" and .["0x80000022"].ecx == "0x00000003"'
	holds '.perf.version | startswith("perf version 6.")'
	holds '.checks[-1].commands[0] | (.command | contains("perf stat")) and any(.counts[]; test("^[0-9]+,,ref-cycles,"))'
	holds '.checks[] | select(.id == "A11") | any(.commands[].stdout[]; endswith("amd_df/cpumask:0"))'
	if gets ibs; then
		holds '.kernel.drivers | index("IBS driver for Zen 5")'
		holds '.checks[0].commands[1].stdout | any(test("^ibs_op_ctl:.[0-9a-f]{16} .*LdLatEn 1")) and any(test("lines cut"))'
	fi
	result zen5 report_markdown
	says '^\| Ran on \| \*\*the emulator'
	says '^\| A11 uncore domains \| PASS '
}

@test "a workload is counted, and the kernel address that it prints is masked" {
	result zen5 report
	says '^W1 +PASS'
	in_range "$(sed -n 's/^W1.* \([0-9]*\) instructions$/\1/p' <<<"$output")" 40000000 80000000
	for document in json markdown; do
		result zen5 report_$document
		says '\[address\] T _stext'
		never_says 'ffffffff[89ab]'
	done
}

@test "a run leaves no file, process or lowered sample rate, nor does one that is interrupted" {
	for scenario in report interrupted; do
		[[ $scenario == report ]] || gets ibs || continue
		result zen5 $scenario
		says '^nothing is left$'
		! gets ibs || says 'lowered kernel.perf_event_max_sample_rate to [0-9]+; it is 100000 again'
	done
	! gets ibs || ((status == 143))
}

@test "the generic events are mainline's on Zen 2, 3 and 4" {
	expect='branch-instructions event=0xc2
branch-misses event=0xc3
cache-misses event=0x64,umask=0x09
cache-references event=0x60,umask=0xff
cpu-cycles event=0x76
instructions event=0xc0
ref-cycles event=0x120,umask=0x01
stalled-cycles-frontend event=0xa9'
	result zen4 event_files
	[[ $output == "$expect" ]]
	for machine in zen2 zen3; do
		result $machine event_files
		[[ $output == "$(grep -v ref-cycles <<<"$expect")" ]]
	done
}

@test "each event counts at its own rate over 20 million instructions" {
	result zen4 known_load
	near "$(value instructions:u)" 20000000 2
	near "$(value cycles:u)" 60000000 2
	near "$(value ref-cycles:u)" 40000000 2
	near "$(value stalled-cycles-frontend:u)" 6000000 2
	near "$(value cache-references:u)" 800000 2
	near "$(value cache-misses:u)" 160000 2
	near "$(value branches:u)" 4000000 2
	near "$(value branch-misses:u)" 100000 2
	[[ $(value stalled-cycles-backend:u) == '<not supported>' ]]
	in_range "$(value r120:u)" 0 1000000
}

@test "overflow NMIs give one sample per period, in the code that runs" {
	result zen4 sampling
	in_range "$(value samples)" 199 203
	in_range "$(value in_workload)" 198 201
}

@test "a register that the generation lacks faults" {
	result zen3 global_control
	[[ $output == fault ]]
	result zen4 global_control
	[[ $output =~ ^[0-9a-f]{16}$ ]]
}

@test "the kernel sees the sockets, nodes, CCXs and threads, and the last CPU counts" {
	result zen6 topology
	says '^cpu0 socket 0 node0 l3 0-1 threads 0-1$'
	says '^cpu6 socket 0 node1 l3 6-7 threads 6-7$'
	says '^cpu15 socket 1 node3 l3 14-15 threads 14-15$'
	result zen6 last_cpu
	near "$(value ref-cycles:u)" 40000000 3
}
