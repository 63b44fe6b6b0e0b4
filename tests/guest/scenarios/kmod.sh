# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Scenarios of zenpmu.ko, and of the memory clocks that it shares with the series.

CLOCKS=/sys/devices/amd_umc_clock

scenario_use_module() { ln -s /host/zenpmu.ko /tmp/driver.ko; }
scenario_load_module() { insmod /host/zenpmu.ko "$@"; }

# features WHEN
features() {
	echo "$1_ref-cycles $(grep -qE ' [1-9][0-9]{5}' <<<"$(counts ref-cycles ibs-workload spin 1000000)" && echo yes || echo no)"
	echo "$1_umcs $([[ -d $PMUS/amd_umc_0 ]] && echo yes || echo no)"
	echo "$1_pmus" "$PMUS"/*
}

scenario_module_life() {
	features before
	insmod /host/zenpmu.ko
	features loaded
	[[ ! -e /sys/module/zenpmu ]] || unload
	features unloaded
	dmesg | grep -o 'zenpmu: .*'
}

# What make kmod-remove and a repeated make kmod-install do first.
# shellcheck disable=SC2317 # unload_module calls them
unload_as_the_scripts_do() (
	say() { echo "$1"; }
	die() { echo "$1" && exit 1; }
	unload_module
)

whether_loaded() { echo "$1 $([[ -e /sys/module/zenpmu ]] && echo loaded || echo gone)"; }

# While an ordinary user opens software events. The override comes when that has ended.
scenario_guarded() {
	insmod /host/zenpmu.ko
	start_agent
	ends rmmod zenpmu 2>/dev/null
	whether_loaded rmmod
	[[ -e /sys/module/zenpmu ]] || insmod /host/zenpmu.ko
	ends unload_as_the_scripts_do
	whether_loaded scripts
	jobs -p | xargs kill
	wait
	perf stat -a -o /dev/null -e amd_umc_0/event=0/ sleep 2 &
	sleep 1
	ALLOW_UNLOAD=1 unload_as_the_scripts_do 2>/dev/null
	wait
	grep -s . /sys/module/zenpmu/parameters/allow_unload | sed 's/^/in_use /'
	ALLOW_UNLOAD=1 unload_as_the_scripts_do
	whether_loaded override
}

scenario_refused_by_perf() {
	insmod /host/refused.ko && dmesg | grep -o 'zenpmu: .*' | tail -n 5
	unload
}

scenario_module_refuses() {
	! insmod /host/zenpmu.ko && dmesg | grep -o 'zenpmu: .*'
}

# In a group, inherited, for a whole CPU, as an ordinary user, sampled, and across an unload.
scenario_forwarded() {
	local load=(ibs-workload spin 10000000)
	counts '{ref-cycles,r100000120}' sh -c "${load[*]}; true"
	perf stat -x, -C 0 -e ref-cycles taskset -c 0 "${load[@]}" 2>&1 >/dev/null | awk -F, '{ print "cpu", $1 }'
	echo 2 >/proc/sys/kernel/perf_event_paranoid
	as_user perf stat -x, -e ref-cycles:u "${load[@]}" 2>&1 >/dev/null | awk -F, '{ print "user", $1 }'
	perf record -B -q -c 1000000 -e ref-cycles "${load[@]}" >/dev/null
	echo "samples $(perf script -F period | wc -l)"
	counts cpu/ref-cycles/ "${load[@]}"
	echo Y >/sys/module/zenpmu/parameters/allow_unload
	counts ref-cycles sh -c "rmmod zenpmu; ${load[*]}" | sed 's/^/unloaded_/'
	insmod /host/zenpmu.ko
}

open_ref_cycles_for_ever() {
	while :; do taskset -c 1 perf stat -o /dev/null -e "$(repeat 50 ref-cycles)" true; done &>/dev/null
}

scenario_racing_module() {
	open_ref_cycles_for_ever &
	scenario_racing_opens "$1"
}

scenario_clock_files() { cd $CLOCKS && grep . node*/* | sed 's,:, ,'; }
scenario_no_clocks() { [[ ! -e $CLOCKS ]]; }

# The control of the first root device's channel 0. Nothing else runs that could want the lock.
clock_control() {
	local root
	root=$(grep -l 0x1480 /sys/bus/pci/devices/*/device | sed -n '1s/device$/config/p')
	printf '\x00\x0d\x05\x00' | dd of="$root" bs=4 seek=24 conv=notrunc 2>/dev/null
	echo "$1 $(dd if="$root" bs=4 skip=25 count=1 2>/dev/null | od -An -tx4 | tr -d ' ')"
}

scenario_active_clock() {
	clock_control before
	reload active_clock=1
	monitor -I 3000 -n 1
	clock_control counting
	reload
	clock_control after
	monitor_once | sed 's/^/off_/'
}

# Two readers of one channel, and the count must never go back.
scenario_clock_carries() {
	local cpu
	reload active_clock=1
	for cpu in 0 1; do
		# shellcheck disable=SC2016 # for the inner shell
		taskset -c $cpu bash -c 'for _ in {1..200}; do read -r count _ <"$0" && echo "$count"; done' \
			$CLOCKS/node0_channel0/active_clocks | awk '$1 < last { back++ } { last = $1 } END { print "readings", NR, "back", back + 0, "carries", int(last / 2^32) }' &
	done
	wait
}

scenario_clock_suspend() {
	reload active_clock=1
	echo deep >/sys/power/mem_sleep
	monitor -I 2000 --share 100 sh -c 'sleep 0.5; echo mem >/sys/power/state; sleep 5' | awk -F, '$5 == 0 && $8 == "active_mhz" { printf "%s ", $11 ? $11 : int($9 + 0.5) }'
	echo
}

# In the place of the guest's own.
scenario_packaged_perf() { rm -r /usr/lib/zenpmu /usr/bin/zenpmu-perf && tar -xf /host/perf.tar -C /; }
scenario_ibs_self_tests() { perf test 'AMD IBS'; }

scenario_decoded_ops() {
	perf record -a -R -e ibs_op// -c 20000 -o /tmp/ops -- ibs-workload spin 10000000
	echo "decoded $(perf report -D -i /tmp/ops | grep -c '^ibs_op_ctl:')"
}
