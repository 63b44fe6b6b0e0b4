# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Scenarios of zenpmu stat and top. CPUs 2N and 2N+1 form CCX N. The scenarios print CSV.

monitor() { zenpmu stat -f csv "$@"; }
monitor_once() { monitor -I 200 -n 1; }

scenario_monitor() { monitor_once; }
scenario_monitor_as_user() { as_user zenpmu stat -f csv -I 200 -n 1; }

# One busy loop visits each CPU in turn, for one report.
scenario_monitor_spin() {
	local cpu
	ibs-workload spin 1000000000000 &
	for ((cpu = 0; cpu < $(nproc); cpu++)); do
		taskset -pc $cpu $! >/dev/null
		monitor -I 50 -n 1 | sed -n "/,ccx,$((cpu / 2)),.*,ops_m_per_s,/s/^/$cpu,/p"
	done
	kill $!
}

# 16 threads, 8 CCXs and 8 UMCs have 128 events.
scenario_monitor_few_fds() { ulimit -n 100 && monitor_once; }

# perf's group takes turns with ours on the four counters of one UMC.
scenario_monitor_shared() {
	perf stat -o /dev/null -a -e "{$(repeat 4 amd_umc_0/event=0/)}" -- zenpmu stat -f csv -I 200 -n 1
}

scenario_monitor_crowded_out() {
	perf stat -o /dev/null -a -e "{$(repeat 4 amd_umc_0/event=0/)}:D" -- zenpmu stat -f csv -I 200 -n 1
}

# CPU 2 hands its L3 to CPU 3, and the last node goes altogether.
scenario_monitor_hotplug() {
	export -f cpu_online
	# shellcheck disable=SC2016 # for the inner shell
	monitor -I 1000 bash -c 'for state in 0 1; do
		for cpu in 2 12 13 14 15; do cpu_online $cpu $state; done
		sleep 3
	done'
}

# scenario_monitor_bounce node|suspend: it is over within one interval.
scenario_monitor_bounce() {
	local state cpu
	monitor -I 2000 -n 3 --show umc,fabric,power &
	sleep 2.5
	if [[ $1 == suspend ]]; then echo mem >/sys/power/state; fi
	for state in 0 1; do
		for cpu in 2 3; do [[ $1 != node ]] || cpu_online $cpu $state; done
	done
	wait
}

scenario_monitor_late_module() {
	rmmod amd_uncore && monitor -I 500 sh -c 'sleep 0.7; insmod /modules/amd-uncore.ko; sleep 1.5'
}

# The second serial port is a real terminal. What top draws on it goes straight to the host.
scenario_monitor_top() {
	stty rows 24 cols 80 </dev/ttyS1
	TERM=vt100 timeout --foreground --preserve-status 0.6 zenpmu top --show ccx <>/dev/ttyS1 >&0
	set -- $?
	echo
	return "$1"
}

scenario_monitor_views() {
	taskset -c 0 ibs-workload spin 1000000000000 &
	monitor -I 1000 -n 1 --show topdown,fills,fabric,power
}

# The shell starts its load after the monitor has attached, and ends the run by ending.
scenario_monitor_process() {
	sh -c 'sleep 0.3; ibs-workload spin 50000000 >/dev/null' &
	monitor -I 60000 --share 100 -p $! | awk -F, '$8 == "ops_m_per_s" { printf "million_ops %.0f\n", $9 * $3 }'
}

# load_in CGROUP STEPS
load_in() {
	mkdir -p "/sys/fs/cgroup/$1"
	# shellcheck disable=SC2016 # for the inner shell
	sh -c 'echo $$ >"/sys/fs/cgroup/$0/cgroup.procs"; exec ibs-workload spin "$1"' "$@" >/dev/null
}

# The same load runs inside the cgroup and outside it.
scenario_monitor_cgroup_v1() {
	mount -t cgroup -o perf_event none /sys/fs/cgroup
	mkdir /sys/fs/cgroup/{job,idle}
	export -f load_in
	monitor -G job -G idle bash -c 'ibs-workload spin 50000000 >/dev/null; load_in job/below 50000000'
	rmdir /sys/fs/cgroup/{job/below,job,idle}
	umount /sys/fs/cgroup
}

# Linux gives the cgroups of version 2 their perf state only once the controllers have changed, as
# they do when systemd starts. Here, version 1 gives the controller back.
mount_cgroup2() {
	mount -t cgroup -o perf_event none /sys/fs/cgroup
	umount /sys/fs/cgroup
	sleep 1
	mount -t cgroup2 none /sys/fs/cgroup
}

scenario_monitor_top_cgroups() {
	taskset -pc 0 $BASHPID >/dev/null
	mount_cgroup2
	mkdir /sys/fs/cgroup/idle
	export -f load_in
	monitor -I 100 --top-cgroups 1 bash -c 'load_in first 120000000; rmdir /sys/fs/cgroup/first; load_in second 120000000'
	umount /sys/fs/cgroup
}

# The load has a CPU to itself, on which perf counts already.
scenario_monitor_undisturbed_cgroup() {
	taskset -pc 0 $BASHPID >/dev/null
	mount_cgroup2
	(taskset -pc 1 $BASHPID >/dev/null && load_in alone 400000000) &
	perf stat -o /dev/null -C 1 -e cycles sh -c 'sleep 0.1
		zenpmu stat -f csv -I 100 -n 6 -G alone'
	wait
	umount /sys/fs/cgroup
}

# scenario_monitor_neighbour FIGURES: what others can count while the monitor runs, after its first slice.
scenario_monitor_neighbour() {
	local options=(--show "$1")
	# As the service does, it also follows the cgroup in which perf runs.
	if [[ $1 == all ]]; then
		mount_cgroup2
		mkdir -p /sys/fs/cgroup/perf
		echo $BASHPID >/sys/fs/cgroup/perf/cgroup.procs
		options+=(--top-cgroups 5)
		while :; do sleep 0.05; done &
	fi
	zenpmu stat -f csv -o /tmp/monitor.csv -I 15000 "${options[@]}" &
	sleep 1
	perf stat -x, -M PipelineL1 ibs-workload spin 30000000 2>&1 >/dev/null |
		awk -F, '/not counted/ { print } $NF ~ /^%/ { sub(/.* /, "", $NF); printf "%s %.0f\n", $NF, $(NF - 1) }'
	counts '{ref-cycles,cpu/ref-cycles/}' ibs-workload spin 10000000
	zenpmu-verify A1 A10 A11
	jobs -p | xargs kill
	wait
	cat /tmp/monitor.csv
}

# scenario_monitor_metrics: each metric from the monitor and from mainline's perf, a few at a time.
scenario_monitor_metrics() {
	local name names core=() uncore=() load=(taskset -c 1 ibs-workload spin 60000000)
	for name in $(zenpmu stat --list | cut -d' ' -f1); do
		if zenpmu stat -C 1 -M "$name" true &>/dev/null; then core+=("$name"); else uncore+=("$name"); fi
	done
	for names in $(xargs -n 4 <<<"${core[*]}" | tr ' ' ,); do
		monitor -C 1 -M "$names" "${load[@]}" | awk -F, '$4 == "cpus" { print "ours", $8, $9 }'
		mainline_metrics -C 1 -M "$names" "${load[@]}"
	done
	for names in $(xargs -n 3 <<<"${uncore[*]}" | tr ' ' ,); do
		monitor -M "$names" sleep 2 | awk -F, '$4 == "machine" { print "ours", $8, $9 }'
		mainline_metrics -a -M "$names" sleep 2
	done
}

mainline_metrics() {
	/tmp/mainline/perf stat -x, -o /tmp/counts "$@" >/dev/null
	awk -F, 'NF > 2 && $(NF - 1) != "" { sub(/.* /, "", $NF); print "mainline", $NF, $(NF - 1) }' /tmp/counts
}

# describe_process NAME PID: its capabilities, and how many perf events it has.
describe_process() {
	echo "$1 $(sed -n 's/^CapPrm:\s*//p' "/proc/$2/status") $(for fd in "/proc/$2/fd"/*; do readlink "$fd"; done | grep -c perf_event)"
}

# served_at PARANOID CAPABILITIES
scenario_served_at() {
	ip link set lo up
	echo "$1" >/proc/sys/kernel/perf_event_paranoid
	setpriv --reuid=nobody --regid=65534 --clear-groups --inh-caps="$2" --ambient-caps="$2" zenpmu serve -I 500 --show all --top-cgroups 5 &
	sleep 2
	wget -qO- 127.0.0.1:9967/metrics | grep -E '^zenpmu_counted_samples|reason="denied"'
	describe_process counter $!
	describe_process server "$(grep -lE "^PPid:\s+$!$" /proc/[0-9]*/status | cut -d/ -f3)"
	kill $! && wait $!
}
