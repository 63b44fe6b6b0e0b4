# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Probes for the uncore driver.

TRUE_FOR_STOCK+=(takes_our_uncore)

# Node ID keys, and the whole of the UMC counter total.
has_whole_uncore() {
	tree_has "$AMD/uncore.c" topology_amd_node_id &&
		tree_has arch/x86/include/asm/perf_event.h 'num_umc_pmc\s*:\s*8'
}

takes_our_uncore() {
	! has_whole_uncore || because "the tree keeps its own uncore driver"
}

bypassed_uncore() {
	tree_text "$AMD/uncore.c"
}
