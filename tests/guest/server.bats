#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The guest is like a server, and the model like a Zen. full/machines.bats has every named machine.
# bats file_tags=one-release

load ../lib/common
load ../lib/guest

TOP_DOWN='metrics:PipelineL1 metrics:PipelineL2'

setup_file() {
	boot zen4 "surroundings cgroup_count free_running uncore_log $TOP_DOWN" SOCKETS=2 APPEND=amd_uncore.zen=0
	boot zen5 "$TOP_DOWN ibs_signs checks:A2" CPU=zen5 MODEL=ibs-caps=0
	boot unlisted_zen6 "boot_log checks:A1:A2:A9:A11 $TOP_DOWN" CPU=zen6 CPU_MODEL=0xb0
	boot unlisted_zen4 'boot_log checks:A1:A11' CPU_MODEL=0xc0
	boot guest checks CPU=genoa-guest
}

# top_down BOOT BAD_SPECULATION BACKEND RETIRING, in tenths of a percent.
top_down() {
	local name parts
	local -A share=([frontend_bound]=200 [bad_speculation]=$2 [backend_bound]=$3 [retiring]=$4)
	((200 + $2 + $3 + $4 + 100 == 1000))
	result "$1" metrics:PipelineL1
	near "$(value smt_contention)" 100 3
	for name in "${!share[@]}"; do near "$(value "$name")" "${share[$name]}" 4; done
	result "$1" metrics:PipelineL2
	for name in "${!share[@]}"; do
		mapfile -t parts < <(awk -v name="^${name}_" '$1 ~ name { print $2 }' <<<"$output")
		((${#parts[@]} == 2 && parts[0] > 0 && parts[1] > 0))
		near $((parts[0] + parts[1])) "${share[$name]}" 5
	done
}

@test "the NMI watchdog holds a counter, and the kernel's address is random" {
	result zen4 surroundings
	[[ $(value watchdog) == 1 && $(value free_counters) == 5 ]]
	[[ $(value text) == ffffffff* && $(value text) != ffffffff81000000 ]]
}

@test "a cgroup's ref-cycles are its own" {
	result zen4 cgroup_count
	near "$(value ref-cycles:u)" 40000000 3
}

@test "a module takes its arguments from the kernel's command line" {
	result zen4 uncore_log
	says 'amd_df counters'
	never_says zenpmu
}

@test "APERF, MPERF, IRPERF and each package's energy count" {
	result zen4 free_running
	near "$(value msr/aperf/)" 300000000 4
	near "$(value msr/mperf/)" 200000000 4
	near "$(value msr/irperf/)" 100000000 4
	near "$(value joules_CPU0)" 2000
	near "$(value joules_CPU1)" 2100
}

@test "top-down adds up at both levels on Zen 5 and 6" {
	top_down zen5 30 620 50
	top_down unlisted_zen6 30 620 50
}

@test "top-down adds up at both levels on Zen 4" {
	has_feature zen4-fixes || skip "Linux $TEST_VERSION has no Zen 4 table"
	top_down zen4 40 593 67
}

@test "ibs-caps=0 is a CPU without IBS" {
	result zen5 ibs_signs
	[[ -z $output ]]
	verdicts zen5 checks:A2 A2:SKIP
}

@test "driver, tables and verifier take an unlisted model for its family's newest Zen" {
	for zen in 4 6; do
		result unlisted_zen$zen boot_log
		says "zenpmu: uncore driver for Zen $zen"
	done
	result unlisted_zen4 checks:A1:A11
	says '^A11 +PASS'
	# A tree's own event map goes by the tree's list of models.
	stock_has_ref_cycles || says '^A1 +PASS'
	says '^CPU: .*\(Zen 4\)'
	result unlisted_zen6 checks:A1:A2:A9:A11
	says '^CPU: .*\(Zen 6\)'
	says '^A9 +PASS'
	never_says FAIL
}

@test "a Genoa guest counts ref-cycles, and the units that it lacks are skips" {
	result guest checks
	says '^A1 +PASS'
	says '^A16 +PASS'
	says '^2 passed, 0 failed, 16 skipped'
}
