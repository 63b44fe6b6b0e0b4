#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# IBS in the built perf, on made-up recordings and a made-up sysfs. Every result is from a fixture.

load ../lib/common

PERFDATA=$PROJECT/tests/ibs/ibs-perfdata
VECTORS=$PROJECT/tests/ibs/vectors
OP='op 2c30006186a 55d0c0a01234 410007 3 2a012c15160095 7ffd12345678 1a2b3c678 55d0c0a01300'
FETCH='fetch 43f00150c35186a 55d0c0a01240 1a2b3d240 7'

setup_file() {
	zenpmu perf KERNEL="$TEST_TREE"
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export HOME=$BATS_TEST_TMPDIR
	installed=$(realpath "$BUILD/perf")
	installed=${installed%/usr/lib/zenpmu/bin/perf}
}

perf() {
	"$BUILD/perf" "$@"
}

# dump CPUID LINE...: the IBS lines for a case, with the reports of short records.
dump() {
	printf '%s\n' "cpuid $1" "${@:2}" >made.case
	"$PERFDATA" made.case -o made.data
	perf report -D -i made.data >made.dump 2>made.log && sed -nE '/^(ic_)?[Ii]bs\w+:/p' made.dump
}

labels() {
	cut -d: -f1 <<<"$output" | paste -sd' '
}

# An ibs_op PMU whose type no kernel has, so that nothing is ever sampled.
mock_sysfs() {
	needs_feature ibs-attr
	export SYSFS_PATH=$BATS_TEST_TMPDIR/sys
	op=$SYSFS_PATH/bus/event_source/devices/ibs_op
	mkdir -p "$op"/{caps,format} "$SYSFS_PATH/devices/system/cpu"
	ln -s "$op" "$SYSFS_PATH/devices"
	cp /sys/devices/system/cpu/{online,possible,present} "$SYSFS_PATH/devices/system/cpu"
	echo 9999 >"$op/type"
	echo config1:0-11 >"$op/format/ldlat"
	echo config2:0 >"$op/format/swfilt"
}

mock_amd() {
	grep -q AuthenticAMD /proc/cpuinfo || skip "perf mem asks the processor for its vendor: needs an AMD host"
	mock_sysfs
}

# refused ERRNO EVENT [OPTION...]: perf record, on a kernel that answers this for the mock PMU.
refused() {
	gcc -shared -fPIC -DANSWER="$1" -o refuse.so "$PROJECT/tests/ibs/refuse.c"
	LD_PRELOAD=$PWD/refuse.so perf record -o out.data --no-bpf-event -e "${@:2}" -- true
}

@test "every vector decodes byte for byte" {
	cases=("$VECTORS"/*.case)
	in_range ${#cases[@]} 12 100
	for case in "${cases[@]}"; do
		"$PERFDATA" "$case" -o vector.data
		perf report -D -i vector.data >vector.dump
		"$PERFDATA" --filter <vector.dump | diff - "${case%.case}.expected"
		run ! grep 'short raw record' vector.dump
	done
}

@test "the fetch rule of Zen 6 follows the table of generations" {
	for model in 215:ic_ibs_ext_ctl 216:IbsFetchLinAd 239:IbsFetchLinAd 240:ic_ibs_ext_ctl; do
		run -0 dump "AuthenticAMD,26,${model%:*},0" 'fetch 230000186a186a 401000 0 0'
		[[ ${lines[-1]} == "${model#*:}":* ]]
	done
}

@test "each of two recordings in one run is decoded for its own machine" {
	dump AuthenticAMD,26,215,0 'fetch 230000186a186a 401000 0 0' >expected
	mv made.data first.data
	dump AuthenticAMD,26,216,0 'fetch 230000186a186a 401000 0 0' >>expected
	perf diff -D first.data made.data | sed -nE '/^(ic_)?[Ii]bs\w+:/p' | diff - expected
	[[ $(grep -c ^ibs_fetch_ctl expected) == 2 && $(grep -c ^ic_ibs_ext_ctl expected) == 1 ]]
}

@test "another vendor's recording is not decoded" {
	run -0 dump GenuineIntel,6,143,8 "$OP" "$FETCH"
	[[ -z $output ]]
}

@test "a short op record is decoded as far as it goes, and reported" {
	run -0 dump AuthenticAMD,25,17,1 "$(cut -d' ' -f1-4 <<<"$OP")" "$FETCH"
	[[ $(labels) == 'ibs_op_ctl IbsOpRip ibs_op_data ibs_op ibs_fetch_ctl IbsFetchLinAd IbsFetchPhysAd ic_ibs_ext_ctl' ]]
	says '^ibs_op: short raw record: 28 of 68 bytes$'
}

@test "a record of any short length prints no line that the whole one lacks" {
	for whole in "$OP" "$FETCH"; do
		read -ra words <<<"$whole"
		short=()
		for ((n = 2; n < ${#words[@]}; n++)); do short+=("${words[*]:0:n}"); done
		dump AuthenticAMD,25,1,1 "$whole" >whole.txt
		dump AuthenticAMD,25,1,1 "${short[@]}" >short.txt
		run -0 grep -vxFf whole.txt short.txt
		[[ ${#lines[@]} == "${#short[@]}" && $(grep -c 'short raw record' <<<"$output") == "${#short[@]}" ]]
	done
}

@test "perf mem and perf c2c pass --ldlat on, and default to 0" {
	mock_amd
	echo 1 >"$op/caps/ldlat"
	for command in mem c2c; do
		run -0 perf $command record -v -e list
		says '^mem-ldst +ibs_op/ldlat=0/ +: available'
		for cycles in 30 150; do
			run -0 perf $command record -v --ldlat=$cycles -e list
			says "^mem-ldst +ibs_op/ldlat=$cycles/ +: available"
		done
	done
}

@test "--ldlat is ignored unless the capability reads 1" {
	mock_amd
	for cap in none 0 10; do
		[[ $cap == none ]] || echo $cap >"$op/caps/ldlat"
		run -0 perf mem record -v --ldlat=150 -e list
		says '^mem-ldst +ibs_op// +: available'
	done
}

@test "a refused latency gets its range, for one task or all CPUs" {
	mock_sysfs
	echo config1:0-11 >"$op/format/ldlat"
	run ! refused EINVAL ibs_op/ldlat=127/
	says 'ldlat takes 128 to 2048 cycles.* not 127'
	run ! refused EINVAL ibs_op/ldlat=2049/ -a
	says 'not 2049'
	for args in 'EINVAL ibs_op/ldlat=128/' 'EINVAL ibs_op/ldlat=0/' 'EBUSY ibs_op/ldlat=1/'; do
		run ! refused "${args% *}" "${args#* }"
		says '^Error:'
		never_says 'ldlat takes'
	done
}

@test "both new self-tests are listed, and skip without IBS" {
	needs_feature ibs-attr
	[[ ! -e /sys/bus/event_source/devices/ibs_op ]] || skip "this host has IBS"
	PERF_EXEC_PATH=$installed/usr/lib/zenpmu/libexec/perf-core run perf test 'AMD IBS'
	says 'AMD IBS software filtering +: Skip'
	says 'AMD IBS sample period +: Skip'
}

@test "man finds the page, under a name that no distribution's perf has" {
	[[ ! -e $installed/usr/share/man/man1/perf-amd-ibs.1 ]]
	run -0 man -M "$installed/usr/share/man" perf-amd-ibs
	for word in ldlat dtlb_pgsize rmtsocket strmst fetchlat swfilt; do says $word; done
}
