/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_REPORT_H
#define ZENPMU_REPORT_H

#include "figures.h"
#include "monitor.h"

struct row {
	/* NOWHERE for what the domain does not have. */
	int id, socket, node;
	struct tally tallies[SETS];
	struct value values[FIGURES];
};

/* The figures of one period. */
struct report {
	int generation;
	double time_s, period_s;
	struct row *rows[DOMAINS];
	int counts[DOMAINS];
};

/* Ends the monitor's period and starts the next. @report is zeroed, or holds one to replace. */
void report_take(struct report *report, struct monitor *monitor);

#endif
