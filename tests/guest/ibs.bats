#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The IBS driver on each generation, and checks A2 to A8.

load ../lib/common
load ../lib/guest
load ../lib/ibs

setup_file() {
	gets ibs || return 0
	prepare_scenarios
	local each='steady_rate ibs_files errnos op_period fetch_period memory kernel_only fetch_kernel_only dropped
		throttled late_nmis resume'
	boot zen4 "$each boot_log a3_as_user op_cycles config_period long_period just_too_long frequency precise
		part_of_a_round l3_miss_only fetch_l3_miss_only verify" CPU=zen4
	boot zen5 "$each ldlat bare_ldlat huge_pages:always huge_pages:never verify" CPU=zen5
	boot zen6 "$each ldlat fetchlat strmst hotplug verify stress" CPU=zen6 SOCKETS=2
	boot stock verify CPU=zen6 SOCKETS=2 SERIES=off
	boot off 'ibs_files boot_log' CPU=zen6 APPEND=zenpmu=off
	boot zen3 'boot_log op_period' CPU=zen3
	boot odd_caps 'op_period strmst' CPU=zen6 MODEL=ibs-caps=0x9dfff
}

setup() {
	needs_feature ibs
}

# The load is 200 periods long. Periods also pass in the handler and in ticks, which adds about five
# samples, and it is chance whether one that ends near a tick falls to the user or to the kernel.
sampled_200_times() {
	sampled "$1" "$2"
	in_range "$(value user)" 192 216
}

@test "A2 to A8 pass on a two-socket Zen 6, with samples at every latency threshold" {
	verdicts zen6 verify 'A2:PASS A3:PASS A4:PASS A5:PASS A6:PASS A7:PASS A8:PASS'
	says '^A3 .*sample period: Ok'
	says '^A6 .*:( [1-9][0-9]*){5}$'
}

@test "Zen 4 and Zen 5 pass their own checks, and are too old for the others" {
	verdicts zen4 verify 'A2:PASS A3:PASS A4:SKIP A5:SKIP A6:SKIP A7:SKIP A8:SKIP'
	verdicts zen5 verify 'A2:PASS A3:PASS A4:PASS A5:SKIP A6:PASS A7:SKIP A8:SKIP'
	says '^A7 .*CPU too old'
}

@test "A2 to A8 fail on the stock kernel and perf" {
	verdicts stock verify 'A2:FAIL A3:FAIL A4:FAIL A5:FAIL A6:FAIL A7:FAIL A8:FAIL'
	says '^A2 .*unpatched kernel'
}

@test "each generation shows exactly its own files" {
	expect=$(printf '%s\n' ibs_{fetch,op}/{caps/zen4_ibs_extensions:1,format/swfilt:config2:0} \
		ibs_fetch/format/{l3missonly:config:59,rand_en:config:57} ibs_op/format/{cnt_ctl:config:19,l3missonly:config:16})
	result zen4 ibs_files
	diff <(sort <<<"$expect") - <<<"$output"
	expect+=$(printf '\n%s' ibs_op/{caps/{ldlat,dtlb_pgsize}:1,format/ldlat:config1:0-11})
	result zen5 ibs_files
	diff <(sort <<<"$expect") - <<<"$output"
	expect+=$(printf '\n%s' ibs_op/{caps/{rmtsocket,strmst}:1,format/strmst:config1:12} \
		ibs_fetch/{caps/fetchlat:1,format/fetchlat:config1:0-10})
	result zen6 ibs_files
	diff <(sort <<<"$expect") - <<<"$output"
}

@test "the stock driver keeps Zen 3, and everything with zenpmu=off" {
	result zen4 boot_log
	says 'zenpmu: IBS driver for Zen 4'
	result zen3 boot_log
	never_says 'zenpmu: IBS'
	sampled zen3 op_period
	result off ibs_files
	says zen4_ibs_extensions
	never_says swfilt
}

@test "open and the period ioctl give the documented errno" {
	for zen in 4 5 6; do
		result zen$zen errnos
		diff <(awk -v column=$((zen - 3)) '/^[A-Z]/ { if (split($1, by_zen, "/") > 1) $1 = by_zen[column]; print }' \
			"$PROJECT/tests/guest/ibs-errnos") - <<<"$output"
	done
}

@test "a fixed period is rounded down and gives one exact sample each time" {
	for zen in zen4 zen5 zen6; do
		sampled_200_times $zen op_period
		near "$(value count)" $(($(value samples) * 20000))
		[[ $(value least_period) == 20000 && $(value raw_size) == 68 ]]
		in_range "$(value exact)" $(($(value samples) * 9 / 10)) "$(value samples)"
		none raw_ip_differs
		sampled_200_times $zen fetch_period
		[[ $(value raw_size) == 36 ]]
		none raw_ip_differs
		all exact
	done
}

@test "cycles, precise core events and frequency mode sample at their rates" {
	sampled_200_times zen4 op_cycles
	sampled_200_times zen4 precise
	[[ $(value raw_size) == 68 ]]
	sampled zen4 frequency 300 900
	in_range "$(value least_period)" 144 1000000
}

@test "a wide period in config works, also in a child" {
	sampled zen4 config_period 37 39
	[[ $(value least_period) == $((0x101000)) ]]
}

@test "a period beyond the hardware's takes several rounds and gives one sample" {
	sampled zen4 long_period 20 21
	near "$(value count)" 44000000 2
}

@test "a period just beyond the hardware's samples the program, not the handler" {
	sampled zen4 just_too_long 18 20
	in_range "$(value user)" 12 20
}

@test "an event that is stopped within a long round has counted all its ops" {
	result zen4 part_of_a_round
	none samples
	near "$(value count)" 4000000 3
}

@test "loads have their source, weight and addresses" {
	for zen in zen4 zen5 zen6; do
		sampled $zen memory
		# A load from local DRAM with a TLB hit in L2, one from L2, and no memory access at all.
		some weighted physical source_1a49081042 source_429080442 source_1e05080021
		none weight_differs physical_differs
	done
	sampled zen5 huge_pages:always
	some raw_huge_page
	sampled zen5 huge_pages:never
	none raw_huge_page
}

@test "ldlat keeps only slower loads, and sets L3MissOnly on Zen 5 alone" {
	sampled zen5 ldlat
	in_range "$(value raw_least_latency)" 301 340
	[[ $(printf %x "$(value raw_ctl)") == 88000000000f003f ]]
	sampled zen6 ldlat
	in_range "$(value raw_least_latency)" 301 340
	[[ $(printf %x "$(value raw_ctl)") == 88000000000e003f ]]
}

@test "ldlat keeps about as many loads when the samples have no memory fields" {
	sampled zen5 ldlat
	with_raw=$(value samples)
	sampled zen5 bare_ldlat $((with_raw / 2)) $((with_raw * 2))
}

@test "fetchlat, strmst and l3missonly keep only their own samples" {
	sampled zen6 fetchlat
	in_range "$(value raw_least_latency)" 300 340
	sampled zen6 strmst
	all raw_streaming
	sampled zen4 l3_miss_only
	in_range "$(value raw_from_dram)" $(($(value samples) * 2 / 3)) "$(value samples)"
	sampled zen4 fetch_l3_miss_only
	all raw_l3_miss
}

@test "nine op registers fit a sample, and CTL2's filters work without its disable bit" {
	sampled_200_times odd_caps op_period
	[[ $(value raw_size) == 76 ]]
	sampled odd_caps strmst
	all raw_streaming
}

@test "exclude_user leaves kernel samples only" {
	for zen in zen6 zen5 zen4; do
		for scenario in kernel_only fetch_kernel_only; do
			sampled $zen $scenario
			all kernel
		done
	done
}

# Unthrottled, the load would give 20000 samples. perf lifts a throttle at each context switch too,
# and how many of those there are varies.
@test "a throttled event stops and comes back, also if all its samples are dropped" {
	for zen in zen4 zen5 zen6; do
		sampled $zen throttled 2000 14000
		in_range "$(value throttles)" 5 60
	done
	result zen4 dropped
	some throttles
	in_range "$(value nmis)" 2000 14000
}

# The kernel's own samples do take NMIs, and at this period each can lead to the next.
@test "Zen 6 drops excluded samples without an NMI" {
	result zen6 dropped
	none user
	in_range $(($(value nmis) - $(value samples))) 0 10
}

# An NMI that nobody claimed would have failed the boot.
@test "late NMIs across stop and start are claimed, and sampling goes on" {
	for zen in zen4 zen5 zen6; do
		sampled_200_times $zen late_nmis
	done
}

@test "an event goes on after a resume, and idle units get their disable bit back" {
	for zen in zen4 zen5 zen6; do
		sampled_200_times $zen resume
	done
	[[ $(value fetch_ctl2) == 0000000000000001 ]]
}

@test "a CPU that comes back online samples" {
	result zen6 hotplug
	in_range "$(value samples)" 200 600
	[[ $(value op_ctl2) == 0000000000000001 ]]
}

@test "sampling on all CPUs survives hotplug and churn" {
	result zen6 stress
	some samples rounds
}

@test "an ordinary user's filter self-test is a skip" {
	result zen4 a3_as_user
	says 'software filtering.*Skip'
}
