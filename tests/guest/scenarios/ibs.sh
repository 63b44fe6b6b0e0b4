# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Scenarios of the IBS driver. A sampling scenario prints what ibs-probe tallies.

OPS=config=0x80000
STRMST=4096

# write_msr ADDRESS VALUE, on CPU 0.
write_msr() {
	local byte
	echo on >/sys/module/msr/parameters/allow_writes
	for byte in 0 1 2 3 4 5 6 7; do
		printf '%b' "\\x$(printf %02x $(($2 >> 8 * byte & 255)))"
	done | dd of=/dev/cpu/0/msr bs=8 seek=$(($1)) oflag=seek_bytes iflag=fullblock conv=notrunc 2>/dev/null
}

# with_late_nmi INSTRUCTIONS COMMAND...
with_late_nmi() {
	local status=0
	write_msr 0x7a650000 "$1"
	"${@:2}" || status=$?
	write_msr 0x7a650000 0
	return $status
}

ibs() { /host/ibs-probe "$@"; }

# The kernel would otherwise lower the sample rate as it sees fit, differently in every boot.
scenario_steady_rate() { echo 0 >/proc/sys/kernel/perf_cpu_time_max_percent; }
scenario_adaptive_rate() { echo 25 >/proc/sys/kernel/perf_cpu_time_max_percent; }

scenario_verify() { zenpmu-verify A2 A3 A4 A5 A6 A7 A8; }
scenario_a3_as_user() { as_user perf test 'AMD IBS software'; }

scenario_ibs_files() {
	cd "$PMUS" && grep . ibs_*/{caps,format}/* | sort
}

scenario_errnos() {
	local arguments
	while read -ra arguments; do
		echo "$(ibs open "${arguments[@]:1}") ${arguments[*]:1}"
	done < <(grep '^[A-Z]' /host/ibs-errnos)
}

scenario_op_period() { ibs spin ibs_op $OPS period=20007 sample=raw steps=2000000; }
scenario_op_cycles() { ibs spin ibs_op period=60000 steps=2000000; }
scenario_config_period() { ibs spin ibs_op config=0x180100 steps=20000000 fork=1; }
scenario_fetch_period() { ibs spin ibs_fetch period=20000 sample=raw steps=2000000; }
scenario_long_period() { ibs spin ibs_fetch period=2097136 steps=22000000; }
scenario_just_too_long() { ibs spin ibs_fetch period=1048576 steps=10000000; }
scenario_part_of_a_round() { ibs spin ibs_op $OPS period=100000000 steps=2000000; }
scenario_frequency() { ibs spin ibs_op freq=2000 steps=50000000; }
scenario_precise() { ibs spin cpu type=0 config=0 precise=2 period=60000 sample=raw steps=2000000; }
scenario_memory() { ibs chase ibs_op $OPS period=3008 sample=raw,addr,phys,source,weight steps=600000; }
scenario_ldlat() { ibs chase ibs_op $OPS period=1008 config1=300 sample=raw steps=300000; }
scenario_bare_ldlat() { ibs chase ibs_op $OPS period=1008 config1=300 steps=300000; }
scenario_l3_miss_only() { ibs chase ibs_op config=0x90000 period=3008 sample=raw,source steps=300000; }
scenario_fetchlat() { ibs spin ibs_fetch period=1008 config1=300 sample=raw; }
scenario_fetch_l3_miss_only() { ibs spin ibs_fetch config=0x800000000000000 period=3008 sample=raw; }
scenario_strmst() { ibs nts ibs_op $OPS period=3008 config1=$STRMST sample=raw steps=300000; }
scenario_kernel_only() { ibs brush ibs_op $OPS period=6000 swfilt=1 exclude=user steps=10000; }
scenario_fetch_kernel_only() { ibs brush ibs_fetch period=6000 swfilt=1 exclude=user steps=10000; }

scenario_huge_pages() {
	echo "$1" >/sys/kernel/mm/transparent_hugepage/enabled
	ibs chase ibs_op $OPS period=6000 sample=raw swfilt=1 exclude=kernel mib=8 steps=1000000
}

nmis() { awk '/PMI:/ { print $2 }' /proc/interrupts; }

# The load is all user mode, so the samples are all dropped: by the driver, or by the hardware.
scenario_dropped() {
	local before
	before=$(nmis)
	ibs spin ibs_op $OPS period=1008 swfilt=1 exclude=user steps=10000000
	echo "nmis $(($(nmis) - before))"
}

scenario_throttled() { ibs spin ibs_op $OPS period=1008 steps=10000000; }

scenario_late_nmis() {
	local delay unit
	for delay in 30 300 3000; do
		for unit in ibs_op ibs_fetch; do
			with_late_nmi $delay ibs churn $unit period=3008 steps=60 || return
		done
	done
	ibs spin ibs_op $OPS period=20000 steps=2000000
}

# The suspend stops short of switching off, so what a reset would do to CTL2 is done by hand.
# A task's event would be started anew at the next switch, so this one is the CPU's.
scenario_resume() {
	echo core >/sys/power/pm_test
	echo 0 >/sys/module/suspend/parameters/pm_test_delay
	echo deep >/sys/power/mem_sleep
	write_msr 0xc001103f 0
	ibs spin ibs_op $OPS period=20000 swfilt=1 exclude=kernel steps=2000000 suspend=1 cpu_wide=1
	echo "fetch_ctl2 $(read_msr 0xc001103f)"
}

scenario_hotplug() {
	echo 0 >/sys/devices/system/cpu/cpu1/online
	echo 1 >/sys/devices/system/cpu/cpu1/online
	echo "op_ctl2 $(read_msr 0xc001103e 1)"
	perf record -q -o /tmp/perf.data -N -B --synth=no -C 1 -e ibs_op/cnt_ctl=1/ -c 20000 \
		taskset -c 1 ibs-workload spin 2000000 >/dev/null
	echo "samples $(perf script -i /tmp/perf.data -F ip | wc -l)"
}

# start_on_cpu CPU COMMAND...: the job is born there, so the CPU may go offline before it has run.
start_on_cpu() {
	taskset -pc "$1" $BASHPID >/dev/null
	"${@:2}" &
	taskset -pc "$(</sys/devices/system/cpu/online)" $BASHPID >/dev/null
}

# Everything at once: both units and a core counter on all CPUs, hotplug, and open and close.
# stress[:SLOWDOWN]: a kernel that takes longer over a sample than a period lasts does nothing else.
scenario_stress() {
	local recorder round cpu slowdown=${1:-1}
	rm -f /tmp/perf.data
	perf record -o /tmp/perf.data -N -B --synth=no -a -g -d -R -c $((200000 * slowdown)) -e ibs_op//,ibs_fetch//,cycles &
	recorder=$!
	until [[ -s /tmp/perf.data ]]; do
		sleep 0.05
		kill -0 $recorder || return
	done
	for round in 1 2 3; do
		for cpu in $(seq 1 $(($(nproc) - 1))); do
			start_on_cpu "$cpu" /host/ibs-probe churn ibs_op period=$((8000 * slowdown)) steps=10 sample=raw,chain
			ibs churn ibs_fetch period=$((8000 * slowdown)) steps=5 || return
			echo 0 >"/sys/devices/system/cpu/cpu$cpu/online"
			echo 1 >"/sys/devices/system/cpu/cpu$cpu/online"
			wait $! || return
		done
	done
	kill -TERM $recorder
	wait $recorder
	echo "rounds $round"
	echo "samples $(perf report -i /tmp/perf.data --stats | awk '/SAMPLE/ && !seen++ { print $3 }')"
}
