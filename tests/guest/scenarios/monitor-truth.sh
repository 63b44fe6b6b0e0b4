# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The monitor beside the loads of tests/guest/known-load.c, for tests/monitor/compare-with-truth.

# The service's interval. Its slices of 1 ms have millions of cycles on hardware. This machine is so
# slow that it needs longer ones for the calls around a slice to be a small part of it.
TRUTH_INTERVAL_MS=15000
TRUTH_SHARE=50
TRUTH_CGROUPS=(-G/{,steady,phases,beat,jobs,pod{,/bursty,/app,/app/child}})

# beside_known_load SEED REPORTS MONITOR_OPTIONS [SETTING...]: the monitor is run by $TRUTH_RUNNER.
beside_known_load() {
	local monitor="zenpmu stat -f csv -o /tmp/truth.csv -I $TRUTH_INTERVAL_MS --share $TRUTH_SHARE -n $2 --show all $3" status=0
	monitor -C 0 true | awk -F, '{ got[$8] = $9 }
		END { print "fills-per-instruction", got["estimated_read_mb_per_s"] / 64 / got["ops_m_per_s"] * 1.2 }'
	/host/known-load seed="$1" interval_ms=$TRUTH_INTERVAL_MS csv=/tmp/truth.csv command="${TRUTH_RUNNER:-} $monitor" "${@:4}" || status=$?
	grep -E ',(cgroup|machine),.*,(busy_cpus|cycles_m|ops_m|ipc|(frontend|backend)_bound|backend_memory|estimated_read_mb)' /tmp/truth.csv
	sleep 0.2
	find /sys/fs/cgroup -depth -mindepth 1 -type d -print0 | xargs -0 rmdir
	umount /sys/fs/cgroup
	return $status
}

# Each takes SEED REPORTS.
scenario_truth_service() {
	mount_cgroup2
	beside_known_load "$@" '--top-cgroups 20'
}

scenario_truth_v1() {
	mount -t cgroup -o perf_event none /sys/fs/cgroup
	beside_known_load "$@" "${TRUTH_CGROUPS[*]}"
}

# The other agent samples context switches too, with another clock and larger records.
scenario_truth_agent() {
	mount_cgroup2
	TRUTH_RUNNER="perf record -q -o /dev/null -a -g -c 1 -e cs -- perf stat -o /dev/null -a -e {r76,rc0,rc2,rc3} --" \
		beside_known_load "$@" "${TRUTH_CGROUPS[*]}"
}

scenario_truth_vcpu() {
	mount_cgroup2
	beside_known_load "$@" '--top-cgroups 20' vcpu=1
}

scenario_truth_hotplug() {
	mount_cgroup2
	(sleep 4 && cpu_online 1 0 && sleep 1.7 && cpu_online 1 1 && sleep 4.4 && cpu_online 1 0 && cpu_online 1 1) &
	beside_known_load "$@" "${TRUTH_CGROUPS[*]}"
}

# The monitor is stopped while two cgroups switch often enough to fill a ring.
scenario_monitor_lost_records() {
	local monitor
	mount_cgroup2
	mkdir /sys/fs/cgroup/{first,second}
	zenpmu stat -f csv -o /tmp/lost.csv -I 60000 -G first -G second -G / &
	monitor=$!
	sleep 0.5
	kill -STOP $monitor
	taskset -c 1 /host/driver-load load=cgroups rounds=5000 mark=0 >/dev/null
	kill -CONT $monitor
	sleep 0.1
	kill $monitor
	wait
	cat /tmp/lost.csv
	rmdir /sys/fs/cgroup/{first,second}
	umount /sys/fs/cgroup
}

scenario_monitor_namespace() {
	mount_cgroup2
	mkdir /sys/fs/cgroup/box
	# shellcheck disable=SC2016 # for the inner shell
	sh -c 'echo $$ >/sys/fs/cgroup/box/cgroup.procs; exec /host/in-cgroup-namespace sh -c "$0"' 'umount /sys/fs/cgroup; mount -t cgroup2 none /sys/fs/cgroup
		zenpmu stat -f csv -G / --top-cgroups 3 ibs-workload spin 10000000'
	rmdir /sys/fs/cgroup/box
	umount /sys/fs/cgroup
}
