#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The uncore driver and check A11. The model's rates per microsecond are in
# tools/zen-model/events.c; the Nth domain of its kind is 5N percent faster than the first.
# bats file_tags=one-release

load ../lib/common
load ../lib/guest
load ../lib/trees
load ../lib/mutants

FOUR_NODES=(SOCKETS=2 NODES=2 CCXS=2 NODE_MIB=256)
# Of the fast event, in the first domain.
FAST=100000000

setup_file() {
	prepare_scenarios
	boot one 'a11 a11_as_user a11_unloaded uncore_log rates full_groups multiplexed programmed
		zero_interval stock_driver' CPU=zen4
	boot four 'a11 owners rates uncore_errnos owner_leaves node_leaves' CPU=zen5 "${FOUR_NODES[@]}"
	boot sparse 'a11 owners rates' CPU=zen6 "${FOUR_NODES[@]}" NODE_IDS=200:9:255:4 UMC_MASK=0x90
	boot zen1 'a11 owners zen1_rates programmed' CPU=zen1 NODES=4 CORES=5 NODE_MIB=256
	boot top 'rates past_the_top:500 past_the_top:60000' MODEL=uncore-start=0xfffffff00000,umc-sleeps=on
	boot full 'a11 uncore_log last_umc' CPU=zen6 UMC_MASK=0xffff MODEL=perfmon-ebx=0x00404106
	boot twelve uncore_log CPU=zen6 UMC_MASK=0xfff MODEL=perfmon-ebx=0x00304106
	boot absurd 'uncore_log full_groups' CPU=zen6 UMC_MASK=0x3 MODEL=perfmon-ebx=0x00fffc06
	boot guest 'a11 uncore_log no_pmus' MODEL=uncore=off,perfmon-ebx=0x00fffc06
	boot rounds 'hotplug_without_driver hotplug_rounds reload_rounds' NODES=2 CORES=2 NODE_MIB=256
	boot stock a11 SERIES=off
	(
		use_mutant_project
		boot mutant a11_by_package "${FOUR_NODES[@]}"
	)
}

# counts_at EVENT@CPU BASE_RATE DOMAIN: for every event of that name.
counts_at() {
	local rate rates
	rates=$(awk -v key="$1" '$1 == key { print $2 }' <<<"$output")
	for rate in ${rates:-none}; do
		near "$rate" $(($2 * (100 + 5 * $3) / 100)) || return
	done
}

# node_counts CPU NODE FIRST_UMC_PMU: the CPU owns the node's units and its own CCX.
node_counts() {
	counts_at "amd_df/event=0x81f,umask=0x7fe/@$1" 4000 "$2"
	counts_at "amd_df/event=0x95f,umask=0x7fe/@$1" 3000 "$2"
	counts_at "amd_l3/event=0x04,umask=0xff/@$1" 5000 "$1"
	counts_at "amd_l3/event=0x04,umask=0x01/@$1" 500 "$1"
	for rank in 0 1; do
		counts_at "amd_umc_$(($3 + rank))/event=0/@$1" 2400 $((2 * $2 + rank))
		counts_at "amd_umc_$(($3 + rank))/event=0xa,rdwrmask=1/@$1" 400 $((2 * $2 + rank))
		counts_at "amd_umc_$(($3 + rank))/event=0xa,rdwrmask=2/@$1" 200 $((2 * $2 + rank))
	done
}

@test "A11 passes on one node, four nodes, sparse Node IDs, a four-node Zen 1 and a full Zen 6" {
	for machine in one four sparse zen1 full; do
		result $machine a11
		says '^A11 +PASS'
	done
}

@test "A11 fails if domains are keyed by package, and on a kernel without UMC PMUs" {
	result mutant a11_by_package
	says '^A11 +FAIL .*owners in the nodes 0 2, of 0 1 2 3'
	result stock a11
	if stock_has_umcs; then says '^A11 +PASS'; else says '^A11 +FAIL .*no amd_umc PMU'; fi
}

@test "A11 tells a module that is not loaded, hidden units and no permission apart" {
	result one a11_unloaded
	says '^A11 +FAIL .*module not loaded'
	result guest a11
	says '^A11 +SKIP .*hidden by the hypervisor'
	result one a11_as_user
	says '^A11 +SKIP .*no permission'
}

@test "each event counts at its own domain's rate" {
	result one rates
	node_counts 0 0 0
	result four rates
	for node in 0 1 2 3; do node_counts $((2 * node)) $node $((2 * node)); done
	counts_at amd_l3/event=0x04,umask=0xff/@7 5000 7
	result zen1 zen1_rates
	for node in 0 1 2 3; do
		counts_at amd_df/event=0x807,umask=0x38/@$((5 * node)) 3500 $node
		counts_at amd_l3/event=0x04,umask=0xff/@$((5 * node)) 5000 $node
	done
}

@test "UMCs are numbered by rising Node ID, and found by rank in a sparse mask" {
	result sparse owners
	[[ $(value amd_df) == 0,2,4,6 && $(value amd_l3) == 0-7 ]]
	result sparse rates
	node_counts 6 3 0
	node_counts 2 1 2
	node_counts 0 0 4
	node_counts 4 2 6
}

@test "every counter works, and more events than counters take turns" {
	result one full_groups
	[[ $(wc -l <<<"$output") == 26 ]]
	counts_at amd_df/event=0x81f,umask=0x7fe/@0 4000 0
	counts_at amd_l3/event=0x04,umask=0xff/@0 5000 0
	counts_at amd_umc_0/event=0/@0 2400 0
	result one multiplexed
	counts_at amd_umc_0/event=0/@0 2400 0
	in_range "$(value share)" 45 55
}

@test "open gives the documented errno" {
	result four uncore_errnos
	diff - <(echo "$output") <<-EOF
		per_task EINVAL
		other_node ENODEV
		own_node OK
		exclude EINVAL
		sampling EOPNOTSUPP
		full_group OK
		big_group EINVAL
	EOF
}

@test "only a unit's own bits reach its register, and an empty L3 selection means all" {
	result one programmed
	[[ $output == $'df 0000003f0f40ffff\nl3_default 0300c00000400004\nl3_chosen 01021c0000400004\numc 00000000800003ff' ]]
	result zen1 programmed
	[[ $output == $'df 0000000f0040ffff\nl3_default ff0f000000400004\nl3_chosen 0102000000400004' ]]
}

@test "counts hold from near the top, and never wrap or saturate thanks to the periodic read" {
	result top rates
	node_counts 0 0 0
	result top past_the_top:500
	for pmu in df l3 umc_0; do counts_at amd_$pmu/event=0xff/@0 $FAST 0; done
	result top past_the_top:60000
	for pmu in df l3 umc_0; do in_range "$(value amd_$pmu/event=0xff/@0)" 0 $((FAST / 5)); done
}

@test "an update_interval of zero does not take the machine down" {
	result one zero_interval
	counts_at amd_df/event=0x81f,umask=0x7fe/@0 4000 0
}

@test "events and their timer follow the owner when it goes offline" {
	result four owner_leaves
	counts_at amd_df/event=0x81f,umask=0x7fe/@2 4000 1
	counts_at amd_umc_2/event=0xff/@2 $FAST 2
	[[ $(value amd_df) == 0,3-4,6 && $(value amd_umc_2) == 3 ]]
}

@test "a whole node can go offline under an event, and counts when it is back" {
	result four node_leaves
	[[ $(value gone_amd_df) == 0,4,6 && -z $(value gone_amd_umc_2) && $(value amd_umc_2) == 3 ]]
	counts_at amd_df/event=0x81f,umask=0x7fe/@3 4000 1
	counts_at amd_umc_2/event=0/@3 2400 2
}

@test "a full Zen 6 node has 16 UMCs of 4 working counters, and its control 12" {
	result full uncore_log
	[[ $(grep -c '4 amd_umc_[0-9]* counters detected' <<<"$output") == 16 ]]
	result full last_umc
	[[ $(wc -l <<<"$output") == 4 ]]
	counts_at amd_umc_15/event=0/@0 2400 15
	result twelve uncore_log
	[[ $(grep -c '4 amd_umc_[0-9]* counters detected' <<<"$output") == 12 ]]
}

# Touching a register that does not exist would have failed the boot.
@test "absurd CPUID values are bounded, and a guest without units loads the module" {
	result absurd uncore_log
	says ' 16 amd_df counters'
	never_says amd_umc_1
	result absurd full_groups
	counts_at amd_df/event=0x81f,umask=0x7fe/@0 4000 0
	result guest uncore_log
	says 'zenpmu: uncore driver'
	result guest no_pmus
	never_says amd_
}

@test "with zen=0 the tree's driver runs instead" {
	result one stock_driver
	never_says zenpmu
	says '^amd_df 0'
}

@test "100 rounds of hotplug, and of reload, leave no warning or leak" {
	result rounds hotplug_without_driver
	anyway=$(value growth_kib)
	result rounds hotplug_rounds
	[[ $(value rounds) == 100 ]]
	(($(value growth_kib) <= (anyway > 0 ? anyway : 0) + 48))
	result rounds reload_rounds
	[[ $(value rounds) == 100 ]]
	(($(value growth_kib) <= 48))
}
