#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# zenpmu.ko on Debian's binary kernel, and under lockdep, KASAN and kmemleak.

load ../lib/common
load ../lib/guest
load ../lib/kmod

setup() {
	prepare_scenarios
}

@test "Debian's binary 6.1 gains ref-cycles and UMCs, beside its built-in driver" {
	kernel=$("$PROJECT/tests/lib/fetch-debian-kernel")
	KDIR=$kernel/headers "$PROJECT/scripts/kmod"
	FILES+=:$BUILD/zenpmu.ko boot_stock debian 'module_life load_module forwarded a1 a11' IMAGE="$kernel/vmlinuz" CPU=zen4 NODE_MIB=1024
	module_adds debian ref-cycles umcs
	result debian forwarded
	near "$(value ref-cycles)" "$(value r100000120)"
	verdicts debian a1 A1:PASS
	verdicts debian a11 A11:PASS
}

# checked_boot NAME "SCENARIO..." [VARIABLE=VALUE...]
checked_boot() {
	! stock_has_umcs || skip "this tree has its own UMC driver"
	prepare_module CONFIG=guest-debug
	boot_stock "$1" "$2 checkers" CONFIG=guest-debug TIMEOUT=3000 "${@:3}"
	result "$1" checkers
	says '^lockdep 1$'
	says '^kasan 1'
}

# Before 6.6.83, lockdep reports perf's own order of locks in a boot that both opens a software event and
# removes a PMU. So this test unloads nothing, and the next one measures no rates.
@test "under the checkers, the UMCs count through foreign writes, suspend and hotplug" {
	checked_boot counts 'load_module:update_interval=100 rates_across_write:0:0 suspend rates node_returns' \
		CPU=zen5 SOCKETS=2 CCXS=2 NODE_MIB=512
	for scenario in rates_across_write:0:0 suspend; do
		result counts $scenario
		near "$(value amd_umc_0/event=0/@0)" 2400 10
	done
	result counts rates
	near "$(value amd_umc_3/event=0/@2)" 2760 10
	result counts node_returns
	near "$(value amd_umc_2/event=0/@3)" 2640 10
}

@test "hotplug, reloads and racing opens upset no checker, and leak nothing" {
	checked_boot rounds 'load_module hotplug_rounds:5 reload_rounds:5 racing_module:5 kmemleak' NODES=2 CORES=2 ICOUNT_SHIFT=2 \
		APPEND=initcall_blacklist=rapl_pmu_init
	for scenario in hotplug_rounds reload_rounds racing_module; do
		result rounds $scenario:5
		[[ $(value rounds) == 5 ]]
	done
	result rounds kmemleak
	never_says 'unreferenced object'
}

@test "two readers of a memory clock upset no checker" {
	checked_boot clocks 'load_module clock_carries' CPU=zen2 CORES=2 SMN=0x3,carries=on
	result clocks clock_carries
	says '^readings 200 back 0'
}
