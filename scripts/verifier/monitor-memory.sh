# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Checks of the monitor's figures of the L3 cache, the fabric and the memory controllers.

. "$ROOT/scripts/verifier/figures.sh"
. "$ROOT/scripts/verifier/machine.sh"
. "$ROOT/scripts/verifier/report.sh"
. "$ROOT/scripts/verifier/verdicts.sh"

define_monitor_check A12 'L3 latency'
define_monitor_check A13 'fabric against UMCs'
define_monitor_check A14 'local, remote, links'
define_monitor_check A15 'each UMC'

# The chase also passes the core's own caches, and other programs' misses go into the mean. The
# wrong unit would be off by the clock in GHz.
LEAST_LATENCY_PERCENT=60
MOST_LATENCY_PERCENT=150

declare -A FIRST_LINK=([4]=0xb5f [5]=0xd5f)

# fabric_events FIRST PORTS UMASK
fabric_events() {
	local port
	for ((port = 0; port < $2; port++)); do printf 'amd_df/event=%#x,umask=%s/,' $(($1 + 0x40 * port)) "$3"; done
}

# The reads of every channel, what leaves on each link, and each kind of beat of the first channel.
all_fabric_events() {
	fabric_events 0x1f 16 0xffe
	fabric_events "${FIRST_LINK[$generation]:-0}" 8 0xf3e
	printf 'amd_df/event=0x1f,umask=%s/,' 0x7fe 0x7ff 0xbfe 0xbff
}

# The monitor numbers the CCXs in the order of their first CPUs.
ccx_of() {
	cat "$CPUS"/cpu[0-9]*/cache/index3/shared_cpu_list | sort -un |
		awk -v own="$(<"$CPUS/cpu$1/cache/index3/shared_cpu_list")" '$0 == own { print NR - 1 }'
}

# misses_as_mb_per_s FILE ROW
misses_as_mb_per_s() {
	awk -v accesses="$(cell "$@" l3_accesses_m_per_s 6400)" -v percent="$(cell "$@" l3_miss_percent)" \
		'BEGIN { printf "%.0f\n", accesses * percent / 1e4 }'
}

compare_latency() {
	local row chase_ns reads theirs latency=l3_latency_ns
	row="ccx $(ccx_of "${cpus[0]}")"
	watch_others
	watch "$workload" latency "$load_ms" "${cpus[0]}" "${nodes[0]}"
	chase_ns=$(did miss_ns) reads=$(millions_per_s "$(did read_bytes)") theirs=$(misses_as_mb_per_s others.csv "$row")
	((2 * $(did hit_ns) < chase_ns)) || not_possible "a step of the chase takes $chase_ns ns, and $(did hit_ns) in the cache"
	if ((generation >= 4)); then
		read_figure "$row" l3_latency_ns
	else
		read_figure "$row" busy_mhz
		read_figure "$row" l3_latency_clocks "$(awk -v mhz="$value" 'BEGIN { print (mhz > 0 ? 1000 / mhz : 0) }')"
		latency='l3_latency_clocks in ns'
	fi
	expect_value "$latency" "$value" $((chase_ns * LEAST_LATENCY_PERCENT / 100)) $((chase_ns * MOST_LATENCY_PERCENT / 100))
	summary="$latency $value, and a step of the chase $chase_ns ns"
	((${#complaints[@]} == 0 || 2 * theirs < reads)) || machine_busy "other programs make most misses of $row, with $summary"

	# There is no upper bound, since a flush may count as a miss too.
	((100 * $(misses_as_mb_per_s figures.csv "$row") >= LEAST_PERCENT * reads)) ||
		complaints+=("l3_accesses_m_per_s and l3_miss_percent of $row give fewer misses than the chase has")
}

check_A12() {
	local events sampled=umask=0x3f,enallcores=1,enallslices=1,sliceid=3,threadmask=3
	require_monitor 1 amd_l3
	events=$(printf 'amd_l3/%s/,' event=0x04,umask=0x01 event=0xa{c,d},$sampled)
	((generation >= 4)) || events=$(printf 'amd_l3/%s/,' event=0x04,umask=0x01 event=0x90 event=0x9a,umask=0x{3f,ff})
	judge compare_latency 'l3_.*|busy_mhz' "$events" --show ccx
}

# watch_traffic NODE: from the first CPU. Sets $reads and $writes, in MB/s.
watch_traffic() {
	watch "$workload" traffic "$load_ms" "${cpus[0]}" "$1"
	reads=$(millions_per_s "$(did read_bytes)") writes=$(millions_per_s "$(did written_bytes)")
}

compare_fabric() {
	local reads writes way near umcs
	watch_others
	watch_traffic "${nodes[0]}"
	expect_traffic machine read_mb_per_s "$reads"
	expect_traffic machine write_mb_per_s "$writes"
	summary="the load reads $reads and writes $writes MB/s"
	for way in read write; do
		read_figure machine ${way}_mb_per_s
		umcs=$value
		read_figure machine local_dram_${way}_mb_per_s
		near=$value
		read_untouched_figure machine remote_dram_${way}_mb_per_s
		((umcs < 0 || near < 0)) || expect_near "local_dram_${way}_mb_per_s with remote_dram_${way}_mb_per_s" $((near + value)) "$umcs"
		summary+="; ${way}s are $((near + value)) in the fabric and $umcs in the UMCs"
	done
}

check_A13() {
	require_monitor 4 amd_df amd_umc_0
	judge compare_fabric '(.*_dram_)?(read|write)_mb_per_s' "$(all_fabric_events)" --show fabric,socket
}

# expect_side SOCKET local|remote OTHER_SIDE. A socket counts what its own memory serves.
expect_side() {
	expect_traffic "socket $1" "$2_dram_read_mb_per_s" "$reads"
	expect_traffic "socket $1" "$2_dram_write_mb_per_s" "$writes"
	expect_no_traffic "socket $1" "$3_dram_read_mb_per_s" "$reads"
	expect_no_traffic "socket $1" "$3_dram_write_mb_per_s" "$reads"
}

compare_sockets() {
	local reads writes own=${sockets[0]} far=${sockets[-1]}
	watch_others
	watch_traffic "${nodes[0]}"
	expect_side "$own" local remote
	expect_no_traffic "socket $own" xgmi_out_mb_per_s "$reads"

	watch_traffic "${nodes[-1]}"
	expect_side "$far" remote local
	expect_traffic "socket $far" xgmi_out_mb_per_s "$reads"
	summary="of $reads MB/s from the other socket, its links send $value"
	expect_traffic "socket $own" xgmi_out_mb_per_s "$writes"
	((generation < 5)) || expect_traffic "socket $own" xgmi_in_mb_per_s "$reads"
}

check_A14() {
	require_monitor 4 amd_df
	((sockets[0] != sockets[-1])) || not_possible "it takes two sockets, each with NUMA nodes of its own"
	judge compare_sockets '.*_dram_.*|xgmi_.*' "$(all_fabric_events)" --show fabric
}

# watch_each_node LOAD
watch_each_node() {
	local place loads=()
	for place in "${!nodes[@]}"; do
		loads+=(and "node${nodes[place]}" - "$workload" "$1" "$load_ms" "${cpus[place]}" "${nodes[place]}")
	done
	watch "${SIDE_BY_SIDE[@]}" "${loads[@]:1}"
}

# The chase has few lines, and so loads the channels unevenly. Neighbours that still agree within 0.2%
# of their share count the same UMC, unless they are as few as chance makes them. One event needs no turns.
expect_no_twins() {
	local umc window previous=-1 twins=()
	watch_aside '-M umc_mem_read_bandwidth' watch_each_node latency
	window=$((2 * $(millions_per_s "$(did read_bytes)") / $#))
	for umc; do
		read_figure "umc $umc" umc_mem_read_bandwidth 1000
		((value <= 0 || value > previous + window || value < previous - window)) || twins+=("$umc")
		previous=$value
	done
	((${#twins[@]} < 2 || 4 * ${#twins[@]} < $#)) ||
		complaints+=("read_mb_per_s of the UMCs ${twins[*]} is that of the UMC before, also under an uneven load")
}

# A node's memory is spread over its channels. Sockets may have unlike numbers of them, so a UMC may
# have half of its share of the slowest load, or twice that of the fastest.
compare_umcs() {
	local umcs umc reads bytes least most
	watch_others
	watch_each_node traffic
	reads=$(millions_per_s "$(did read_bytes)")
	expect_traffic machine read_mb_per_s "$reads"
	mapfile -t umcs < <(awk -F, '$4 == "umc" && $8 == "read_mb_per_s" { print $5 }' figures.csv)
	summary="${#umcs[@]} UMCs share $value MB/s, and the load reads $reads"
	expect_traffic machine write_mb_per_s $((reads / 2))

	mapfile -t bytes < <(sed -n 's/.*_read_bytes //p' out | sort -n)
	least=$(millions_per_s $((!has_other_nodes * bytes[0] * ${#nodes[@]} / ${#umcs[@]})))
	most=$(millions_per_s $((bytes[-1] * (has_other_nodes ? ${#umcs[@]} : ${#nodes[@]}) / ${#umcs[@]})))
	for umc in "${umcs[@]}"; do
		read_figure "umc $umc" read_mb_per_s
		expect_value "read_mb_per_s of umc $umc" "$value" $((least / 2)) $((2 * (most + $(others "umc $umc" read_mb_per_s))))
	done
	((has_other_nodes)) || expect_no_twins "${umcs[@]}"
}

check_A15() {
	local path events=''
	require_monitor 4 amd_umc_0
	for path in "$PMUS"/amd_umc_*; do events+="${path##*/}/event=0xa,rdwrmask=1/,"; done
	judge compare_umcs '(read|write)_mb_per_s|memclk_mhz|umc_mem_read_bandwidth' "$events" --show umc,socket
}
