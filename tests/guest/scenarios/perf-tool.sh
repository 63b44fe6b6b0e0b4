# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Everyday perf commands that the tree's own perf gets wrong or refuses.

QUICK=(-N -B --synth=no --no-bpf-event)

scenario_umc_group() {
	perf stat -a -x, -o /tmp/counts -M memory_controller sleep 2
	awk -F, '$NF ~ /umc_/ { sub(/.* /, "", $NF); printf "%s %.0f\n", $NF, $(NF - 1) }' /tmp/counts
}

# A line for each mention in each interval.
scenario_umc_twice() {
	perf stat -a -x, -I 1000 --interval-count 2 -e umc_mem_clk,umc_mem_clk 2>&1 | awk -F, '{ printf "%.0f\n", $2 / 1e6 }'
}

scenario_mem_user() { perf mem record -U -o /tmp/mem.data true && perf evlist -v -i /tmp/mem.data; }
scenario_mem_user_command() { perf mem record -vv -U -o /tmp/mem.data true 2>&1 | sed -n '/^perf_event_attr/,/^---/p'; }
scenario_umc_glob() { counts 'amd_umc_[01]/event=0,name=clock/' sleep 1; }
scenario_umc_listed() { perf list umc_mem_clk 2>/dev/null | grep -c '^  umc_mem_clk'; }
scenario_topdown() { perf stat --topdown "$@" ibs-workload spin 10000000; }

scenario_ibs_with() {
	perf record "${QUICK[@]}" -o /tmp/perf.data -e ibs_op// "$@" true && perf evlist -v -i /tmp/perf.data
}

# scenario_read_in_samples EVENTS MODIFIER: the samples of each event. The load takes 12 million cycles.
scenario_read_in_samples() {
	perf record "${QUICK[@]}" -o /tmp/perf.data -e "$1:$2" -c 100000 ibs-workload spin 2000000 >/dev/null || return
	perf script -i /tmp/perf.data -F event | awk '{ sub(/[:\/].*/, "", $1); count[$1]++ }
		END { for (event in count) print event, count[event] }'
}

scenario_split_group() { scenario_read_in_samples '{ibs_op//,cycles}' S; }

scenario_mem_attributes() { cd /tmp && perf mem record -N -B true >/dev/null && perf evlist -v; }

# scenario_user_records ARGUMENT...: how many samples an ordinary user gets, and which event.
scenario_user_records() {
	rm -f /tmp/perf.data*
	cd /tmp && as_user perf "$@" "${QUICK[@]}" ibs-workload spin 5000000 >/dev/null || return
	echo "samples $(as_user perf script -F ip | wc -l)"
	as_user perf evlist -v
}

scenario_low_ldlat() { perf mem record --ldlat 50 true; }
scenario_tests_as_user() { as_user perf test 'AMD IBS'; }

# For a full perf. Python is the host's, from /host/python.tar.
scenario_bpf_counters() {
	mount -t bpf none /sys/fs/bpf
	perf stat -x, --bpf-counters -e ref-cycles ibs-workload spin 20000000 2>&1 | awk -F, '$3 ~ /^ref-cycles/ { print "bpf", $1; next } 1'
	perf stat -x, -e ref-cycles ibs-workload spin 20000000 2>&1 | awk -F, '$3 ~ /^ref-cycles/ { print "plain", $1 }'
}

scenario_python_script() {
	tar -xf /host/python.tar -C /
	printf '%s\n' 'events = []' 'def process_event(sample): events.append(sample["ev_name"])' \
		'def trace_end(): print("python", sum("ibs_op" in name for name in events))' >/tmp/count.py
	perf record -q -o /tmp/perf.data -e ibs_op/cnt_ctl=1/ -c 20000 ibs-workload spin 2000000 >/dev/null
	perf script -i /tmp/perf.data -s /tmp/count.py
	echo "plain $(perf script -i /tmp/perf.data -F ip | wc -l)"
}
