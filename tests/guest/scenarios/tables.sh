# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Scenarios of the event tables on a running kernel.

scenario_a9_a10() { zenpmu-verify A9 A10; }

scenario_stall_counts() {
	counts fp_nsq_read_stalls.fp_prf:u,fp_nsq_read_stalls.k_prf:u,fp_nsq_read_stalls.fp_sq:u ibs-workload spin 50000000
}

scenario_bandwidth() {
	perf stat -a -x, -o /tmp/counts -M umc_mem_bandwidth sleep 10
	awk -F, '$NF ~ /umc_mem_bandwidth/ { printf "mb_per_s %.0f\n", $(NF - 1) }' /tmp/counts
}

scenario_pfm_events() { /host/pfm-events; }
scenario_listed_ref_cycles() { perf list 2>/dev/null | grep ref-cycles; }

scenario_backend_bound() {
	perf stat -x, -o /tmp/counts -M backend_bound -- ibs-workload spin 50000000
	awk -F, '$NF ~ /backend_bound/ { printf "percent %.0f\n", $(NF - 1) }' /tmp/counts
}
