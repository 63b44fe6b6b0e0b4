// SPDX-License-Identifier: GPL-2.0-only
#include "standouts.h"

#define LEAST_HOG_MB_PER_S 100
#define LEAST_HOG_SHARE 0.25
#define HOG_OVER_CPU_SHARE 2

double share_of_all(const struct report *report, const struct row *row, const char *key)
{
	const struct value *own = value_in(report, CGROUP, row, key);
	double all = 0;

	if (!own || own->missing)
		return 0;
	for (int i = 0; i < report->counts[CGROUP]; i++) {
		if (report->rows[CGROUP][i].tenant->standing != PART_OF_LAST)
			all += report->rows[CGROUP][i].values[own - row->values].number;
	}
	return all ? own->number / all : 0;
}

/* With -G, the rows are not all that has run. */
bool is_memory_hog(const struct report *report, const struct row *row)
{
	const struct value *reads = value_in(report, CGROUP, row, READS_KEY);
	double share;

	if (!reads || reads->number < LEAST_HOG_MB_PER_S || report->plan->options->cgroup_count ||
	    row->tenant->standing == REMAINDER || !value_in(report, CGROUP, row, CPUS_KEY))
		return false;
	share = share_of_all(report, row, READS_KEY);
	return share >= LEAST_HOG_SHARE &&
	       share >= HOG_OVER_CPU_SHARE * share_of_all(report, row, CPUS_KEY);
}
