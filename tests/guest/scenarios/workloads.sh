# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Twenty named workloads. The pod batch/scan reads most from memory, and has the least CPU time.

# start_in CGROUP ARGUMENT...: they are those of bursts.c.
start_in() {
	mkdir -p "/sys/fs/cgroup/$1"
	(echo $BASHPID >"/sys/fs/cgroup/$1/cgroup.procs" && exec /host/bursts seed=$((++seed + BASHPID)) "${@:2}") &
}

# start_pod NUMBER NAMESPACE POD ARGUMENT...
start_pod() {
	local id uid=$((10000000 + $1))-77b1-4c3d-9a10-5e6f7a8b9c0d
	printf -v id '%x%063x' "$1" 0
	id=${id::64}
	ln -s "/var/log/pods/$2_$3_$uid/app/0.log" "/var/log/containers/$3_$2_app-$id.log"
	start_in "kubepods.slice/kubepods-pod${uid//-/_}.slice/cri-containerd-$id.scope" "${@:4}"
}

# They run until stop_workloads.
scenario_start_workloads() {
	local n seed=0
	mount_cgroup2
	mkdir -p /var/log/containers
	{
		for n in {1..10}; do start_pod "$n" shop "cart-$n" rounds=$((30000 + 2000 * n)) rest_ms=$((150 + 5 * n)); done
		for n in {1..5}; do
			start_in "machine.slice/machine-qemu\\x2d$n\\x2dweb$n.scope/libvirt/vcpu0" rounds=$((25000 * n)) rest_ms=$((100 * n)) -name "guest=web_$n"
		done
		for n in {1..4}; do start_in "system.slice/unit$n.service" rounds=40000 rest_ms=$((120 + 10 * n)); done
		start_pod 11 batch scan memory=1 rounds=5000 rest_ms=40
	} &>/dev/null
	disown -a
}

scenario_stop_workloads() {
	killall bursts
	sleep 0.2
	find /sys/fs/cgroup -depth -mindepth 1 -type d -print0 | xargs -0 rmdir
	umount /sys/fs/cgroup
}

scenario_workloads_by() {
	monitor -I 3000 -n 1 --share 100 --top-cgroups 30 --sort "$1" | awk -F, '$8 == "busy_cpus" { print $14, $9, $15 }'
}

# A terminal of this type gets each line whole.
scenario_workloads_in_top() {
	stty rows 24 cols 80 </dev/ttyS1
	TERM=vt100 timeout --foreground --preserve-status 3.6 zenpmu top -I 3000 <>/dev/ttyS1 >&0
	echo
}

scenario_workloads_sampled() {
	zenpmu ibs record -o /tmp/perf.data -F 1000 -G 'shop/*' -G web_3 sleep 1 &>/dev/null
	mv /var/log/containers{,.away}
	zenpmu ibs --csv --by workload --top 100 /tmp/perf.data | awk -F, '$5 == "samples" { print $3 }'
	mv /var/log/containers{.away,}
}

# The service's options, in a shorter interval. It prints three pages.
scenario_workloads_served() {
	ip link set lo up || return 0
	zenpmu serve -I 3000 --share 50 --show all --top-cgroups 5 2>/dev/null &
	sleep 0.5
	for _ in 1 2 3; do
		sleep 3
		wget -qO- 127.0.0.1:9967/metrics | grep -E '^zenpmu_(report_timestamp|cgroup_(info|\w+_total))'
	done
}
