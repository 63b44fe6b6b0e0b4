# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# One scenario for each cure. It prints what it got, and what is right. They need two sockets.

SYSCALL_ENTRY=0xc0000082
SET_OVERFLOW_BITS=0xc0000303
DROP_RMIDS_FOR_MS=0x7a650002

got_and_right() { printf 'got %s\nright %s\n' "$@"; }

second_sockets_cpu() { sed 's/.*[,-]//' "$PMUS/power/cpumask"; }

# in_new_cgroup CASE
in_new_cgroup() {
	[[ -e /sys/fs/cgroup/cgroup.procs ]] || mount_cgroup2
	mkdir /sys/fs/cgroup/"$1"
	/host/kernel-faults "$1" cgroup=/sys/fs/cgroup/"$1"
}

scenario_cgroup-time() { in_new_cgroup cgroup-time; }
scenario_cgroup-close() { in_new_cgroup cgroup-close; }
scenario_counter-jump() { /host/kernel-faults counter-jump; }
scenario_irperf() { /host/kernel-faults irperf; }
scenario_lone-sibling() { /host/kernel-faults lone-sibling "$@"; }
scenario_dead-cpu() { /host/kernel-faults dead-cpu; }
scenario_energy-wrap() { /host/kernel-faults energy-wrap cpu="$(second_sockets_cpu)"; }

# The energy PMU, since our uncore driver gets by without the cure.
scenario_migrate-groups() { /host/kernel-faults migrate-groups pmu=power config=2 pinned=2 cpu="$(second_sockets_cpu)"; }
scenario_migrate-refs() { scenario_migrate-groups && sleep 1; }
scenario_umc_groups_migrate() { /host/kernel-faults migrate-groups pmu=amd_umc_2 cpu="$(<"$PMUS/amd_umc_2/cpumask")"; }

# Both sockets together take 410 W. Then the last node goes offline.
scenario_energy-nodes() {
	local cpu last=$(($(nproc) - 1))
	got_and_right "$(counts power/energy-pkg/ sleep 100 | awk '{ printf "%.0f", $2 / 100 }')" 410
	for cpu in $last $((last - 1)); do cpu_online "$cpu" 0; done
	for cpu in $last $((last - 1)); do cpu_online "$cpu" 1; done
}

# Of 32 seconds at 256 MB/s, the hardware counts the last 30. The kernel reads once a second.
scenario_resctrl-bytes() {
	local file=/sys/fs/resctrl/mon_data/mon_L3_00/mbm_total_bytes before
	mount -t resctrl none /sys/fs/resctrl
	sleep 10
	before=$(<$file)
	write_msr $DROP_RMIDS_FOR_MS 2000
	sleep 32
	got_and_right $((($(<$file) - before) / 1000000)) $((30 * 256))
	umount /sys/fs/resctrl
}

scenario_stray-overflow() {
	write_msr $SET_OVERFLOW_BITS 0x20
	taskset -c 0 perf record -B -q -c 1000000 -e cycles:u ibs-workload spin 5000000 >/dev/null
	got_and_right "$(dmesg | grep -cE 'Overflow of counters|WARNING:.*amd_pmu_v2_handle_irq')" 1
}

start_agent() {
	echo 2 >/proc/sys/kernel/perf_event_paranoid
	setpriv --reuid=nobody --regid=65534 --clear-groups /host/kernel-faults agent &
	taskset -pc 0 $BASHPID >/dev/null
}

# ends COMMAND...: within five seconds. Otherwise a reboot would hang too, so the guest is crashed.
ends() {
	"$@" &
	for _ in {1..50}; do
		sleep 0.1
		[[ -e /proc/$! ]] || break
	done
	if [[ -e /proc/$! ]]; then
		echo "<3>$* hangs" >/dev/kmsg
		write_msr $SYSCALL_ENTRY 0
		taskset -c 0 true
	fi
	wait $!
}

# scenario_pmu-unload [zen=1]: the tree's own driver makes no pause between its PMUs.
scenario_pmu-unload() {
	local round
	reload "${1:-zen=0}"
	start_agent
	for round in {1..12}; do
		ends rmmod amd_uncore || return
		insmod /modules/amd-uncore.ko "${1:-zen=0}"
	done
	got_and_right "$round" 12
}

scenario_hsmp-turin() {
	monitor_once >/tmp/report
	grep hsmp /tmp/report
	dmesg | grep amd_hsmp
	got_and_right "$(awk -F, '$5 == 1 && $8 == "hsmp_fclk_mhz" { print $9 + 0 }' /tmp/report)" 1800
}
