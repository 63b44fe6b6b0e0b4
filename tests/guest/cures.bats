#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The cures of the kernel's own faults. A control runs where the tree has the fault. The two uses of
# freed memory need KASAN, and are in full/cures.bats.

load ../lib/common
load ../lib/guest
load ../lib/cures
load ../lib/monitor

setup_file() {
	prepare_scenarios
	boot cured "${CURED[*]}" "${TWO_SOCKETS[@]}" NODES=2
}

@test "cgroup events that take turns scale to the true count" { is_right cured cgroup-time; }
@test "control: the stock kernel scales them wrongly" { stock_is_wrong cgroup-time; }

@test "a core count does not jump when another event goes" { is_right cured counter-jump; }
@test "control: on the stock kernel it jumps" { stock_is_wrong counter-jump; }

@test "msr/irperf/ counts instructions" { is_right cured irperf; }
@test "control: on the stock kernel it reads 0" { stock_is_wrong irperf; }

@test "a sibling whose CPU went offline leads itself" { is_right cured lone-sibling; }
@test "with our cure, no new event joins that sibling" { needs_feature lone-sibling && result cured lone-sibling && says '^may_join 0'; }
@test "control: on the stock kernel it points at its old leader" { stock_is_wrong lone-sibling; }

@test "core counters count on while another CPU goes offline" { is_right cured dead-cpu; }
@test "control: on the stock kernel they stop" { stock_is_wrong dead-cpu; }

@test "every group follows its PMU to another CPU, and may be closed there" { is_right cured migrate-groups; }
@test "control: on the stock kernel only the first ones do" {
	if grep -q '^migrate-refs  *missing' <(zenpmu status KERNEL="$TEST_TREE"); then skip "this kernel breaks first, as the next control shows"; fi
	stock_is_wrong migrate-groups
}
@test "control: on the stock kernel, closing events that have moved hangs a CPU" {
	stock_breaks migrate-refs perf_event_ctx_lock APPEND='rcupdate.rcu_cpu_stall_timeout=3 sysctl.kernel.panic_on_rcu_stall=1'
}

@test "the energy of a 210 W socket is whole after 200 seconds without a read" { is_right cured energy-wrap; }
@test "control: the stock kernel loses a wrap" { stock_is_wrong energy-wrap; }

@test "a socket with two nodes has its energy counted once, and may lose a node" { is_right cured energy-nodes; }
@test "control: the stock kernel oopses" { stock_breaks energy-nodes 'RIP: .*rapl_cpu_offline' NODES=2; }

@test "resctrl's byte count goes on after its counter was unavailable" { is_right cured resctrl-bytes; }
@test "control: on the stock kernel it leaps" { stock_is_wrong resctrl-bytes; }

@test "either uncore driver unloads while a user opens software events" {
	is_right cured pmu-unload
	is_right cured pmu-unload:zen=1
}
@test "control: on the stock kernel rmmod hangs" { stock_breaks pmu-unload 'rmmod amd_uncore hangs'; }

# A tree's own cure still warns once, which would fail a shared boot.
@test "an overflow bit without an event is reported once" {
	needs_feature stray-overflow
	boot stray stray-overflow
	is_right stray stray-overflow
}
@test "control: the stock kernel warns in each NMI" {
	stock_breaks stray-overflow 'WARNING:.*amd_pmu_v2_handle_irq'
	in_range "$(grep -ac 'WARNING:.*amd_pmu_v2_handle_irq' "$BUILD/console.log")" 5 100000
}

# hsmp_answers MACHINE
hsmp_answers() {
	boot "$1" hsmp-turin CPU="$1" SOCKETS=2 CCXS=1 THREADS=1 NODE_MIB=256 HSMP=on
	is_right "$1" hsmp-turin 0
	shows socket 0 hsmp_fclk_mhz 2000
	shows socket 0 hsmp_memory_gb_per_s 207
	shows socket 1 hsmp_memory_gb_per_s 257
	shows socket 1 hsmp_peak_gb_per_s 576
}

@test "HSMP gives the clocks and the memory bandwidth of each socket of a Genoa" { hsmp_answers genoa; }
@test "and of a Turin" {
	grep -q 1AH_M00H_ROOT "$TEST_TREE/arch/x86/kernel/amd_nb.c" || skip "Linux $TEST_VERSION does not know Turin's PCI root"
	hsmp_answers turin
}
@test "control: the stock driver gets no answer from a Turin" {
	stock_is_wrong hsmp-turin CPU=turin HSMP=on
	says 'amd_hsmp: HSMP is not supported'
	shows socket 0 hsmp_fclk_mhz no-hsmp
}
