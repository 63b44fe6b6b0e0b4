#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The monitor's further figures, its scopes and its use of counters, on fixture machines. All counts are invented.
# shellcheck disable=SC2030,SC2031 # helpers read the $output of the test that calls them

load ../lib/common
load ../lib/monitor

setup_file() {
	prepare_fixtures
}

setup() {
	export FIXTURE=$BATS_TEST_TMPDIR/machine CALLS=$BATS_TEST_TMPDIR/calls
	fixture_machine 2 2 2
	fixture_views
	CGROUPS=$FIXTURE/sys/fs/cgroup
	cd "$BATS_TEST_TMPDIR" || return
}

# It has time for several slices of each group.
report() {
	: >calls
	run -0 "$MONITOR" stat -I 300 -n 1 -f csv "$@"
}

msr_pmu() {
	pmu msr "$MSR" '' event=0-63
	listed_event msr aperf 0x01
	listed_event msr mperf 0x02
	counts "$MSR" -1 1 3000000000
	counts "$MSR" -1 2 1000000000
}

# groups_of TYPE [CPU]: the configs of each group that was opened, a group on each line.
groups_of() {
	awk -v type="$1" -v cpu="${2:-0}" '$1 == "open" && $12 == cpu {
		if (!($2 in group) && $4 == type) { order[++count] = $2; group[$2] = $8 ? "pinned" : "" }
		if ($2 in group) group[$2] = group[$2] (group[$2] ? " " : "") $6 }
		END { for (i = 1; i <= count; i++) print group[order[i]] }' calls
}

@test "fixture: top-down gives the worked example, with level 1 in one group of five" {
	report --show topdown
	for pair in frontend_bound=20 backend_bound=62 bad_speculation=3 retiring=5 smt_contention=10 frontend_latency=15 \
		frontend_bandwidth=5 backend_memory=43.4 backend_core=18.6 mispredicts=2.5 restarts=0.5 retiring_microcode=1; do
		shows ccx 1 "${pair%=*}_percent" "${pair#*=}*"
	done
	never_says ',ipc,|,umc,'
	[[ $(groups_of "$CORE" | sed -n 1p | xargs -n 1 | sort | xargs) == '0x1000001a0 0x100001ea0 0x76 0x7aa 0xc1' ]]
	awk 'NF > 5 { exit 1 }' <<<"$(groups_of "$CORE")"
	[[ -z $(groups_of "$L3") ]]
	counts "$CORE" -1 0x100001ea0 30000000000
	report --show topdown
	shows machine '' smt_contention_percent '0*'
}

@test "fixture: the bottleneck is marked, and zenpmu ibs takes each command that would locate one" {
	report --show topdown -f table
	says '^all +20\.0\* +>62\.0\* '
	says '^>: the bottleneck\. To locate Memory %'
	"$PROJECT/tests/ibs/ibs-perfdata" "$PROJECT/tests/ibs/vectors/zen6.case" -o perf.data
	grep -oP 'locator = "\K--[^"]+' "$PROJECT/tools/zenpmu/metrics/figures.c" | sort -u >questions
	(($(wc -l <questions) > 4))
	xargs -L1 "$BUILD/zenpmu" ibs <questions >/dev/null
}

@test "fixture: no bottleneck is named below its threshold" {
	for pair in 0x1000001a0=720 0x100001ea0=480 0x7aa=22320 0xc1=21840; do counts "$CORE" -1 "${pair%=*}" "${pair#*=}000000"; done
	counts "$CORE" -1 0x1080001a0 45000000
	report --show topdown -f table
	says '^all +3\.0\* +2\.0\* +2\.0\* +91\.0\* '
	never_says '>'
}

@test "fixture: fills are shares of their sum, and the estimate says what it is made from" {
	report --show fills
	shows ccx 0 fills_m_per_s '400*'
	shows ccx 0 fills_other_ccx_percent '20*'
	shows machine '' fills_cxl_percent '5*'
	shows socket 0 estimated_read_mb_per_s "$((4 * 50 * 64))*"
	shows socket 0 estimated_read_percent '80*'
	processor 0x19 0x11
	counts "$CORE" -1 0x4844 35000000
	report --show fills -f table
	says "^Est\. rd: Estimate .* without the L2's prefetches$"
	says '^  0   0 .* 8960\*$'
}

@test "fixture: the fabric adds channels and nodes, keeps links apart, and shows nothing on Zen 6" {
	echo 0,1,2 >"$FIXTURE/$FIXTURE_PMUS/amd_df/cpumask"
	counts "$DF" 2 0xe0f003e1f 5000000
	rm -r "${FIXTURE:?}/$FIXTURE_PMUS"/amd_umc_*
	report --show fabric
	shows socket 0 local_dram_read_mb_per_s $((2 * 12 * 64))
	shows machine '' dma_write_mb_per_s $((3 * 8 * 64))
	says ',link,3,1,,xgmi_out_mb_per_s,320\.0+,0,,'
	says ',link,3,0,,xgmi_out_mb_per_s,128\.0+,0,,'
	shows socket 1 xgmi_out_mb_per_s $((10 * 64))
	processor 0x19 0x11
	report --show fabric
	shows link 7 xgmi_in_mb_per_s unknown
	shows socket 1 dma_read_mb_per_s $((8 * 64))
	processor 0x1a 0x50
	report --show fabric
	shows socket 0 local_dram_read_mb_per_s unknown
	[[ ! -s calls ]]
}

@test "fixture: the fabric gives no figures on a desktop part, or where the UMCs contradict it" {
	umcs_match_fabric
	counts $((FIRST_UMC + 1)) -1 0x10a 240000000
	report --show fabric
	shows socket 0 local_dram_read_mb_per_s $((12 * 64))
	shows socket 1 local_dram_read_mb_per_s clash
	shows machine '' dma_read_mb_per_s clash
	processor 0x1a 0x44
	report --show fabric -M dram_read_bandwidth_for_local_or_remote_socket
	shows socket 0 local_dram_read_mb_per_s unknown
	shows socket 0 dram_read_bandwidth_for_local_or_remote_socket unknown
}

@test "fixture: core events give no figures where APERF contradicts them" {
	msr_pmu
	counts "$CORE" 2 0x76 0
	counts "$CORE" 6 0x76 0
	report --show topdown
	shows ccx 0 backend_bound_percent '62*'
	shows ccx 1 backend_bound_percent clash
}

@test "fixture: all figures take eight core groups and seven of the fabric, or narrow ones where counters are few" {
	msr_pmu
	umcs_match_fabric
	report --show all
	[[ $(groups_of "$CORE" | wc -l) -le 8 && $(groups_of "$DF" | grep -vc pinned) == 7 ]]
	echo "$DF 4" >"$FIXTURE/room"
	report --show all
	shows socket 0 local_dram_read_mb_per_s $((12 * 64))
	shows machine '' dma_write_mb_per_s $((2 * 8 * 64))
}

@test "fixture: a UMC of two counters gets no pinned group, also from a driver that accepts any group" {
	echo "$FIRST_UMC 2" >"$FIXTURE/room"
	report -I 1100
	shows umc 0 read_mb_per_s '16000*'
	shows umc 1 read_mb_per_s 16000
}

@test "fixture: fills, a fabric and metrics that stay at 0 are marked, and a cgroup that slept is not" {
	for config in 0x244 0x1444 0x844 0x4044 0x8044; do counts "$CORE" -1 $config 0; done
	counts "$DF" -1 -1 0
	rm -r "${FIXTURE:?}/$FIXTURE_PMUS/amd_umc_1"
	report --show fills,fabric
	shows ccx 0 fills_m_per_s zero
	shows socket 1 xgmi_out_mb_per_s zero
	shows ccx 0 estimated_read_mb_per_s zero
	cgroup job 0
	report -G job --show fills
	shows cgroup /job fills_m_per_s 0
	for pmu in "$CORE" "$L3" "$FIRST_UMC"; do counts "$pmu" -1 -1 0; done
	report -M macro_ops_retired,l3_misses,umc_mem_bandwidth
	shows machine '' macro_ops_retired zero
	shows ccx 0 l3_misses zero
	shows umc 0 umc_mem_bandwidth zero
}

# seconds_of CGROUP: its CPU time in the first report. Each reading of a fixture is a second.
seconds_of() {
	awk -F, -v name="$1" '$5 == name && $8 == "busy_cpus" { printf "%.0f\n", $9 * $3; exit }' <<<"$output"
}

@test "fixture: a cgroup has what ran in it and below it, and no cgroup event is opened" {
	msr_pmu
	runs_on 0 pod
	runs_on 1 pod/app
	runs_on 2 pod/app/child
	runs_on 3 pod-two
	report -G pod -G ./pod//app/ -G pod-two -G /
	[[ $(seconds_of /pod) == 3 && $(seconds_of /pod/app) == 2 && $(seconds_of /pod-two) == 1 && $(seconds_of /) == 8 ]]
	shows cgroup /pod ipc 0.833333
	shows_about cgroup /pod cycles_m_per_s "9000 / $(awk -F, 'END { print $3 }' <<<"$output")"
	awk '$1 == "open" && $10 != -1 { exit 1 }' calls
}

@test "fixture: the step in which a task was moved is in the errors of its two cgroups, and of no other" {
	runs_on -1 old 7
	runs_on 7 other
	cgroup new 0
	run -0 "$MONITOR" stat -f csv -G new -G old -G other sh -c "echo '0 7 new' >>$FIXTURE/tasks"
	[[ $(seconds_of /old) == 6 && $(figure cgroup /other busy_cpus) == *[0-9] ]]
	shows cgroup /new busy_cpus unsure
	awk -F, '$5 == "/old" && $8 == "busy_cpus" { exit !($10 && $13 * $3 > 0.99 && $13 * $3 < 1.01) }' <<<"$output"
}

@test "fixture: slices from before a long stop do not stand for it" {
	# shellcheck disable=SC2016 # for the inner shell
	run -0 "$MONITOR" stat -f csv --show topdown sh -c 'sleep 0.4; kill -STOP $PPID; sleep 1.1; kill -CONT $PPID'
	shows machine '' backend_bound_percent unsure
}

@test "fixture: --top-cgroups says why it sees none in a namespace, without cgroups, or where perf has no state for them" {
	echo domain >"$CGROUPS/cgroup.type"
	report --top-cgroups 3
	shows cgroup '*' ipc cgns
	rm "$CGROUPS/cgroup.type"
	cgroup job 0
	run -0 "$MONITOR" stat -f csv --top-cgroups 3 sh -c "echo usage_usec 900000 >$CGROUPS/job/cpu.stat"
	shows cgroup '*' ipc cgroups
	counts "$SOFTWARE" -1 -1 -13
	run -1 "$MONITOR" stat -n 1 --top-cgroups 3
	says 'nothing can be counted .no permission'
	: >"$FIXTURE/proc/self/mounts"
	report --top-cgroups 3
	shows cgroup '*' ipc cgroups
}

@test "fixture: a cgroup's busy CPUs do not depend on a group that was refused" {
	runs_on -1 job
	for config in 0x244 0xc1; do
		counts "$CORE" -1 $config -22
		report -G job --show all
		shows_about cgroup /job busy_cpus "8 / $(awk -F, 'END { print $3 }' <<<"$output")"
		sed -i '$d' "$FIXTURE/counts"
	done
}

@test "fixture: top-down names no bottleneck where a hypervisor passes only basic events" {
	for config in 0x1000001a0 0x100001ea0 0x7aa; do counts "$CORE" -1 $config 0; done
	report --show topdown
	shows ccx 0 smt_contention_percent zero
	shows ccx 0 backend_memory_percent zero
}

@test "fixture: a metric that fills a group is not made to take turns with the test for stuck counters" {
	counts "$CORE" -1 -1 1000000
	report -M all_l2_cache_accesses_pti
	[[ $(groups_of "$CORE" | wc -l) == 1 ]]
}

@test "fixture: level 2 equals perf's metrics on each generation" {
	for config in 0x1060001a0 0x96; do counts "$CORE" -1 $config 7000000; done
	level_2() { awk -F, '$4 == "machine" { printf "%.3f\n", $9 }' <<<"$output" | tail -n 8 | sort; }
	for model in '0x19 0x11' '0x1a 2' '0x1a 0x50'; do
		# shellcheck disable=SC2086 # two words
		processor $model
		report --show topdown
		ours=$(level_2)
		report -M PipelineL2
		[[ $(level_2) == "$ours" && $(uniq <<<"$ours" | wc -l) == 8 ]]
	done
}

@test "fixture: a group that was refused, or found no descriptor, is tried again" {
	counts "$L3" 0 0xff04 -24
	counts "$CORE" 0 0xc0 -5
	run -0 "$MONITOR" stat -I 20 -f csv sh -c "sleep 0.2; sed -i '/ -[0-9]* 1000000000 1000000000$/d' $FIXTURE/counts; sleep 2"
	says ',ccx,0,.*,l3_miss_percent,,0,ulimit'
	says ',ccx,0,.*,ipc,,0,refused'
	shows ccx 0 l3_miss_percent 25
	shows_about ccx 0 ipc '2500 / 3000'
}

@test "fixture: power is in watts, or names its driver" {
	report --show power
	shows socket 1 package_watts 200
	shows machine '' package_watts 400
	rm -r "${FIXTURE:?}/$FIXTURE_PMUS/power"
	report --show power
	shows machine '' package_watts no-rapl
}

@test "fixture: totals are missing while a node has never been online" {
	system=$FIXTURE/sys/devices/system
	rm -r "${FIXTURE:?}/$FIXTURE_PMUS/amd_umc_1"
	mkdir "$system"/node/node0/cpu{0,1,4,5} "$system"/node/node1/cpu{2,3,6,7}
	echo 0-1,4-5 >"$system/cpu/online"
	report --show default,power
	shows socket 0 read_mb_per_s 16000
	shows machine '' read_mb_per_s offline
	shows machine '' package_watts offline
	shows machine '' ops_m_per_s 4800
}

@test "fixture: every metric of every table has a value, in groups that fit" {
	for pmu in "$CORE" "$L3" "$FIRST_UMC" $((FIRST_UMC + 1)); do counts "$pmu" -1 -1 1000000; done
	for umc in "$FIRST_UMC" $((FIRST_UMC + 1)); do counts "$umc" -1 0x00 3000000000; done
	counts "$DF" -1 -1 100000
	for model in '0x19 0x11' '0x1a 2' '0x1a 0x50'; do
		# shellcheck disable=SC2086 # two words
		processor $model
		mapfile -t names < <("$MONITOR" stat --list | cut -d' ' -f1)
		((${#names[@]} > 50))
		report -I 1000 -M "$(printf '%s\n' "${names[@]}" | paste -sd,)"
		[[ $(awk -F, '$4 == "machine" && $9 != "" { print $8 }' <<<"$output") == "$(printf '%s\n' "${names[@]}")" ]]
		awk 'NF > 5 { exit 1 }' <<<"$(groups_of "$CORE")"
	done
	report -M memory_controller,UMC_MEM_BANDWIDTH,retiring
	shows umc 1 umc_mem_bandwidth 64
	shows machine '' retiring 12.5
	[[ $(grep -c ',machine,.*,umc_mem_bandwidth,' <<<"$output") == 1 ]]
}

@test "fixture: a figure has the same value in any seeded random company" {
	local names=(default topdown fills fabric power) picked
	values() { cut -d, -f4-9,11 <<<"$output" | grep -vE ',(busy_mhz|cpu_percent),'; }
	umcs_match_fabric
	report --show all
	values >all
	RANDOM=1
	for _ in {1..8}; do
		picked=${names[RANDOM % 5]},${names[RANDOM % 5]}
		report --show "$picked"
		run -1 grep -vxFf all <(values)
	done
}

@test "fixture: the msr PMU spares counters, and a long interval pins little and slices the rest" {
	msr_pmu
	report -I 1100
	[[ $(groups_of "$CORE") == '0xc0 0xc1 0x1 0x2' && $(groups_of "$L3" | grep -c pinned) == 2 ]]
	shows ccx 0 ipc 0.833333
	shows umc 0 read_mb_per_s 16000
	shows umc 0 memclk_mhz '3000*'
	in_range "$(grep -c '^off' calls)" 16 66
	report -I 1000 --share 10 --show default,topdown
	[[ $(groups_of "$CORE") != *pinned* ]]
	shows ccx 0 ipc 0.833333
	shows ccx 0 backend_bound_percent '62*'
	report -I 1100 --share 100
	never_says ',1,,[0-9.]+,'
	run -1 grep -E 'pinned 1|^off' calls
}

@test "fixture: chosen CPUs and processes take the place of the machine" {
	report -C 1,6-7
	shows cpu 6 ops_m_per_s 1200
	says '^1,[^,]*,[^,]*,cpus,"1,6-7",,,ops_m_per_s,3600\.'
	never_says ',(ccx|machine|umc),'
	[[ -z $(groups_of "$CORE" 0) ]]
	mkdir -p "$FIXTURE"/proc/$$/task/{$$,7}
	echo Name: >"$FIXTURE/proc/$$/status"
	report -p $$ --show topdown,power
	shows process $$ backend_bound_percent '62*'
	shows machine '' package_watts 400
	never_says ',ccx,'
	[[ $(awk '$4 == 4 { print $10, $12 }' calls | sort -un | wc -l) == 2 ]]
}

@test "fixture: a process that has ended is gone, and one that sleeps is not" {
	mkdir -p "$FIXTURE"/proc/$$/task/$$
	echo Name: >"$FIXTURE/proc/$$/status"
	for pmu in "$CORE" "$SOFTWARE"; do counts "$pmu" -1 -1 0 0; done
	run -0 "$MONITOR" stat -I 50 -f csv -p $$ sh -c "sleep 0.4; rm -r $FIXTURE/proc/$$; sleep 0.4"
	says ",process,$$,.*,ops_m_per_s,0\.0+,"
	shows process $$ ops_m_per_s gone
}

@test "fixture: among the busiest, a cgroup of no known layout has only its own tasks" {
	for pair in 0=pod 1=pod/app 2=pod/app 3=box 4=box 5=box 6=box/child; do runs_on "${pair%=*}" "${pair#*=}"; done
	report --top-cgroups 5
	[[ $(sed 1d <<<"$output" | cut -d, -f5 | uniq | xargs) == '/box /pod/app /box/child /pod (other)' ]]
}

@test "fixture: two cgroups never share a name, and systemd's own escapes stay" {
	names=($'a\xff' 'a\xff' 'a\x5cxff' 'a\x2db')
	for name in "${names[@]}"; do cgroup "$name" 0; done
	report "${names[@]/#/-G}"
	[[ $(sed 1d <<<"$output" | cut -d, -f5 | sort -u | wc -l) == 4 && $output == *',/a\x2db,'* ]]
}

@test "fixture: a cgroup's name stays text in every format" {
	name=$'a,"b" \\{x}\n\xff=é' shown='/a,"b" \{x}\x0a\xff=é'
	cgroup "$name" 0
	report -G "/sys/fs/cgroup/$name/"
	[[ $(python3 -c 'import csv, sys; print(*{row["id"] for row in csv.DictReader(sys.stdin)})' <<<"$output") == "$shown" ]]
	report -G "$name" -f json
	[[ $(jq -r .id <<<"$output") == "$shown" ]]
	in_range "$(jq '.unix_time_s | floor' <<<"$output")" $((EPOCHSECONDS - 600)) "$EPOCHSECONDS"
	report -G "$name" -f table
	[[ $output == *" $shown"* ]]
	report -G "$name" --show all -f prometheus
	"$("$PROJECT/tests/lib/fetch-promtool")" check metrics <<<"$output"
	[[ $output == *'{cgroup="/a,\"b\" \\{x}\\x0a\\xff=é"}'* ]]
}

@test "fixture: a named cgroup may go and come back" {
	cgroup job 0
	export -f cgroup runs_on
	run -0 "$MONITOR" stat -I 50 -f csv -G job bash -c "rm -r $CGROUPS/job; sleep 0.4; runs_on -1 job; sleep 0.6"
	says ',cgroup,/job,,,ipc,,0,gone,'
	shows_about cgroup /job ipc '2500 / 3000'
}

@test "fixture: the busiest cgroups are those of each report, on both versions" {
	for pair in 0=a 1=a 2=a 3=b 4=c 5=c; do runs_on "${pair%=*}" "pods/${pair#*=}"; done
	cgroup idle 999999999
	run -0 "$MONITOR" stat -I 200 -f csv --top-cgroups 2 sh -c "sleep 0.7; printf '%s 9 pods/b\n' 4 5 >>$FIXTURE/tasks; sleep 0.7"
	awk -F, '$8 == "ipc" { at[$2] = at[$2] $5 } END { for (t in at) print at[t] }' <<<"$output" >chosen
	grep -F /pods/a/pods/c chosen
	grep -F /pods/a/pods/b chosen
	never_says /idle

	printf 'none %s rw,perf_event 0 0\n' '/sys/fs/unified cgroup2' '/sys/fs/cgroup cgroup' >"$FIXTURE/proc/self/mounts"
	touch "$CGROUPS/release_agent"
	report --top-cgroups 2
	[[ $(sed 1d <<<"$output" | cut -d, -f5 | uniq | xargs) == '/pods/a /pods/b (other)' ]]
}

@test "fixture: the service's figures for 2,000 cgroups on 768 threads fit 20,000 descriptors, as do those for one" {
	rm -r "$FIXTURE"
	fixture_machine 48 8 24
	fixture_views
	msr_pmu
	unset CALLS
	# shellcheck disable=SC2016 # for the inner shell
	local measure=(prlimit --nofile=20000 "$ORDINARY_MONITOR" stat -I 1000 -f csv --show all --top-cgroups 2000 sh -c 'sleep 3
		echo "$(ls /proc/$PPID/fd | wc -l) $(grep VmHWM /proc/$PPID/status)" >usage')
	runs_on -1 job
	run -0 "${measure[@]}"
	read -r few_fds _ <usage
	mkdir -p "$CGROUPS"/pod{0..39}/box{0..49}
	for cpu in {0..767}; do echo "$cpu $((cpu + 2)) pod$((cpu % 40))/box$((cpu / 40))"; done >"$FIXTURE/tasks"
	run -0 "${measure[@]}"
	read -r fds _ kib _ <usage
	in_range "$fds" $((few_fds - 2)) $((few_fds + 2))
	in_range "$kib" 1000 $((128 << 10))
	output=$(grep ',ipc,' <<<"$output")
	says ',/pod2/box2,,,ipc,0\.83'
	never_says ulimit
}

# resctrl_group PATH OCCUPANCY TOTAL LOCAL: in each of two caches.
resctrl_group() {
	local cache
	for cache in "$FIXTURE/sys/fs/resctrl/$1"/mon_data/mon_L3_0{0,1}; do
		mkdir -p "$cache"
		echo "$2" >"$cache/llc_occupancy"
		echo "$3" >"$cache/mbm_total_bytes"
		echo "$4" >"$cache/mbm_local_bytes"
	done
}

@test "fixture: resctrl's groups are read, and a difference across a failed reading is dropped" {
	report --show resctrl
	shows resctrl / traffic_mb_per_s resctrl
	mkdir -p "$FIXTURE/sys/fs/resctrl/info/L3_MON"
	resctrl_group '' 1000000 0 0
	resctrl_group gold 0 0 0
	resctrl_group gold/mon_groups/db 3000000 1000 Unavailable
	export -f resctrl_group
	run -0 "$MONITOR" stat -f csv --show resctrl bash -c 'resctrl_group gold/mon_groups/db 4000000 50001000 9000000000; sleep 0.5'
	shows resctrl / l3_occupancy_mb 2
	shows resctrl /gold/mon_groups/db l3_occupancy_mb 8
	shows resctrl /gold/mon_groups/db local_traffic_mb_per_s unavail
	in_range "$(awk -F, '$5 ~ /db$/ && $8 == "traffic_mb_per_s" { printf "%d", $3 * $9 }' <<<"$output")" 80 120
	never_says info
}

@test "fixture: a resctrl group on one cache has that traffic, and a leap of the kernel's total is none" {
	resctrl_group '' 0 0 0
	resctrl_group mon_groups/web 0 21323 21323
	web=$FIXTURE/sys/fs/resctrl/mon_groups/web/mon_data
	echo Unavailable >"$web/mon_L3_01/mbm_total_bytes"
	run -0 "$MONITOR" stat -f csv --show resctrl sh -c "echo 7345357 >$web/mon_L3_00/mbm_total_bytes
		echo 17592178699059 >$web/mon_L3_00/mbm_local_bytes; sleep 0.5"
	in_range "$(awk -F, '$5 ~ /web$/ && $8 == "traffic_mb_per_s" { printf "%d", $3 * $9 }' <<<"$output")" 6 8
	shows resctrl /mon_groups/web local_traffic_mb_per_s unavail
}

@test "wrong names and scopes are refused before a file is touched" {
	for arguments in '--show fill' '--show=' '--show load' '-M retire' '-C 3-1' '-C 1,x' '-C 1 --show power' '-p 0' \
		'--top-cgroups 10001' '--share 0'; do
		# shellcheck disable=SC2086 # several words
		run -2 "$MONITOR" stat -o file $arguments
		[[ ! -e file ]]
	done
	run -2 "$MONITOR" stat -C 8
	says 'no CPU 8'
	run -1 "$MONITOR" stat -G absent
	says "no cgroup below /sys/fs/cgroup has the path, name or id 'absent'"
	run -1 "$MONITOR" stat -p 99
	processor 0x19 0x01
	run -1 "$MONITOR" stat -M retiring
	says 'Zen 4 or later'
}

@test "the manual names every figure" {
	cgroup job 0
	report --show all
	keys=$(cut -d, -f8 <<<"$output")
	report -G job
	while read -r key; do
		grep -qw "$key" "$PROJECT/tools/zenpmu/man/zenpmu.1"
		grep -qw "$key" "$PROJECT/docs/reference/formats.md"
	done < <(cut -d, -f8 <<<"$output"$'\n'"$keys" | grep -vx figure | sort -u)
}
