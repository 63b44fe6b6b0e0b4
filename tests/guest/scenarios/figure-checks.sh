# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Runs inside the guest: the verifier's checks of the monitor, on a sound part and on faulty ones.

PICK_FAULT=0x7a650003
declare -A PART_FAULTS=(['latency-unit']=1 ['dram-beats']=2 [sides]=3 ['link-beats']=4 ['umcs-elsewhere']=5 [fills]=6 [instructions]=7
	['energy-unit']=8 ['umcs-twice']=9)

scenario_with_cgroups() { mount_cgroup2; }
scenario_on_second_socket() { taskset -c 1 zenpmu-verify "$@"; }
scenario_cgroups_left() { find /sys/fs/cgroup -mindepth 1 -type d; }

# on_faulty_part FAULT COMMAND...
on_faulty_part() {
	local status=0
	write_msr $PICK_FAULT "${PART_FAULTS[$1]}"
	"${@:2}" || status=$?
	write_msr $PICK_FAULT 0
	return $status
}

scenario_faulty() { on_faulty_part "$1" zenpmu-verify "${@:2}"; }

scenario_faulty_report() {
	on_faulty_part dram-beats zenpmu-verify --kernel-decides --report /tmp/figures A11 A13 || return
	cat /tmp/figures/zenpmu-report.md
}

scenario_interrupted_in_cgroups() {
	zenpmu-verify A17 &
	until grep -qs . /sys/fs/cgroup/zenpmu-verify.*.reader/cgroup.procs; do
		kill -0 $! || return
		sleep 0.02
	done
	kill $!
	wait $!
}
