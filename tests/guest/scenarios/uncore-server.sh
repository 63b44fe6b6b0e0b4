# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Scenarios of the uncore driver where others use the machine too.

# The first control register of the L3, the Data Fabric and the first UMC. Its counter comes next.
CONTROLS=(0xc0010230 0xc0010240 0xc0010800)

one_of_each() { echo "$L3,$DF,amd_umc_0/event=0/"; }

# write_counters VALUE|kept [CONTROL], as a tool does that goes through /dev/cpu/N/msr.
write_counters() {
	local msr
	for msr in "${CONTROLS[@]}"; do
		[[ $1 == kept ]] || write_msr $((msr + 1)) "$1"
		[[ -z ${2:-} ]] || write_msr "$msr" "$2"
	done
}

# scenario_rates_across_write VALUE [CONTROL]
scenario_rates_across_write() {
	rates "$(one_of_each)" bash -c "$(declare -p CONTROLS && declare -f write_msr write_counters)
		sleep 10; write_counters $*; sleep 10"
}

# What is counted between the reads around the write is lost, so the driver reads often.
scenario_foreign_write() {
	reload update_interval=100
	scenario_rates_across_write "$@"
	reload
}

# The machine is reset in its sleep, and the model wakes it.
scenario_suspend() {
	echo deep >/sys/power/mem_sleep
	rates "$(one_of_each)" bash -c 'sleep 10; echo mem >/sys/power/state; sleep 10'
	echo "sleeps $(dmesg | grep -c 'Waking up from system sleep state S3')"
}

# A suspend takes every CPU of the second socket offline.
scenario_umcs_across_suspend() {
	echo deep >/sys/power/mem_sleep
	rates 'amd_umc_2/event=0/,amd_umc_2/event=0xa,rdwrmask=1/' bash -c 'sleep 10; echo mem >/sys/power/state; sleep 10'
	awk -F';' '/amd_umc/ { printf "share %.0f\n", $6 }' /tmp/counts
}

scenario_umc_types() { cd "$PMUS" && grep . amd_umc_*/type; }
scenario_late_node() { cpu_online 1 1; }

# An open event keeps the module in, so rmmod may need several tries.
scenario_racing_opens() {
	local round pmu
	for pmu in amd_l3 amd_umc_1; do
		taskset -c 1 /host/uncore-probe $pmu cpu=1 forever=1 &
	done
	taskset -pc 0 $BASHPID >/dev/null
	for round in $(seq "$1"); do
		until unload 2>/dev/null; do sleep 0.003; done
		insmod "$(driver)" || return
		[[ ! -e /sys/devices/system/cpu/cpu2 ]] || bounce $((2 + round % 2)) || return
		sleep 0.05
	done
	jobs -p | xargs kill -TERM
	wait
	echo "rounds $round"
}

# Another agent opens a software event after the first UMC has gone.
scenario_software_open() {
	taskset -c 1 /host/uncore-probe amd_umc_0 software=1 &
	taskset -pc 0 $BASHPID >/dev/null
	sleep 0.1
	unload && wait $! && insmod "$(driver)"
}
