/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_DOMAINS_REPORT_H
#define ZENPMU_DOMAINS_REPORT_H

#include "monitor.h"

struct row {
	/* As in its unit. */
	int id, socket, node;
	char *name;
	/* By the plan's items. */
	struct value *values;
	/* By item too: the rates times their periods, added up. NULL unless that was asked for. */
	double *sums;

	/* What the values are made of, while the report is taken. Tallies are by set. */
	struct tally *tallies;
	struct value gauges[GAUGES];
	int port;
	/* A process or cgroup did not run while one of its sets counted. */
	bool has_slept;
};

/* The figures of one period. Its rows are in the order of the monitor's units. */
struct report {
	const struct plan *plan;
	double time_s, period_s, unix_time_s;
	struct row *rows[DOMAINS];
	int counts[DOMAINS];
};

/* Ends the monitor's period. @report is zeroed, or holds one to replace. */
void report_take(struct report *report, struct monitor *monitor);
void report_free(struct report *report);
/* The row of @report that is about the same as @like, or NULL. It is probably at @index. */
const struct row *report_find(const struct report *report, enum domain domain,
			      const struct row *like, int index);
/* Gives each row its sums, which go on from those of @before. */
void report_sum(struct report *report, const struct report *before);

/* For the domains. NULL if there is no such socket. */
struct row *socket_row(const struct report *report, int socket);

#endif
