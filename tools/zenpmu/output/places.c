// SPDX-License-Identifier: GPL-2.0-only
#include "base/array.h"
#include "places.h"

/* Nearly every task has been woken on nearly every CCX. */
#define LEAST_SHARE 0.01

static double least_cpus(const struct tenant *tenant)
{
	double cpus = 0;

	for (int ccx = 0; ccx < tenant->ccx_count; ccx++)
		cpus += tenant->cpus_on[ccx];
	return LEAST_SHARE * cpus;
}

bool has_run_on(const struct tenant *tenant, int ccx)
{
	return ccx < tenant->ccx_count && tenant->cpus_on[ccx] > least_cpus(tenant);
}

void put_ccx_list(struct buffer *out, const struct tenant *tenant, const char *separator)
{
	double least = least_cpus(tenant);
	const char *before = "";

	for (int first = 0, end; first < tenant->ccx_count; first = end + 1) {
		for (end = first; end < tenant->ccx_count && tenant->cpus_on[end] > least;)
			end++;
		if (end == first)
			continue;
		put(out, before);
		put_number(out, first, 0);
		if (end > first + 1) {
			put(out, "-");
			put_number(out, end - 1, 0);
		}
		before = separator;
	}
}

static bool comes_before(const struct row *a, const struct row *b, int ccx)
{
	return (COMPARE(b->tenant->cpus_on[ccx], a->tenant->cpus_on[ccx]) ?: COMPARE(a, b)) < 0;
}

const struct row *next_tenant_of(const struct report *report, int ccx, const struct row *last)
{
	const struct row *next = NULL;

	for (int i = 0; i < report->counts[CGROUP]; i++) {
		const struct row *row = &report->rows[CGROUP][i];

		if (row->tenant->standing == SHOWN && has_run_on(row->tenant, ccx) &&
		    (!last || comes_before(last, row, ccx)) &&
		    (!next || comes_before(row, next, ccx)))
			next = row;
	}
	return next;
}
