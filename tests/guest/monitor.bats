#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# zenpmu stat and top against the rates in tools/zen-model/events.c, on two sockets, four nodes,
# eight CCXs of two threads and eight UMCs.
# bats file_tags=one-release

load ../lib/common
load ../lib/guest
load ../lib/monitor

setup_file() {
	boot four "monitor doctor doctor_as_user doctor_beside_perf doctor_without_uncore monitor_as_user monitor_spin monitor_few_fds monitor_shared
		monitor_crowded_out monitor_hotplug monitor_late_module monitor_top" \
		CPU=zen5 SOCKETS=2 NODES=2 CCXS=2 THREADS=2 NODE_MIB=256
}

# Domain N counts 5N percent more than the first, and 10N percent more of latency and bus use.
matches_the_model() {
	local n step steep
	for n in {0..7}; do
		step="(1 + 0.05 * $n)" steep="(1 + 0.1 * $n)"
		says "^1,[^,]*,[^,]*,ccx,$n,$((n / 4)),$((n / 2)),"
		says "^1,[^,]*,[^,]*,umc,$n,$((n / 4)),,"
		shows_about ccx "$n" l3_latency_ns "10 * 360 * $steep / (40 * $step)"
		shows_about ccx "$n" l3_accesses_m_per_s "5000 * $step"
		shows_about ccx "$n" l3_miss_percent 10
		shows_about ccx "$n" ipc '1 / 3'
		shows_about ccx "$n" busy_mhz 1500
		shows_about umc "$n" memclk_mhz "2400 * $step"
		shows_about umc "$n" read_mb_per_s "400 * 64 * $step"
		shows_about umc "$n" write_mb_per_s "200 * 64 * $step"
		shows_about umc "$n" bus_percent "100 * 1440 * $steep / 2 / (2400 * $step)"
	done
	shows_about socket 0 read_mb_per_s '400 * 64 * 4.3'
	shows_about socket 1 l3_latency_ns '90 * 6.2 / 5.1'
	shows_about machine '' write_mb_per_s '200 * 64 * 9.4'
}

# keep_report N: of those in $output.
keep_report() {
	output=$(awk -F, -v wanted="$1" 'NR > 1 { report += $2 != time; time = $2 } report == wanted' <<<"$output")
}

@test "every CCX, UMC and socket shows the model's rates" {
	result four monitor
	matches_the_model
	shows socket 1 hsmp_fclk_mhz no-hsmp
}

# The machine runs 500 million instructions a second, of 1.2 ops each. The monitor and the other
# CPUs' interrupts take 1 to 4% of them.
@test "a busy loop on any thread shows as 600 million ops a second in its CCX" {
	result four monitor_spin
	for cpu in {0..15}; do
		in_range "$(awk -F, -v cpu="$cpu" '$1 == cpu { printf "%d", $10 }' <<<"$output")" 540 603
	done
}

@test "the figures hold with fewer descriptors than events" {
	result four monitor_few_fds
	matches_the_model
}

@test "a shared UMC is scaled and marked, and one that is taken says so" {
	result four monitor_shared
	shows_about umc 0 memclk_mhz 2400 '*'
	shows_about umc 1 memclk_mhz 2520
	result four monitor_crowded_out
	shows umc 0 memclk_mhz not-run
	shows_about umc 1 memclk_mhz 2520
}

@test "CPUs and a whole node go offline and come back" {
	result four monitor_hotplug
	keep_report 3
	shows ccx 7 ipc offline
	shows ccx 6 l3_latency_ns offline
	shows umc 7 memclk_mhz offline
	shows_about ccx 1 l3_accesses_m_per_s 5250
	shows_about ccx 1 ipc '1 / 3'
	result four monitor_hotplug
	keep_report 6
	matches_the_model
}

@test "an ordinary user is told about permission, and a missing module is picked up once loaded" {
	result four monitor_as_user
	((status == 1))
	[[ $output == "zenpmu: nothing can be counted (no permission: "*"); run 'zenpmu doctor'" && $output != *$'\n'* ]]
	result four monitor_late_module
	keep_report 2
	shows umc 7 memclk_mhz module
	shows ccx 0 l3_latency_ns module
	shows_about ccx 0 busy_mhz 1500
	result four monitor_late_module
	keep_report 4
	matches_the_model
}

@test "top draws the model's rates on the guest's terminal, and ends on SIGTERM" {
	result four monitor_top
	((status == 0))
	says ' 113\.3 +67[45][0-9]\.[0-9] '
}

@test "doctor describes the machine, and says what root gets with the series" {
	result four doctor
	doctor_says {own_programs,ref_cycles,named_events,monitor,uncore,memory_controllers,power,ibs}=works \
		has_series=true faults= sockets=2 numa_nodes=4 smt=on memory_channels=8 nmi_watchdog=true programs=
	if has_feature ibs; then doctor_says ibs_filters=works; fi
	# Each channel's clock is 5 percent above the last one's.
	peak=$(value peak_gb_per_s)
	near "${peak%.*}" $((2400 * 16 * 940 / 100000))
}

@test "doctor names the permission, the module and the other program, within one screen" {
	result four doctor_as_user
	doctor_says {own_programs,ref_cycles}=works {monitor,uncore,memory_controllers,power}=permission memory_channels=8 is_complete=false
	result four doctor_without_uncore
	doctor_says {uncore,memory_controllers}=load-module monitor=works
	result four doctor_beside_perf
	says '^In use by the NMI watchdog, perf \([0-9]+\)$'
	never_says '.{81}'
	in_range "$(wc -l <<<"$output")" 15 23
}
