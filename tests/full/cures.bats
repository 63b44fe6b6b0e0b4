#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The cures under lockdep and KASAN. Any report from them fails the boot.

load ../lib/common
load ../lib/guest
load ../lib/cures

CHECKED=(CONFIG=guest-debug NODE_MIB=512 TIMEOUT=1800)

setup_file() {
	prepare_scenarios
}

# The checkers' own work is counted too, so the figures are less exact.
@test "the cures, and UMC events that wait for their node, upset no checker" {
	scenarios=(cgroup-close lone-sibling:close=1 "${CURED[@]}")
	boot checked "node_pauses ${scenarios[*]} checkers" "${TWO_SOCKETS[@]}" "${CHECKED[@]}"
	result checked checkers
	says '^lockdep 1$'
	says '^kasan 1'
	for scenario in "${scenarios[@]}"; do is_right checked "$scenario" 10; done
	result checked node_pauses
	near "$(sed -n "s,^amd_umc_2/event=0/@[0-9] ,,p" <<<"$output")" 2640 10
}

@test "control: the stock kernel uses a freed cgroup" {
	stock_breaks cgroup-close 'KASAN: (slab-)?use-after-free' "${CHECKED[@]}"
}

@test "control: the stock kernel uses a freed leader" {
	stock_breaks lone-sibling:close=1 'KASAN: (slab-)?use-after-free' "${CHECKED[@]}"
}
