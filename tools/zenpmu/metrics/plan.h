/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_METRICS_PLAN_H
#define ZENPMU_METRICS_PLAN_H

#include "figures.h"
#include "formula.h"

/* What the user has asked for. */
struct wishes {
	unsigned int pages;
	/* Names of perf's metrics, or of their groups. */
	char **metrics;
	int metric_count;
	/* A list such as "0-3,8", or NULL. */
	const char *cpus;
	int *pids, pid_count;
	char **cgroups;
	int cgroup_count, top_cgroups;
	/* The part of each period in which sliced groups count. At 100 there are none. */
	int share_percent;
};

/* A figure that is shown. */
struct item {
	struct figure figure;
	/* Of the figure's domains, those that have rows. */
	unsigned int domains;
	struct formula formula, witness, spare_witness;
	/* Why it has no value anywhere, if it has none. */
	enum reason missing;
};

/* Events that count together, as one perf group in each place. */
struct set {
	enum pmu pmu;
	const struct event *events[GROUP_MAX];
	/* Some events take no counter. @width is the most counters that it may take. */
	int count, counters, width;
	/* The domains whose figures need it. */
	unsigned int domains;
	bool is_steady;
};

struct plan {
	unsigned int pages;
	struct item *items;
	int item_count;
	/* The sets of a PMU reach from first_set[pmu] to first_set[pmu + 1]. */
	struct set *sets;
	int set_count, first_set[PMUS + 1];
	int fabric_width;
	/* Those that have a figure. */
	unsigned int domains;
};

static inline int sets_on(const struct plan *plan, enum pmu pmu)
{
	return plan->first_set[pmu + 1] - plan->first_set[pmu];
}

/* The domains that the scopes of @wishes add. */
unsigned int wished_scopes(const struct wishes *wishes);
/* Exits if a metric is unknown. */
void plan_make(struct plan *plan, const struct wishes *wishes, int generation, int fabric_width);
void plan_free(struct plan *plan);

#endif
