# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The probes of patches/fixes.

freezes_if_offered() {
	tree_has "$AMD/lbr.c" LBR_PMC_FREEZE
}

knows_erratum_1452() {
	tree_has "$AMD/lbr.c" 'split\.reserved'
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
	! function_has "$AMD/core.c" amd_core_pmu_init 'PERFCTR_CORE.*perf_nmi_window'
}

svm_reload_spares_brs() {
	! function_has "$AMD/core.c" amd_pmu_reload_virt $'\t\tamd_pmu_enable_all'
}

rechecks_cgroup_switch() {
	! function_has kernel/events/core.c perf_cgroup_switch '== NULL.*WARN_ON_ONCE.*perf_ctx_lock'
}

serialises_software_samples() {
	function_has kernel/events/core.c perf_swevent_event irqsave
}

inherits_group_context() {
	! tree_has kernel/events/core.c 'find_get_pmu_context\(child_event->pmu,'
}
