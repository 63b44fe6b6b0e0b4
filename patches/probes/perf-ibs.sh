# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Probes for IBS in the perf tool.

TRUE_FOR_STOCK+=(perf_tests_ibs_forwarding perf_asks_arch_for_hints perf_records_pmu_caps)

perf_decodes_zen6_ibs() {
	tree_has tools/perf/util/amd-sample-raw.c RmtSocket && tree_has tools/perf/util/amd-sample-raw.c StrmSt
}

bypassed_ibs_decode() {
	tree_text tools/perf/util/amd-sample-raw.c
}

perf_mem_has_amd_ldlat() {
	tree_has tools/perf/arch/x86/util/mem-events.c '"mem-ldst".*ldlat='
}

perf_adds_swfilt() {
	tree_has tools/perf/arch/x86/util/evsel.c format/swfilt
}

perf_hints_at_ldlat() {
	tree_has tools/perf/util/evsel.c ldlat || tree_has tools/perf/arch/x86/util/evsel.c 'ldlat.*2048'
}

perf_mem_passes_user_on() {
	! tree_has tools/perf/builtin-mem.c 'if \(all_user\)'
}

perf_c2c_asks_for_rights() {
	tree_has tools/perf/builtin-c2c.c perf_event_paranoid
}

perf_test_asks_for_rights() {
	tree_has tools/perf/arch/x86/tests/amd-ibs-via-core-pmu.c 'perf_event_paranoid|EACCES'
}

# Mainline's test demands that ibs_op//u fails, so it cannot stay beside perf/ibs-attr.
perf_tests_ibs_swfilt() {
	perf_adds_swfilt && tree_has tools/perf/tests/shell/amd-ibs-swfilt.sh swfilt
}

perf_tests_ibs_period() {
	tree_has tools/perf/arch/x86/tests/arch-tests.c 'AMD IBS sample period'
}

perf_documents_zen6_ibs() {
	tree_has tools/perf/Documentation/perf-amd-ibs.txt fetchlat &&
		tree_has tools/perf/Documentation/perf-amd-ibs.txt strmst
}

# Came with IBS for a single task. A tree without that cannot take the IBS driver, and has no use
# for what depends on it.
perf_tests_ibs_forwarding() {
	tree_has tools/perf/arch/x86/tests/arch-tests.c 'AMD IBS via core pmu' ||
		because "the tree cannot use IBS for a single task"
}

perf_asks_arch_for_hints() {
	tree_has tools/perf/util/evsel.c 'ret = arch_evsel__open_strerror\(evsel,' ||
		because "its perf has no place for hints of one architecture"
}

perf_records_pmu_caps() {
	tree_has tools/perf/util/env.h perf_env__find_pmu_cap || because "its perf does not record what a PMU can do"
}

perf_builds_libraries() {
	tree_has tools/perf/util/Build '^perf-util-y'
}

perf_has_mem_events_per_pmu() {
	tree_has tools/perf/arch/x86/util/pmu.c 'pmu->mem_events = perf_mem_events_amd'
}

perf_index_has_ibs() {
	tree_has tools/perf/Documentation/perf.txt '^linkperf:perf-amd-ibs\[1\], linkperf'
}
