# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Probes for how the perf tool opens events, and names, lists and adds up PMUs and metrics.

TRUE_FOR_STOCK+=(perf_merges_by_name perf_topdown_uses_metrics perf_folds_uncore_pmus perf_matches_pmus_twice)

# Either the kernel takes such an event, or perf knows that it may not.
reads_inherited_samples() {
	tree_has kernel/events/core.c has_inherit_and_sample_read || tree_has tools/perf/util/evsel.c inherit_sample_read
}

perf_merges_by_mention() {
	tree_has tools/perf/util/stat.c first_wildcard_match
}

perf_merges_by_name() {
	tree_has tools/perf/util/stat.c '^static bool evsel__is_alias' || because "its perf merges counts in another way"
}

perf_topdown_knows_amd() {
	tree_has tools/perf/builtin-stat.c PipelineL1
}

perf_topdown_uses_metrics() {
	tree_has tools/perf/builtin-stat.c metricgroups__topdown_max_level ||
		because "its perf does not take --topdown from metrics" || return
	! tree_has tools/perf/builtin-stat.c metricgroup__has_metric_or_groups ||
		because "its perf looks metrics up in another way; 'perf stat -M PipelineL1' gives the same figures"
}

perf_folds_any_pmu() {
	tree_has tools/perf/util/pmus.c '^size_t pmu_name_len_no_suffix|amd_umc'
}

perf_folds_uncore_pmus() {
	tree_has tools/perf/util/pmus.c '^int pmu_name_len_no_suffix.*unsigned long .num' ||
		because "its perf lists no PMUs as one"
}

perf_globs_pmus() {
	tree_has tools/perf/util/pmu.c 'strisglob\((tok|wildcard_to_match)\)'
}

perf_matches_pmus_twice() {
	tree_has tools/perf/util/pmu.c 'if \(fnmatch\(pattern, name, 0\)\)' || because "its perf matches names in another way"
}
