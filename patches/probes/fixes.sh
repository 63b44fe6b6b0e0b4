# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The probes of patches/fixes.

function_text() {
	tree_text "$1" | sed -n "/^[a-z].*[ *]$2(/,/^}/p"
}

spares_dead_cpu() {
	[[ $(function_text "$AMD/core.c" amd_pmu_cpu_dead) != *amd_pmu_cpu_reset* ]]
}

freezes_if_offered() {
	tree_has "$AMD/lbr.c" LBR_PMC_FREEZE
}

knows_erratum_1452() {
	tree_has "$AMD/lbr.c" 'split\.reserved'
}

warns_once_per_bit() {
	! tree_has "$AMD/core.c" 'WARN_ON\(status > 0\)'
}

checks_throttled_event() {
	tree_has "$AMD/core.c" 'if \(!?cpuc->events\[idx\]\)'
}

lbr_hides_kernel_source() {
	tree_has "$AMD/lbr.c" 'kernel_ip\(.*from\)'
}

brs_hides_kernel_source() {
	tree_has "$AMD/brs.c" 'kernel_ip\(from\)'
}

always_claims_late_nmi() {
	[[ $(function_text "$AMD/core.c" amd_core_pmu_init) != *PERFCTR_CORE*perf_nmi_window* ]]
}

svm_reload_spares_brs() {
	[[ $(function_text "$AMD/core.c" amd_pmu_reload_virt) != *$'\t\t'amd_pmu_enable_all* ]]
}
