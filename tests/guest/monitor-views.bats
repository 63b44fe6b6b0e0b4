#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The monitor's further figures, its scopes and its neighbours, against the rates in tools/zen-model/events.c.
# bats file_tags=one-release

load ../lib/common
load ../lib/guest
load ../lib/monitor

setup_file() {
	boot views "steady_rate monitor_views monitor_process monitor_top_cgroups monitor_undisturbed_cgroup
		monitor_cgroup_v1 monitor_neighbour:default monitor_neighbour:all monitor_bounce:node monitor_bounce:suspend" CPU=zen5 SOCKETS=2 CCXS=1 CORES=1 THREADS=2
}

@test "top-down, the fabric and power show the model's rates" {
	result views monitor_views
	shows_about ccx 0 frontend_bound_percent 20 '*'
	shows_about ccx 0 backend_bound_percent 62 '*'
	shows_about ccx 0 smt_contention_percent 10 '*'
	shows_about ccx 0 frontend_latency_percent 15 '*'
	shows_about ccx 0 backend_memory_percent '62 * 0.7' '*'
	near "$(figure socket 1 package_watts | cut -d. -f1)" 210
	# Three quarters of the reads of a socket's two UMCs are local. The fabric's groups take turns.
	first=$(figure socket 0 local_dram_read_mb_per_s) second=$(figure socket 1 local_dram_read_mb_per_s)
	near "${first%.*}" $((400 * 64 * 205 * 3 / 400))
	near "${second%.*}" $((400 * 64 * 225 * 3 / 400)) 2
	[[ $second == *\* ]]
	never_says ',(ccx,0|socket|link|machine),.*,0,[a-z-]+,[0-9.]+,,,$'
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

@test "a cgroup that keeps its CPU has its true figures in each report" {
	result views monitor_undisturbed_cgroup
	seen=$(awk -F, '$8 == "busy_cpus" { print $11 ? $11 : sprintf("%.1f", $9) }' <<<"$output" | uniq | paste -sd' ')
	[[ $seen == 1.0 ]]
	near "$(figure cgroup /alone ops_m_per_s | cut -d. -f1)" 600 3
}

@test "beside a monitor with a long interval, perf and the verifier give full answers" {
	for figures in default all; do
		verdicts views monitor_neighbour:$figures 'A1:PASS A10:PASS A11:PASS'
		never_says 'not counted'
		[[ $(value frontend_bound) == 20 && $(value backend_bound) == 62 && $(value smt_contention) == 10 ]]
		near "$(value cpu/ref-cycles/)" "$(value ref-cycles)"
		shows_about umc 0 read_mb_per_s '400 * 64'
		near "$(figure umc 0 memclk_mhz | cut -d. -f1)" 2400 3
	done
	says ',cgroup,/perf,,,ipc,0\.33'
}

@test "no figure leaps or is stuck after a socket has been offline, or after a suspend" {
	for kind in node suspend; do
		result views monitor_bounce:$kind
		never_says 'write error'
		awk -F, '$4 == "machine" && $9 > ($8 == "package_watts" ? 420 : $8 == "write_mb_per_s" ? 56000 : 1e7) { exit 1 }' <<<"$output"
		shows_about machine '' write_mb_per_s '200 * 64 * 4.3'
		shows_about machine '' package_watts 410
		never_says '^1,6\..*,(not-run|unavail|offline),'
	done
}
