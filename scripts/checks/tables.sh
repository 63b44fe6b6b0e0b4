# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Acceptance checks of perf's event tables and metrics.

define_check A9 'Zen 6 unit masks'
define_check A10 'events and metrics'

# An event that no other generation's table has.
declare -A OWN_EVENT=([5]=bp_redirects.resync [6]=bp_fe_redir.resync)

require_own_table() {
	require_pmu cpu
	run_perf list --raw-dump pmu
	grep -qwF "${OWN_EVENT[$generation]}" out || unpatched_perf "it has no event table for Zen $generation"
	! grep -qwF "${OWN_EVENT[$((11 - generation))]}" out || unpatched_perf "it uses another generation's event table"
}

# On hardware two of the three may well count nothing, so the masks themselves are compared.
check_A9() {
	local events=fp_nsq_read_stalls.fp_prf,fp_nsq_read_stalls.k_prf,fp_nsq_read_stalls.fp_sq configs i
	require_generation 6
	require_own_table
	chase_command
	count_events "$events,cycles" -vv -- "${chase[@]}"
	configs=$(sed -nE 's/^ +config +(0x[0-9a-f]+13)\b.*/\1/p' err counts | uniq | xargs)
	[[ $configs == '0x213 0x413 0x813' ]] || unpatched_perf "it encodes the three events as $configs"
	for i in 0 1 2; do
		expect_range "stall count $((i + 1))" "${counts[i]}" 0 "${counts[3]}"
	done
	passed "unit masks 0x02, 0x04 and 0x08 count ${counts[*]:0:3}"
}

# metric NAME: its value in the file "counts", rounded.
metric() {
	awk -F, -v name="$1" '$NF ~ "(^| )" name " *$" { printf "%.0f\n", $(NF - 1); exit }' counts | grep . ||
		unpatched_perf "it does not work out the metric $1"
}

check_A10() {
	local name sum=0 shares='' share
	require_generation 5
	require_own_table
	chase_command
	run_perf stat -x, -o counts -M PipelineL1 -- "$workload" spin "$(scaled 2000000000 50000000)"
	for name in frontend_bound bad_speculation backend_bound smt_contention retiring; do
		share=$(metric $name)
		[[ $share ]] || exit 0
		sum=$((sum + share)) shares+="$name $share%, "
	done
	expect_range "the sum of the pipeline shares, in percent," $sum 85 115

	require_umc
	run_perf stat -a -x, -o counts -M umc_mem_bandwidth -- "${chase[@]}"
	share=$(metric umc_mem_bandwidth)
	[[ $share ]] || exit 0
	expect_range "umc_mem_bandwidth in MB/s" "$share" 50 10000000
	passed "${shares}umc_mem_bandwidth $share MB/s"
}
