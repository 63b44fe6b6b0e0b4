#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The monitor's further figures, its scopes and its neighbours, against the rates in tools/zen-model/events.c.

load ../lib/common
load ../lib/guest
load ../lib/monitor

setup_file() {
	boot views "steady_rate monitor_views monitor_process monitor_top_cgroups monitor_undisturbed_cgroup
		monitor_cgroup_v1 monitor_neighbour:default monitor_neighbour:all" CPU=zen5 SOCKETS=2 CCXS=1 CORES=1 THREADS=2
}

@test "top-down, the fabric and power show the model's rates" {
	result views monitor_views
	shows_about ccx 0 frontend_bound_percent 20 '*'
	shows_about ccx 0 backend_bound_percent 62 '*'
	shows_about ccx 0 smt_contention_percent 10 '*'
	shows_about ccx 0 frontend_latency_percent 15 '*'
	shows_about ccx 0 backend_memory_percent '62 * 0.7' '*'
	shows_about socket 1 package_watts 210
	# The fabric's groups take turns. With a server's config, a turn's start and end blur its count by 0.3%.
	first=$(figure socket 0 local_dram_read_mb_per_s) second=$(figure socket 1 local_dram_read_mb_per_s)
	near "${second%.*}" $((${first%.*} * 105 / 100))
	[[ $second == *\* ]]
	never_says ',(ccx,0|socket|link|machine),.*,0,[a-z-]+,[0-9.]+$'
}

# A step of the load is two instructions, of 1.2 ops each.
@test "a process is counted with what it starts, until it ends" {
	result views monitor_process
	in_range "$(value million_ops)" 120 128
}

@test "a cgroup of version 1 is counted with all below it, and nothing else" {
	result views monitor_cgroup_v1
	in_range "$(awk -F, '$5 == "/job" && $8 == "ops_m_per_s" { printf "%d", $9 * $3 }' <<<"$output")" 119 128
	shows cgroup /idle ops_m_per_s 0
	shows cgroup /idle ipc idle
}

@test "the busiest cgroup of version 2 is followed" {
	result views monitor_top_cgroups
	[[ $(awk -F, '$8 == "ops_m_per_s" && $9 > 450 { print $5 }' <<<"$output" | uniq | paste -sd' ') == '/first /second' ]]
	never_says /idle
}

@test "a cgroup that keeps its CPU has its true figures or none, and has them after a switch" {
	result views monitor_undisturbed_cgroup
	seen=$(awk -F, '$8 == "busy_cpus" { print $11 ? $11 : sprintf("%.1f", $9) }' <<<"$output" | uniq | paste -sd' ')
	[[ $seen == 1.0 || $seen == 'unavail 1.0' ]]
	near "$(figure cgroup /alone ops_m_per_s | cut -d. -f1)" 600 3
}

@test "beside a monitor with a long interval, perf and the verifier give full answers" {
	for figures in default all; do
		verdicts views monitor_neighbour:$figures 'A1:PASS A10:PASS A11:PASS'
		never_says 'not counted'
		[[ $(value frontend_bound) == 20 && $(value backend_bound) == 62 && $(value smt_contention) == 10 ]]
		near "$(value cpu/ref-cycles/)" "$(value ref-cycles)"
		shows_about umc 0 read_mb_per_s '400 * 64'
		shows_about umc 0 memclk_mhz 2400 '*'
	done
	says ',cgroup,/perf,'
}
