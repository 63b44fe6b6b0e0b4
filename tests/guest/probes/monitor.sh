# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Probes of zenpmu stat and top. CPUs 2N and 2N+1 form CCX N. The probes print CSV.

monitor() { zenpmu stat -f csv "$@"; }
monitor_once() { monitor -I 200 -n 1; }

probe_monitor() { monitor_once; }
probe_monitor_as_user() { as_user zenpmu stat -f csv -I 200 -n 1; }

# One busy loop visits each CPU in turn, for one report.
probe_monitor_spin() {
	local cpu
	ibs-workload spin 1000000000000 &
	for ((cpu = 0; cpu < $(nproc); cpu++)); do
		taskset -pc $cpu $! >/dev/null
		monitor -I 30 -n 1 | sed -n "/,ccx,$((cpu / 2)),.*,ops_m_per_s,/s/^/$cpu,/p"
	done
	kill $!
}

# 16 threads, 8 CCXs and 8 UMCs have 128 events.
probe_monitor_few_fds() { ulimit -n 100 && monitor_once; }

# perf's group takes turns with ours on the four counters of one UMC.
probe_monitor_shared() {
	perf stat -o /dev/null -a -e "{$(repeat 4 amd_umc_0/event=0/)}" -- zenpmu stat -f csv -I 200 -n 1
}

probe_monitor_crowded_out() {
	perf stat -o /dev/null -a -e "{$(repeat 4 amd_umc_0/event=0/)}:D" -- zenpmu stat -f csv -I 200 -n 1
}

# CPU 2 hands its L3 to CPU 3, and the last node goes altogether.
probe_monitor_hotplug() {
	export -f cpu_online
	# shellcheck disable=SC2016 # for the inner shell
	monitor -I 1000 bash -c 'for state in 0 1; do
		for cpu in 2 12 13 14 15; do cpu_online $cpu $state; done
		sleep 3
	done'
}

probe_monitor_late_module() {
	rmmod amd_uncore && monitor -I 500 sh -c 'sleep 0.7; insmod /modules/amd-uncore.ko; sleep 1.5'
}

# The second serial port is a real terminal. What top draws on it goes straight to the host.
probe_monitor_top() {
	stty rows 24 cols 80 </dev/ttyS1
	TERM=vt100 timeout --foreground --preserve-status 0.6 zenpmu top <>/dev/ttyS1 >&0
	set -- $?
	echo
	return "$1"
}
