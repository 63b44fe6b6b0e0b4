# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Scenarios of the core PMU, its model and the acceptance script.

scenario_load_msr() { insmod /host/msr.ko; }
scenario_verify_all() { zenpmu-verify; }
scenario_a1() { zenpmu-verify A1; }
scenario_a1_tap() { zenpmu-verify --tap A1; }
scenario_a1_as_user() { as_user zenpmu-verify A1; }
scenario_a1_distribution_perf() { PERF=/host/perf zenpmu-verify A1; }
scenario_a1_no_perf() { PERF=/no/perf zenpmu-verify A1; }

# What a kernel that mapped ref-cycles to the boosted clock would give.
scenario_a1_wrong_event() {
	# shellcheck disable=SC2016
	printf '#!/bin/bash\nexec perf "${@//ref-cycles/cpu-cycles}"\n' >/tmp/lying-perf
	chmod +x /tmp/lying-perf
	PERF=/tmp/lying-perf zenpmu-verify A1
}

# Debian's kernels refuse everything at level 3; the others treat it as 2.
scenario_a1_forbidden() {
	local status=0
	echo 3 >/proc/sys/kernel/perf_event_paranoid
	as_user perf stat -e task-clock:u true &>/dev/null && echo 'level 3 forbids nothing'
	as_user zenpmu-verify A1 || status=$?
	echo 2 >/proc/sys/kernel/perf_event_paranoid
	return $status
}

traces() {
	local process
	find /tmp
	grep . /proc/sys/kernel/perf_*
	for process in /proc/[0-9]*; do
		[[ ! -e $process/exe ]] || echo "$process"
	done
}

# leaves_nothing COMMAND...: with so little time for interrupts that any sampling lowers the rate.
leaves_nothing() {
	local status=0
	# With so low a limit, an NMI of the watchdog could lower the rate before the verifier has read it.
	echo 0 >/proc/sys/kernel/nmi_watchdog
	echo 100000 >/proc/sys/kernel/perf_event_max_sample_rate
	echo 1 >/proc/sys/kernel/perf_cpu_time_max_percent
	traces >/before
	"$@" || status=$?
	traces >/after
	echo 25 >/proc/sys/kernel/perf_cpu_time_max_percent
	echo 1 >/proc/sys/kernel/nmi_watchdog
	diff /before /after && echo 'nothing is left'
	return $status
}

scenario_report() {
	PATH=$PATH:/host leaves_nothing zenpmu-verify --report /report A4 A11 \
		--workload 'ibs-workload spin 20000000; grep -m1 -w _stext /proc/kallsyms'
}

scenario_report_json() { cat /report/zenpmu-report.json; }
scenario_report_markdown() { cat /report/zenpmu-report.md; }

# While perf report has its copy of the vDSO, which ignores TMPDIR.
interrupt_perf_report() {
	local silent
	exec {silent}<> <(:)
	PATH=$PATH:/host zenpmu-verify --report /tmp/report A4 &
	until compgen -G '/tmp/perf-vdso.so-*' >/dev/null || ! kill -0 $! 2>/dev/null; do read -rt 0.004 -u "$silent"; done
	kill $! && wait $!
}

scenario_interrupted() { leaves_nothing interrupt_perf_report; }

scenario_event_files() {
	cd "$PMUS/cpu/events" && grep . ./* | sed 's,^\./,,; s/:/ /'
}

scenario_boot_log() { dmesg | grep -E 'zenpmu:|Performance Events'; }

scenario_known_load() {
	counts instructions:u,cycles:u,ref-cycles:u,stalled-cycles-frontend:u,r120:u ibs-workload spin 10000000
	counts cache-references:u,cache-misses:u,branches:u,branch-misses:u,stalled-cycles-backend:u ibs-workload spin 10000000
}

scenario_sampling() {
	perf record -q -e ref-cycles:u \
		-c 400000 -o /tmp/perf.data ibs-workload spin 20000000 >/dev/null
	perf script -i /tmp/perf.data -F ip,dso | awk '/ibs-workload/ { ours++ } END { print "samples", NR; print "in_workload", ours }'
}

scenario_global_control() { read_msr 0xc0000301; }

scenario_topology() {
	local cpu
	for cpu in /sys/devices/system/cpu/cpu[0-9]*; do
		echo "${cpu##*/} socket $(<"$cpu/topology/physical_package_id")" \
			"$(basename "$cpu"/node*) l3 $(<"$cpu/cache/index3/shared_cpu_list")" \
			"threads $(<"$cpu/topology/thread_siblings_list")"
	done
}

scenario_last_cpu() {
	counts ref-cycles:u taskset -c $(($(nproc) - 1)) ibs-workload spin 10000000
}

# lockdep turns itself off after its first report.
scenario_checkers() {
	echo "lockdep $(awk '/debug_locks/ { print $2 }' /proc/lockdep_stats)"
	echo "kasan $(zcat /proc/config.gz | grep -c ^CONFIG_KASAN=y)"
}
