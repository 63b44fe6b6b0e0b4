# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Scenarios whose output is compared with mainline's, and scenarios for mainline's perf.

# scenario_sysfs PREFIX: the mode and owner of everything that such PMUs have, then what it holds.
scenario_sysfs() {
	cd "$PMUS" || return
	find "$1"*/ -exec stat -c '%N %A %u:%g' {} + | sort
	grep -r '' "$1"*/ 2>&1 | sort
}

# scenario_random PMU [KEY=VALUE...]: with its NMI held back, an IBS unit stays as it was programmed.
scenario_random() {
	echo 2 >/proc/sys/kernel/perf_event_paranoid
	with_late_nmi $((1 << 60)) ibs random "$@"
}

# scenario_mainline SCENARIO...: runs it with mainline's perf, which looks for shell tests below this directory.
scenario_mainline() {
	cd /tmp/mainline && PATH=$PWD:$PATH "scenario_$1" "${@:2}"
}

scenario_perf_version() { perf version; }
scenario_test_via_core() { perf test -v 'AMD IBS via core pmu'; }
scenario_test_period() { perf test -v 'AMD IBS sample period'; }
scenario_test_swfilt() { perf test -v 'AMD IBS software filtering'; }
scenario_ref_cycles() { counts ref-cycles:u ibs-workload spin 10000000; }

# The last two are names in perf's own tables. It adds up the UMCs.
scenario_uncore_counts() {
	counts "${DF%/},name=df/,l3_lookup_state.all_coherent_accesses_to_l3,umc_mem_clk" sleep 10
}

# samples_in_workload EVENT PERIOD
samples_in_workload() {
	perf record -q -N -B --no-bpf-event -o /tmp/perf.data -e "$1" -c "$2" ibs-workload spin 2000000 >/dev/null &&
		perf script -i /tmp/perf.data -F ip,dso | grep -c ibs-workload
}

scenario_recorded_ops() { samples_in_workload ibs_op/cnt_ctl=1/ 20000; }
scenario_recorded_fetches() { samples_in_workload ibs_fetch/swfilt/u 20000; }
scenario_recorded_cycles() { samples_in_workload cycles:p 60000; }
