#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The event tables as the patched perf reads them. Every result is from a sysfs fixture.

load ../lib/common
load ../lib/tables

declare -gA CPUID=([amdzen4]=AuthenticAMD-25-11-0 [amdzen5]=AuthenticAMD-26-2-0 [amdzen6]=AuthenticAMD-26-50-0)

# add_pmu SYSFS NAME TYPE ATTR_FIELD TERM=BITS...
add_pmu() {
	local pmu=$1/bus/event_source/devices/$2 format
	mkdir -p "$pmu/format"
	ln -s "../bus/event_source/devices/$2" "$1/devices/$2"
	echo "$3" >"$pmu/type"
	[[ $2 == cpu ]] || echo 0 >"$pmu/cpumask"
	for format in "${@:5}"; do echo "$4:${format#*=}" >"$pmu/format/${format%=*}"; done
}

# make_sysfs DIR ATTR_FIELD CPU_TYPE L3_TYPE DF_TYPE UMC_TYPE...
make_sysfs() {
	local file type umc=0
	mkdir -p "$1/devices/system/cpu/cpu0/topology"
	for file in online possible present cpu0/topology/{physical_package_id,die_id,core_id}; do
		echo 0 >"$1/devices/system/cpu/$file"
	done
	add_pmu "$1" cpu "$3" "$2" event=0-7,32-35 umask=8-15 edge=18 inv=23 cmask=24-31
	add_pmu "$1" amd_l3 "$4" "$2" event=0-7 umask=8-15 coreid=42-44 enallslices=46 enallcores=47 sliceid=48-50 threadmask=56-57
	add_pmu "$1" amd_df "$5" "$2" event=0-7,32-37 umask=8-15,24-27
	for type in "${@:6}"; do add_pmu "$1" "amd_umc_$((umc++))" "$type" "$2" event=0-7 rdwrmask=8-9; done
}

setup_file() {
	zenpmu perf KERNEL="$TEST_TREE"
	# No kernel has these types, so nothing is opened, whatever the host's own PMUs.
	make_sysfs "$BATS_FILE_TMPDIR/absent" config 9000 9001 9002 9003
	# Software event 0 is cpu-clock, so here every event counts nanoseconds.
	make_sysfs "$BATS_FILE_TMPDIR/clock" config1 1 1 1 1 1 1
	export SYSFS_PATH=$BATS_FILE_TMPDIR/absent LC_ALL=C
}

# perf_on TABLE ARGUMENT...
perf_on() {
	PERF_CPUID=${CPUID[$1]} "$BUILD/perf" "${@:2}" 2>&1
}

# attrs TABLE EVENT...: the name, type and config of each, from the attribute that perf tries to open.
attrs() {
	perf_on "$1" stat -vv -e "$(IFS=, && echo "${*:2}")" true | awk '
		/^perf_event_attr:/ { config = "0x0" }
		$1 == "type" { type = $2 }
		$1 == "config" && $2 != "0" { config = $2 }
		/ event is not supported by the kernel/ { sub(/:u$/, "", $1); print $1, type, config }'
}

# The same, worked out from the JSON and the registers' layout.
expected_attrs() {
	local name unit event umask rdwr cores slices slice threads config
	local -A type=([core]=9000 [L3PMC]=9001 [DFPMC]=9002 [UMCPMC]=9003)
	while read -r name unit event umask rdwr cores slices slice threads; do
		config=$((event & 0xff | event >> 8 << 32 | (umask & 0xff) << 8 | umask >> 8 << 24))
		config=$((config | rdwr << 8 | slices << 46 | cores << 47 | slice << 48 | threads << 56))
		printf '%s %d 0x%x\n' "$name" "${type[$unit]}" $config
	done < <(jq -r '.[] | select(.EventName) | [.EventName, .Unit // "core", .EventCode,
		((.UMask, .RdWrMask, .EnAllCores, .EnAllSlices, .SliceId, .ThreadMask) | . // 0)] | @tsv' "$PROJECT/$TABLES/$1"/*.json)
}

# every_event_encodes TABLE COUNT
every_event_encodes() {
	local events
	mapfile -t events < <(names_in Event "$PROJECT/$TABLES/$1")
	[[ ${#events[@]} == "$2" ]]
	diff <(expected_attrs "$1" | sort) <(attrs "$1" "${events[@]}" | sort)
}

# metrics_resolve TABLE METRIC...: perf finds each, and gets as far as opening an event of the fixture's.
# The exit status says nothing: the events do not open, and 6.1 falls back to its default ones.
metrics_resolve() {
	local log
	log=$(perf_on "$1" stat -vv -M "$(IFS=, && echo "${*:2}")" true) || true
	! printf '%s\n' "${@:2}" | grep -vxFf <(sed -n 's/^metric expr .* for //p' <<<"$log") &&
		grep -qE '^  type +900[0-3]' <<<"$log"
}

# every_metric_resolves TABLE COUNT
every_metric_resolves() {
	local metrics
	mapfile -t metrics < <(names_in Metric "$PROJECT/$TABLES/$1")
	[[ ${#metrics[@]} == "$2" ]]
	metrics_resolve "$1" "${metrics[@]}"
}

# metric_between TABLE METRIC LOW HIGH: with every event counting the same clock. perf starts the
# events one after the other, so a stall of the host can spoil a measurement.
metric_between() {
	local value
	for _ in 1 2 3; do
		value=$(SYSFS_PATH=$BATS_FILE_TMPDIR/clock perf_on "$1" stat -a -x, -M "$2" sleep 1 |
			awk -F, -v name="$2" '$NF ~ name "$" { print int($(NF - 1)) }')
		! in_range "$value" "$3" "$4" || return 0
	done
	return 1
}

# table_of FAMILY MODEL: told by events that the older tables lack.
table_of() {
	local events
	events=" $(PERF_CPUID=$(printf 'AuthenticAMD-%d-%X-0' "$1" "$2") "$BUILD/perf" list --raw-dump pmu | tr '\n' ' ') "
	case $events in
	*' bp_pipe_correct '*) echo zen6 ;;
	*' bp_redirects.all '*) echo zen5 ;;
	*'umc_mem_clk'*) echo zen4 ;;
	*' ex_ret_instr '*) echo zen3 ;;
	esac
}

# runs_hold FAMILY RUNS: at the first and last model of each.
runs_hold() {
	local run first next=256
	for run in $(tac -s' ' <<<"$2 "); do
		first=$((16#${run%:*}))
		diff <(printf '%s\n' "$run" "$run") <(for model in $first $((next - 1)); do echo "${run%:*}:$(table_of "$1" "$model")"; done)
		next=$first
	done
}

@test "every Zen 4 memory controller event gives the expected attribute" {
	every_event_encodes amdzen4 13
}

@test "every Zen 5 event gives the expected attribute" {
	every_event_encodes amdzen5 602
}

@test "every Zen 6 event gives the expected attribute" {
	every_event_encodes amdzen6 454
}

@test "known register values come out, with three masks for fp_nsq_read_stalls" {
	diff - <(attrs amdzen6 fp_nsq_read_stalls.{fp_prf,k_prf,fp_sq} ls_not_halted_p0_cyc.p0_freq_cyc l3_xi_sampled_latency.all umc_cas_cmd.wr) <<-'EOF'
		fp_nsq_read_stalls.fp_prf 9000 0x213
		fp_nsq_read_stalls.k_prf 9000 0x413
		fp_nsq_read_stalls.fp_sq 9000 0x813
		ls_not_halted_p0_cyc.p0_freq_cyc 9000 0x100000120
		l3_xi_sampled_latency.all 9001 0x303c00000003fac
		umc_cas_cmd.wr 9003 0x20a
	EOF
	[[ $(attrs amdzen5 local_socket_inbound_data_beats_link_0) == *' 9002 0xd0f003f5f' ]]
}

@test "the 14 sampled L3 events of Zen 4 select every core, slice and thread" {
	[[ -e $TEST_TREE/$TABLES/amdzen4/cache.json ]] || skip "Linux $TEST_VERSION has no Zen 4 table"
	run -0 attrs amdzen4 l3_xi_sampled_latency{,_requests}.{dram_near,dram_far,near_cache,far_cache,ext_near,ext_far,all}
	[[ $(grep -cE ' 9001 0x303c0000000..a[cd]$' <<<"$output") == 14 ]]
}

@test "every metric resolves" {
	every_metric_resolves amdzen4 9
	every_metric_resolves amdzen5 77
	every_metric_resolves amdzen6 62
}

@test "a metric does not resolve on another generation, or without its PMU" {
	run ! metrics_resolve amdzen6 retiring ic_fetch_miss_ratio
	cp -a "$SYSFS_PATH" "$BATS_TEST_TMPDIR/sysfs"
	SYSFS_PATH=$BATS_TEST_TMPDIR/sysfs
	rm -r "$SYSFS_PATH"/{bus/event_source/,}devices/amd_umc_0
	metrics_resolve amdzen6 retiring
	run ! metrics_resolve amdzen6 retiring umc_mem_bandwidth
}

@test "the bandwidth metrics add up the controllers, and retiring divides by eight slots" {
	((EUID == 0 || $(</proc/sys/kernel/perf_event_paranoid) <= 0)) || skip "needs the right to count system-wide"
	for table in amdzen4 amdzen5 amdzen6; do
		for metric in umc_mem_{,read_,write_}bandwidth; do
			metric_between $table "$metric" 160000 224000
		done
	done
	metric_between amdzen5 retiring 11 13
	metric_between amdzen6 retiring 11 13
}

@test "perf list shows the descriptions, also the one that mainline's tables lose" {
	for table in amdzen4 amdzen5 amdzen6; do
		[[ $table != amdzen4 || -e $TEST_TREE/$TABLES/amdzen4/cache.json ]] || continue
		run -0 perf_on $table list ls_inef_sw_pref.all
		says 'Prefetch instructions that did no good'
	done
}

@test "family and model choose the table" {
	runs_hold 0x19 "$RUNS_OF_19H"
	runs_hold 0x1a "$RUNS_OF_1AH"
}

@test "perf's own PMU events subtests pass" {
	unset SYSFS_PATH
	number=$("$BUILD/perf" test list 2>&1 | awk -F'[ .:]+' '/PMU event table sanity/ { print $2 }')
	[[ $number ]]
	run -0 perf_on amdzen6 test "$number"
	never_says FAILED
	says 'PMU event table sanity +: Ok'
	says 'PMU event map aliases +: Ok'
	says 'Parsing of PMU event table metrics +: Ok'
	says 'metrics with fake PMUs *: Ok'
}
