# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Scenarios of what makes the guest like a server, and of the counters that the model gives it.

scenario_surroundings() {
	echo "watchdog $(</proc/sys/kernel/nmi_watchdog)"
	echo "free_counters $(zen-query room cpu 6 | cut -d' ' -f2)"
	echo "text $(awk '$3 == "_text" { print $1; exit }' /proc/kallsyms)"
}

# The same load runs inside the cgroup and outside it.
scenario_cgroup_count() {
	mount -t cgroup -o perf_event none /sys/fs/cgroup
	mkdir /sys/fs/cgroup/service
	perf stat -x, -o /tmp/counts -a -e ref-cycles:u -G service -- bash -c 'ibs-workload spin 10000000
		echo $$ >/sys/fs/cgroup/service/cgroup.procs; exec ibs-workload spin 10000000' >/dev/null
	awk -F, 'NF > 2 { print $3, $1 }' /tmp/counts
}

# Early 6.6 releases do not switch IRPERF on, so that is done here.
scenario_free_running() {
	write_msr 0xc0010015 $((0x$(read_msr 0xc0010015) | 1 << 30))
	counts msr/aperf/,msr/mperf/,msr/irperf/ taskset -c 0 ibs-workload spin 50000000
	perf stat -x, -a -A -e power/energy-pkg/ sleep 10 2>&1 | awk -F, '{ printf "joules_%s %.0f\n", $1, $2 }'
}

# scenario_metrics GROUP: in tenths of a percent.
scenario_metrics() {
	perf stat -x, -o /tmp/counts --all-user -M "$1" ibs-workload spin 100000000 >/dev/null
	awk -F, '$NF ~ /^%/ { sub(/.* /, "", $NF); printf "%s %.0f\n", $NF, 10 * $(NF - 1) }' /tmp/counts
}

scenario_ibs_signs() {
	grep -ow ibs /proc/cpuinfo && ls "$PMUS"
	true
}
