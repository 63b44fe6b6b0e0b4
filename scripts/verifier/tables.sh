# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Acceptance checks of perf's event tables and metrics.

. "$ROOT/scripts/verifier/access.sh"
. "$ROOT/scripts/verifier/ibs.sh"
. "$ROOT/scripts/verifier/machine.sh"
. "$ROOT/scripts/verifier/perf.sh"
. "$ROOT/scripts/verifier/report.sh"
. "$ROOT/scripts/verifier/uncore.sh"
. "$ROOT/scripts/verifier/verdicts.sh"

define_check A9 'Zen 6 unit masks'
define_check A10 'events and metrics'

# An event that no other generation's table has.
declare -A OWN_EVENT=([5]=bp_redirects.resync [6]=bp_fe_redir.resync)

NEWEST_FAMILY_WITH_TABLES=$((0x1a))

require_own_table() {
	(($(cpuinfo 'cpu family') <= NEWEST_FAMILY_WITH_TABLES)) || not_possible "no event table exists for this family yet"
	require_pmu cpu
	run_perf list --raw-dump pmu
	grep -qwF "${OWN_EVENT[$generation]}" out || unpatched_perf "it has no event table for Zen $generation"
	! grep -qwF "${OWN_EVENT[$((11 - generation))]}" out || unpatched_perf "it uses another generation's event table"
}

# On hardware two of the three may well count nothing, so the masks themselves are compared.
check_A9() {
	local event cycles masks=() stalls=() mode=''
	require_generation 6
	require_own_table
	require_right user
	may kernel || mode=:u
	require_counters cpu
	chase_command
	count_events "cycles$mode" -- "${chase[@]}"
	cycles=${counts[0]}
	for event in fp_nsq_read_stalls.{fp_prf,k_prf,fp_sq}; do
		count_events "$event$mode" -vv -- "${chase[@]}"
		masks+=("$(sed -nE 's/^ +config +(0x[0-9a-f]+13)\b.*/\1/p' err counts | uniq | xargs)")
		stalls+=("${counts[0]}")
		expect_range "$event" "${counts[0]}" 0 "$cycles"
	done
	[[ ${masks[*]} == '0x213 0x413 0x813' ]] || unpatched_perf "it encodes the three events as ${masks[*]}"
	passed "unit masks 0x02, 0x04 and 0x08 count ${stalls[*]}"
}

# read_metric NAME: sets $metric to its value in the file "counts", rounded.
read_metric() {
	! grep -q '^<not counted>' counts || skip_if_crowded_out "$LARGEST_GROUP"
	metric=$(awk -F, -v name="$1" '$NF ~ "(^| )" name " *$" { printf "%.0f\n", $(NF - 1); exit }' counts)
	[[ $metric =~ ^-?[0-9]+$ ]] || unpatched_perf "it does not work out the metric $1"
}

# By number, so that a wrong table cannot pass for a hypervisor's filter.
require_pipeline_events() {
	local event
	has_flag hypervisor || return 0
	for event in r100001fa0 r7aa rc1; do
		count_events $event "$workload" spin 1000000
		((counts[0])) || unit_hidden "the pipeline event $event counts nothing; only basic events may be passed on"
	done
}

# Sets $shares. The load is steady, so its events may take turns on the counters that are free.
check_pipeline() {
	local name sum=0 grouping=()
	require_counters cpu 5
	((room == 5)) || grouping=(--metric-no-group)
	require_pipeline_events
	run_perf stat -x, -o counts "${grouping[@]}" -M PipelineL1 -- "$workload" spin "$(scaled 2000000000 100000000)"
	for name in frontend_bound bad_speculation backend_bound smt_contention retiring; do
		read_metric $name
		sum=$((sum + metric)) shares+="$name $metric%, "
	done
	expect_range "the sum of the pipeline shares, in percent," $sum 85 115
}

# count_traffic PERF_ARGUMENT...: sets $traffic, in MB/s, from each UMC's CAS commands of 64 bytes.
count_traffic() {
	run_perf stat -a -x, -o counts -e "$(printf '%s/event=0xa/,' "${live_umcs[@]}")duration_time" "$@"
	read_counts 'the CAS commands'
	read -r traffic elapsed_us < <(awk -F, '$3 ~ /event=0xa/ { commands += $1 } $3 == "duration_time" { ns = $1 }
		END { printf "%.0f %.0f\n", commands * 64000 / ns, ns / 1000 }' counts)
}

# Streaming stores go past the caches, so their bytes are known. What other programs move is
# measured before and after. It may come in bursts, so a high reading gets more tries.
check_bandwidth() {
	local steps traffic elapsed_us others load during lowest highest
	steps=$(scaled 2000000000 30000000)
	for _ in 1 2 3; do
		count_traffic -- sleep 0.3
		others=$traffic
		count_traffic -M umc_mem_bandwidth -- "$workload" nts "$(scaled 256 1)" "$steps"
		read_metric umc_mem_bandwidth
		during=$traffic load=$((steps * 8 / elapsed_us))
		count_traffic -- sleep 0.3
		others=$((traffic > others ? traffic : others))
		lowest=$((load * 3 / 4)) highest=$(((load + others) * 3 / 2))
		((during > highest)) || break
	done
	expect_range "the UMCs' traffic in MB/s, with $load from our load and $others from others," "$during" $lowest $highest
	expect_range "umc_mem_bandwidth in MB/s" "$metric" $((during * 3 / 4)) $((during * 4 / 3))
	bandwidth="umc_mem_bandwidth $metric MB/s, with $load from our load and $others from others"
}

check_A10() {
	local shares='' bandwidth metric
	require_generation 5
	require_own_table
	require_right cpu
	check_pipeline
	require_umc
	require_umc_counters
	check_bandwidth
	passed "$shares$bandwidth"
}
