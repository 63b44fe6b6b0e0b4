/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_METRICS_CATALOGUE_H
#define ZENPMU_METRICS_CATALOGUE_H

#include "pmu/encoding.h"

/* What decides which names exist. */
struct capabilities {
	/* If it is 0, @not_zen says why. */
	int generation;
	enum reason not_zen;
	/* The kernel reads APERF and MPERF for us. They take no counter. */
	bool has_aperf;
	/* APERF then also stands in for the event of unhalted cycles. */
	bool prefers_aperf;
	/* The counters that a group of the Data Fabric may take. 0 if its events are not known. */
	int fabric_width;
};

/* An event, or a formula that has a name. */
struct definition {
	const char *name;
	int first_generation, last_generation;
	struct event event;
	const char *formula;
	/* These are set for the metrics of perf's tables. Semicolons part the groups. */
	const char *groups, *unit;
	double scale;
};

/* NULL if this Zen or this kernel lacks it. */
const struct definition *catalogue_find(const char *name, const struct capabilities *capabilities);
/* The next metric that has @name or is in that group. NULL starts, and a NULL @name is any. */
const struct definition *catalogue_next_metric(const struct definition *last, const char *name,
					       int generation);

#endif
