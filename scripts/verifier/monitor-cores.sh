# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Checks of the monitor's figures of a CPU, of containers and of power.

. "$ROOT/scripts/verifier/figures.sh"
. "$ROOT/scripts/verifier/machine.sh"
. "$ROOT/scripts/verifier/report.sh"
. "$ROOT/scripts/verifier/verdicts.sh"

define_monitor_check A16 'fills'
define_monitor_check A17 'two containers'
define_monitor_check A18 'power'

# The others are fills from caches, and those of other programs.
LEAST_DRAM_PERCENT=50
FILL_EVENTS=cpu/event=0x44,umask=0x08/,cpu/event=0x44,umask=0x40/,cpu/event=0x44,umask=0xff/,cpu/event=0x165,umask=0x48/,
CGROUP_PREFIX=zenpmu-verify.${SCRATCH##*.}

# compare_fills_from NODE local|remote. The chase has one line in each page, so the L2 prefetches none.
compare_fills_from() {
	local row="cpu ${cpus[0]}" reads
	watch "$workload" latency "$load_ms" "${cpus[0]}" "$1"
	reads=$(millions_per_s "$(did read_bytes)")
	expect_traffic "$row" estimated_read_mb_per_s "$reads"
	summary+="${summary:+; }$value MB/s estimated of $reads $2"
	MOST_PERCENT=150 expect_traffic "$row" fills_m_per_s "$reads" 64
	# The nodes of a guest need not be the hardware's, and a single node may hide several.
	[[ -d $PMUS/amd_df ]] && ((${#nodes[@]} > 1)) || return 0
	read_figure "$row" "fills_$2_dram_percent"
	expect_value "fills_$2_dram_percent with $2 memory" "$value" $LEAST_DRAM_PERCENT 100
}

compare_fills() {
	summary=''
	watch_others
	compare_fills_from "${nodes[0]}" local
	((sockets[0] == sockets[-1])) || compare_fills_from "${nodes[-1]}" remote
}

check_A16() {
	require_monitor 4 cpu
	judge compare_fills 'fills_.*|estimated_.*' $FILL_EVENTS --show fills -C "${cpus[0]}"
}

# As for the monitor, version 1's hierarchy comes first.
cgroup_top() {
	awk '$3 == "cgroup" && $4 ~ /(^|,)perf_event(,|$)/ { v1 = $2 } $3 == "cgroup2" && !v2 { v2 = $2 } END { print v1 ? v1 : v2 }' /proc/self/mounts
}

# At exit, when their processes have ended.
remove_cgroups() {
	local path
	for path in "$(cgroup_top)/$CGROUP_PREFIX".*; do rmdir "$path" || true; done
}

# Both loads have the same CPU, so only the switches between them tell whose a count is.
compare_containers() {
	local name reads cycles reader="cgroup /$CGROUP_PREFIX.reader" spinner="cgroup /$CGROUP_PREFIX.spinner"
	watch "${SIDE_BY_SIDE[@]}" reader "$top/$CGROUP_PREFIX.reader" "$workload" latency "$load_ms" "${cpus[0]}" "${nodes[0]}" \
		and spinner "$top/$CGROUP_PREFIX.spinner" "$workload" bursts "$load_ms" "${cpus[0]}" "${nodes[0]}"
	summary=''
	for name in reader spinner; do
		read_figure "${!name}" busy_cpus 100
		expect_near "busy_cpus of the $name, in percent," "$value" "$(millions_per_s "$(did ${name}_cpu_us)00")"
		summary+="the $name has $value% of a CPU, "
	done
	read_figure "$spinner" cycles_m_per_s
	cycles=$value
	read_figure "$spinner" ipc "$cycles"
	expect_near "ipc of the spinner, times its cycles_m_per_s," "$value" "$(millions_per_s "$(did instructions)")"
	summary+="with $value million instructions a second"
	((generation >= 4)) || return 0

	reads=$(millions_per_s "$(did read_bytes)")
	read_untouched_figure "$spinner" estimated_read_mb_per_s
	expect_value "estimated_read_mb_per_s of the spinner" "$value" 0 $((reads / 2))
	read_figure "$reader" estimated_read_mb_per_s
	expect_near "estimated_read_mb_per_s of the reader" "$value" "$reads"
	summary+="; $value MB/s estimated of the reader's $reads"
}

check_A17() {
	local top
	require_monitor 1 cpu
	top=$(cgroup_top)
	[[ $top ]] || not_possible "no cgroups are mounted"
	mkdir -p "$top/$CGROUP_PREFIX".{reader,spinner} 2>/dev/null || no_permission "this process may not make cgroups in $top"
	judge compare_containers 'busy_cpus|cycles_.*|ipc|estimated_.*' $FILL_EVENTS -G "/$CGROUP_PREFIX.reader" -G "/$CGROUP_PREFIX.spinner"
}

# compare_power_for MS [LOAD...]
compare_power_for() {
	local socket readers=() all_sockets
	mapfile -t all_sockets < <(sort -un "$CPUS"/cpu[0-9]*/topology/physical_package_id)
	for socket in "${all_sockets[@]}"; do readers+=(and hsmp - "$query" power "$1" "$socket"); done
	watch "${SIDE_BY_SIDE[@]}" "${readers[@]:1}" "${@:2}"
	summary=''
	for socket in "${all_sockets[@]}"; do
		read_figure "socket $socket" package_watts
		expect_near "package_watts of socket $socket" "$value" "$(did "watts_of_socket_$socket")"
		summary+="${summary:+; }socket $socket takes $value W, and $(did "watts_of_socket_$socket") by HSMP"
	done
}

# Energy could pass for power over one length of time, but not over two.
compare_power() {
	compare_power_for $((load_ms / 2))
	compare_power_for "$load_ms" and load - "$workload" traffic "$load_ms" "${cpus[0]}" "${nodes[0]}"
}

check_A18() {
	require_monitor 3 power
	[[ -e /dev/hsmp ]] || not_possible "there is no /dev/hsmp to compare with"
	judge compare_power package_watts power/energy-pkg/, --show power
}
