# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Scenarios of the uncore driver.

DF=amd_df/event=0x81f,umask=0x7fe/
L3=amd_l3/event=0x04,umask=0xff/
# The model's event that wraps a counter in under three seconds.
FAST=event=0xff

cpu_online() { echo "$2" >"/sys/devices/system/cpu/cpu$1/online"; }

# The module that drives the UMCs: the series' own, unless scenario_use_module has named zenpmu.ko.
driver() { readlink /tmp/driver.ko || echo /modules/amd-uncore.ko; }

# On a stock kernel, zenpmu.ko may need to be told.
unload() {
	[[ ! -e /sys/module/zenpmu ]] || echo Y >/sys/module/zenpmu/parameters/allow_unload
	rmmod "$(basename "$(driver)" .ko | tr - _)"
}

reload() { unload && insmod "$(driver)" "$@"; }

# rates EVENTS COMMAND...: "EVENT@CPU COUNT_PER_MICROSECOND" over the whole time of the command.
rates() {
	perf stat -a -A --no-merge -x';' -o /tmp/counts -e "$1,duration_time" -- "${@:2}" >/dev/null || return
	awk -F';' '$4 == "duration_time" && !ns { ns = $2 }
		NF > 4 && $4 != "duration_time" { sub(/CPU/, "", $1); sub(/ .*/, "", $4); name[++n] = $4 "@" $1; count[n] = $2 }
		END { for (i = 1; i <= n; i++) if (count[i] ~ /^[0-9]/) printf "%s %.0f\n", name[i], count[i] * 1000 / ns }' /tmp/counts
}

scenario_a11() { zenpmu-verify A11; }
scenario_a11_by_package() { reload by_package=1 && zenpmu-verify A11; }
scenario_a11_as_user() { as_user zenpmu-verify A11; }
scenario_uncore_log() { dmesg | grep amd_uncore:; }
scenario_owners() { cd "$PMUS" && grep . amd_*/cpumask | sed 's,/cpumask:, ,'; }
scenario_no_pmus() { ls "$PMUS"; }

scenario_a11_unloaded() {
	rmmod amd_uncore
	zenpmu-verify A11
	insmod /modules/amd-uncore.ko
}

scenario_stock_driver() {
	reload zen=0 && dmesg -c >/dev/null && reload zen=0 && dmesg && scenario_owners && reload
}

scenario_rates() {
	local umc events=$DF,amd_df/event=0x95f,umask=0x7fe/,$L3,amd_l3/event=0x04,umask=0x01/
	for umc in "$PMUS"/amd_umc_*; do
		events+=,${umc##*/}/event=0/,${umc##*/}/event=0xa,rdwrmask=1/,${umc##*/}/event=0xa,rdwrmask=2/
	done
	rates "$events" sleep 10
}

scenario_zen1_rates() { rates "amd_df/event=0x807,umask=0x38/,$L3" sleep 10; }

repeat() { printf "$2,%.0s" $(seq "$1") | sed 's/,$//'; }

scenario_full_groups() {
	rates "{$(repeat 16 $DF)},{$(repeat 6 $L3)},{$(repeat 4 amd_umc_0/event=0/)}" sleep 10
}

scenario_last_umc() { rates "{$(repeat 4 "$(find "$PMUS/" -name 'amd_umc_*' | sed 's,.*/,,' | sort -V | tail -n 1)/event=0/")}" sleep 10; }

# Eight events on four counters; perf scales each by its share of the time.
scenario_multiplexed() {
	rates "$(repeat 8 amd_umc_0/event=0/)" sleep 2
	awk -F';' '/amd_umc/ { printf "share %.0f\n", $6 }' /tmp/counts
}

scenario_uncore_errnos() {
	local open='/host/uncore-probe'
	echo "per_task $($open amd_df cpu=-1)"
	echo "other_node $($open amd_umc_0 cpu=$(($(nproc) - 1)))"
	echo "own_node $($open amd_umc_0 cpu=1)"
	echo "exclude $($open amd_l3 exclude=1)"
	echo "sampling $($open amd_l3 period=1000)"
	echo "full_group $($open amd_umc_0 group=4)"
	echo "big_group $($open amd_umc_0 group=5)"
}

# programmed NAME MSR EVENT: the first control register while the event runs.
programmed() {
	export -f read_msr
	echo "$1 $(perf stat -o /dev/null -C 0 -e "$3" -- bash -c "read_msr $2" 2>/dev/null)"
}

scenario_programmed() {
	programmed df 0xc0010240 amd_df/config=0xffffffffffffffff/
	programmed l3_default 0xc0010230 amd_l3/config=0x00f01c0000000004/
	programmed l3_chosen 0xc0010230 amd_l3/config=0x01021c0000000004/
	[[ ! -d $PMUS/amd_umc_1 ]] || programmed umc 0xc0010808 amd_umc_1/config=0xffffffffffffffff/
}

scenario_past_the_top() {
	reload update_interval="$1"
	rates "amd_df/$FAST/,amd_l3/$FAST/,amd_umc_0/$FAST/" sleep 20
	reload
}

scenario_zero_interval() {
	reload update_interval=0
	rates $DF sleep 2
	reload
}

# CPUs 2 and 3 are the second node. The count is compared with the time that it took in all.
scenario_owner_leaves() {
	export -f cpu_online
	reload update_interval=500
	rates "$DF,amd_umc_2/$FAST/" bash -c 'sleep 10; cpu_online 2 0; sleep 10; cpu_online 2 1; sleep 10'
	scenario_owners
	reload
}

scenario_node_returns() {
	export -f cpu_online
	perf stat -o /dev/null -a -e "$DF,amd_umc_2/event=0/" -- bash -c 'cpu_online 2 0; cpu_online 3 0' &>/dev/null
	scenario_owners | sed 's/^/gone_/'
	cpu_online 3 1
	cpu_online 2 1
	scenario_owners
	rates "$DF,amd_umc_2/event=0/" sleep 10
}

# The second node is away for a third of the time. Its CPUs come back in the other order.
scenario_node_pauses() {
	export -f cpu_online
	rates 'amd_umc_2/event=0/,amd_umc_2/event=0xa,rdwrmask=1/' \
		bash -c 'sleep 10; cpu_online 2 0; cpu_online 3 0; sleep 10; cpu_online 3 1; cpu_online 2 1; sleep 10'
	awk -F';' '/amd_umc/ { printf "share %.0f\n", $6 }' /tmp/counts
}

scenario_node_leaves() {
	scenario_node_returns
	reload
}

# Once caches are dropped and RCU has freed what it holds.
kernel_kib() {
	echo 2 >/proc/sys/vm/drop_caches
	sleep 30
	awk '/^(Slab|Percpu|VmallocUsed):/ { sum += $2 } END { print sum }' /proc/meminfo
}

# rounds COMMAND [TIMES]: the first fifth lets the caches fill. A leak shows in both halves of the
# rest, and a cache that takes one more step in only one, so the growth is the smaller half's.
rounds() {
	local round marks=() first second times=${2:-100}
	for round in $(seq "$times"); do
		"$1" || return
		((round % (times * 2 / 5) != times / 5)) || marks+=("$(kernel_kib)")
	done
	first=$((marks[1] - marks[0])) second=$((marks[2] - marks[1]))
	echo "rounds $round"
	echo "growth_kib $((first < second ? first : second))"
}

counts_something() { grep -qx OK <<<"$(/host/uncore-probe amd_umc_2 cpu=3 count=1)"; }

reload_and_count() { reload && counts_something; }

bounce() { cpu_online "$1" 0 && cpu_online "$1" 1; }

bounce_in_turn() { bounce $((2 + round % 2)); }

# Hotplug itself makes the kernel's caches grow.
scenario_hotplug_without_driver() {
	rmmod amd_uncore
	rounds bounce_in_turn
	insmod /modules/amd-uncore.ko
}

bounce_owner() {
	bounce "$(<"$PMUS/amd_umc_2/cpumask")" && counts_something
}

scenario_hotplug_rounds() {
	perf stat -o /dev/null -a -e "$DF,amd_umc_3/event=0/" &
	sleep 2
	rounds bounce_owner "$@"
	kill -TERM $!
	wait
}

scenario_reload_rounds() { rounds reload_and_count "$@"; }

scenario_leaky_reload() { reload leak=1 && reload leak=1 && reload; }

scenario_kmemleak() {
	mount -t debugfs none /sys/kernel/debug
	for _ in 1 2; do
		sleep 10
		echo scan >/sys/kernel/debug/kmemleak || return
	done
	cat /sys/kernel/debug/kmemleak
}
