# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Probes for the cures. Each holds for a tree that lacks the fault, be it mended or never there.

PERF_CORE=kernel/events/core.c
RAPL=arch/x86/events/rapl.c
HSMP_DRIVER=drivers/platform/x86/amd/hsmp.c

# Whether a release has these faults cannot be told without its tree. The RAPL and HSMP drivers are
# the same in all of 6.6.y.
TRUE_FOR_STOCK+=(rotates_cgroup_time forgets_closed_cgroups migrates_every_group unregisters_without_lock
	promotes_lone_siblings moves_counters_with_events enables_irperf restarts_unavailable_rmids spares_dead_cpu
	warns_once_per_bit migrates_references reaches_turins_root)

rotates_cgroup_time() {
	! function_has $PERF_CORE perf_rotate_context __pmu_ctx_sched_out ||
		function_has $PERF_CORE perf_rotate_context 'update_cgrp_time_from_cpuctx|ctx_time_update'
}

forgets_closed_cgroups() {
	! function_has $PERF_CORE __perf_remove_from_context DETACH_EXIT ||
		function_has $PERF_CORE __perf_remove_from_context 'event_disable\('
}

migrates_references() {
	! function_has $PERF_CORE __perf_pmu_install_event perf_install_in_context ||
		function_has $PERF_CORE __perf_pmu_install_event '\sget_ctx\('
}

migrates_every_group() {
	! function_has $PERF_CORE __perf_pmu_remove perf_event_groups_for_cpu_pmu
}

unregisters_without_lock() {
	! function_has $PERF_CORE perf_pmu_unregister synchronize_srcu ||
		function_has $PERF_CORE perf_pmu_unregister '(mutex_unlock|scoped_guard).*synchronize_srcu'
}

promotes_lone_siblings() {
	! tree_has $PERF_CORE perf_group_detach || tree_has $PERF_CORE perf_promote_sibling_to_leader
}

moves_counters_with_events() {
	! tree_has arch/x86/events/core.c perf_clear_dirty_counters || function_has arch/x86/events/core.c x86_pmu_del 'assign\['
}

enables_irperf() {
	! function_has arch/x86/kernel/cpu/amd.c init_amd 'FEATURE_IRPERF\) &&\s*\(boot_cpu_has\(X86_FEATURE_ZEN1\) &&'
}

reads_energy_in_time() {
	! tree_has $RAPL 'rapl_timer_ms = \(1000 / \(2 \* 100\)\)'
}

counts_energy_by_package() {
	! tree_has $RAPL topology_logical_die_id || tree_has $RAPL 'rapl_pmu_is_pkg_scope|PERF_PMU_SCOPE_PKG'
}

restarts_unavailable_rmids() {
	local file=arch/x86/kernel/cpu/resctrl/monitor.c
	! tree_has $file prev_msr || tree_has $file 'prev_msr = 0'
}

spares_dead_cpu() {
	! function_has "$AMD/core.c" amd_pmu_cpu_dead amd_pmu_cpu_reset
}

warns_once_per_bit() {
	! tree_has "$AMD/core.c" 'WARN_ON\(status > 0\)'
}

# Later trees have split the driver.
knows_turins_mailbox() {
	tree_has $HSMP_DRIVER 10934 || tree_has "${HSMP_DRIVER%.c}/plat.c" 10934
}

reaches_turins_root() {
	tree_has arch/x86/kernel/amd_nb.c 1AH_M00H_ROOT || because "the kernel does not know Turin's PCI devices" || return
	its_hooks_fit "$1"
}
