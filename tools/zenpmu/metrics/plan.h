/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A plan is what the user's options come to: the figures to show, and the sets of events to count
 * for them. A set is either on all the time, or takes turns with others in time slices.
 */
#ifndef ZENPMU_METRICS_PLAN_H
#define ZENPMU_METRICS_PLAN_H

#include "checks.h"
#include "figures.h"
#include "pmu/reading.h"
#include "workloads/choice.h"

/* If the plan has a clock, it is this set. It takes no counter, so it is never held up. */
#define CLOCK_SET 0
#define NO_SLOT (-1)

#define MAX_WORKLOADS 10000

enum unfolding { ONLY_WORKLOADS, ONLY_PARTS, WORKLOADS_AND_PARTS };

struct monitor_options {
	unsigned int views;
	/* Unless it is NULL, only the figures with these keys are counted. It ends with NULL. */
	const char *const *keys;
	/* Names of perf's metrics, or of their groups. */
	char **metrics;
	int metric_count;
	/* A list such as "0-3,8", or NULL. */
	const char *cpus;
	int *pids, pid_count;
	/* What the kernel does for those processes is left out, which needs no privilege. */
	bool only_user_code;
	/* They are all one row. */
	bool joins_processes;
	struct choice *cgroups;
	int cgroup_count, top_cgroups;
	/* The key of the figure that ranks them, or NULL for CPU time. */
	const char *sort;
	enum unfolding unfolding;
	/* For how many workloads rates are added up. At 0 they are added up for no row at all. */
	int most_counted;
	/* The part of each period in which a PMU's sliced sets are on. */
	int share_percent;
	/* For as long as which it counts, or NULL. */
	char **command;
};

/* A figure that is shown. */
struct item {
	struct figure figure;
	/* Of the figure's domains, those that have rows. */
	unsigned int domains;
	struct formula formula, nonzero, spare_nonzero;
	/* Why it has no value anywhere, if it has none. */
	enum reason missing;
};

/* Events that count together, as one perf group in each place. */
struct event_set {
	enum pmu pmu;
	const struct event *events[GROUP_MAX];
	/* Some events take no counter. @width is the most counters that it may take. */
	int count, counters, width;
	bool is_continuous;
	/* In which it is on, wherever it is sliced. */
	int turn;
	/* That of APERF, if estimates are scaled by it. Otherwise NO_SLOT, and they are scaled by time. */
	int work_slot;
};

struct plan {
	struct capabilities capabilities;
	const struct monitor_options *options;
	unsigned int views;
	struct item *items;
	struct check *checks;
	int item_count, check_count;
	/* The sets of a PMU reach from first_set[pmu] to first_set[pmu + 1]. */
	struct event_set *sets;
	int set_count, first_set[PMUS + 1];
	/* Those that have a figure, and those that have one from the core's PMU. */
	unsigned int domains, core_domains;
	bool has_clock, books_cgroups;
	/* It leaves most counters to other programs for most of the time. */
	bool holds_back;
	/* There are no turns if nothing is sliced. */
	int share_percent, turns;
};

static inline int sets_on(const struct plan *plan, enum pmu pmu)
{
	return plan->first_set[pmu + 1] - plan->first_set[pmu];
}

static inline bool is_clock(const struct plan *plan, int set)
{
	return plan->has_clock && set == CLOCK_SET;
}

static inline double work_of(const struct event_set *set, const struct reading *step)
{
	return set->work_slot == NO_SLOT ? step->running_ns : step->counts[set->work_slot];
}

/* A row then has no figures from the counters of @pmu. */
static inline void mark_lacking(const struct plan *plan, struct tally *tallies, enum pmu pmu,
				enum reason why)
{
	for (int set = plan->first_set[pmu]; set < plan->first_set[pmu + 1]; set++)
		tallies[set].missing = tallies[set].missing ?: is_clock(plan, set) ? PRESENT : why;
}

/* The domains that the scopes of @options add. */
unsigned int chosen_scopes(const struct monitor_options *options);
/* Exits if a metric is unknown. */
void plan_make(struct plan *plan, const struct monitor_options *options,
	       struct capabilities capabilities);
void plan_free(struct plan *plan);
/* NULL if the plan has no such figure. */
const struct item *plan_find(const struct plan *plan, const char *key);

#endif
