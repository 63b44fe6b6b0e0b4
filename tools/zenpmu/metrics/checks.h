/* SPDX-License-Identifier: GPL-2.0-only */
/* Counters that check each other. Where a rule fails, the PMU of its first formula gives no figures. */
#ifndef ZENPMU_METRICS_CHECKS_H
#define ZENPMU_METRICS_CHECKS_H

#include "formula.h"

struct plan;

struct check_rule {
	/* The reference is counted whenever the figures use all events of @checked. */
	const char *checked, *reference;
	/* Bounds on their ratio. Both may be off by @slack_per_s besides their errors. */
	double least, most, slack_per_s;
	unsigned int domains;
};

struct check {
	const struct check_rule *rule;
	struct formula checked, reference;
};

/* Adds those that apply to the plan's items. */
void add_checks(struct plan *plan);
/* Marks the tallies of a row of @domain that cannot be true. */
void apply_checks(const struct plan *plan, int domain, struct tally *tallies);

#endif
