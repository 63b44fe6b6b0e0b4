# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Questions about a kernel tree, answered from its code: version numbers and commit subjects
# prove nothing in a vendor tree. `tree_has FILE REGEX` and `tree_text FILE` see the tree as it
# is without this series.

AMD=arch/x86/events/amd

# The probes that hold for stock 6.6.y, for an export without a tree.
# shellcheck disable=SC2034
TRUE_FOR_STOCK=()

has_ref_cycles() {
	tree_has $AMD/core.c '^\s*\[PERF_COUNT_HW_REF_CPU_CYCLES\]\s*=\s*0x100000120'
}

# bypassed_FEATURE prints the code that no longer runs with the feature; see the file "reviewed".

bypassed_event_map() {
	tree_text $AMD/core.c | sed -nE '/^\s*\[PERF_COUNT_HW_\w+\]\s*=/p'
}

# The probes of the file "fixes".

function_text() {
	tree_text "$1" | sed -n "/^[a-z].*[ *]$2(/,/^}/p"
}

spares_dead_cpu() {
	[[ $(function_text $AMD/core.c amd_pmu_cpu_dead) != *amd_pmu_cpu_reset* ]]
}

freezes_if_offered() {
	tree_has $AMD/lbr.c LBR_PMC_FREEZE
}

knows_erratum_1452() {
	tree_has $AMD/lbr.c 'split\.reserved'
}

warns_once_per_bit() {
	! tree_has $AMD/core.c 'WARN_ON\(status > 0\)'
}

checks_throttled_event() {
	tree_has $AMD/core.c 'if \(!?cpuc->events\[idx\]\)'
}

lbr_hides_kernel_source() {
	tree_has $AMD/lbr.c 'kernel_ip\(.*from\)'
}

brs_hides_kernel_source() {
	tree_has $AMD/brs.c 'kernel_ip\(from\)'
}

always_claims_late_nmi() {
	[[ $(function_text $AMD/core.c amd_core_pmu_init) != *PERFCTR_CORE*perf_nmi_window* ]]
}

svm_reload_spares_brs() {
	! function_text $AMD/core.c amd_pmu_reload_virt | grep -E '\samd_pmu_enable_all\(' >/dev/null
}
