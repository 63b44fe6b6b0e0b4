# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Probes for the event map.

has_ref_cycles() {
	tree_has "$AMD/core.c" '^\s*\[PERF_COUNT_HW_REF_CPU_CYCLES\]\s*=\s*0x100000120'
}

bypassed_event_map() {
	tree_text "$AMD/core.c" | sed -nE '/^\s*\[PERF_COUNT_HW_\w+\]\s*=/p'
}
