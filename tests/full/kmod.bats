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

@test "hotplug, reloads and racing opens upset no checker, and leak nothing" {
	! stock_has_umcs || skip "this tree has its own UMC driver"
	prepare_module CONFIG=guest-debug
	boot_stock debug 'load_module rates hotplug_rounds:5 reload_rounds:5 racing_module:5 kmemleak checkers' \
		CONFIG=guest-debug TIMEOUT=3000 NODES=2 CORES=2 ICOUNT_SHIFT=2
	for scenario in hotplug_rounds reload_rounds racing_module; do
		result debug $scenario:5
		[[ $(value rounds) == 5 ]]
	done
	result debug kmemleak
	never_says 'unreferenced object'
	boot_stock clocks 'load_module clock_carries clock_carries checkers' CONFIG=guest-debug CPU=zen2 CORES=2 SMN=0x3,carries=on TIMEOUT=3000
	for machine in debug clocks; do
		result $machine checkers
		says '^lockdep 1$'
		says '^kasan 1'
	done
}
