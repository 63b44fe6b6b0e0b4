/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_DOMAINS_REPORT_H
#define ZENPMU_DOMAINS_REPORT_H

#include "monitor.h"

#define OTHER_WORKLOADS "(other)"

enum standing {
	SHOWN,
	/* Only its counters are wanted. */
	ONLY_COUNTED,
	/* Its counts are also in the last row before it that is no such part. */
	PART_OF_LAST,
	/* It is no workload, and has what the other rows leave. */
	REMAINDER,
};

/* Who a cgroup's row is about, and where that has run. */
struct tenant {
	enum standing standing;
	/* It has at least the name. */
	char *labels[WORKLOAD_LABELS];
	int ccx_count;
	/* By CCX: the CPUs that it has kept busy. */
	double cpus_on[];
};

struct sum {
	/* The rates times their periods. */
	double total;
	/* The CPU time of the periods since the last in which a slice has met the row. */
	double unmet_cpu_s;
};

struct row {
	/* As in its unit. */
	int id, socket, node;
	char *name;
	/* Only for a cgroup. */
	struct tenant *tenant;
	/* By the plan's items. The sums are NULL unless they were asked for. */
	struct value *values;
	struct sum *sums;

	/* What the values are made of, while the report is taken. Tallies are by set. */
	struct tally *tallies;
	struct value gauges[GAUGES];
	int port;
};

/* The figures of one period. Its rows are in the order of the monitor's units. */
struct report {
	const struct plan *plan;
	const struct processor *processor;
	const struct topology *topology;
	double time_s, period_s, unix_time_s;
	struct row *rows[DOMAINS];
	int counts[DOMAINS];
};

/* Ends the monitor's period. @report is zeroed, or holds one to replace. */
void report_take(struct report *report, struct monitor *monitor);
void report_free(struct report *report);
void report_drop_rows(struct report *report, enum domain domain);
/* The row of @report that is about the same as @like, or NULL. It is probably at @index. */
const struct row *report_find(const struct report *report, enum domain domain,
			      const struct row *like, int index);
/* NULL if the report has no such figure for the row. */
const struct value *value_in(const struct report *report, enum domain domain, const struct row *row,
			     const char *key);
/* Gives each row its sums, which go on from those of @before. */
void report_sum(struct report *report, const struct report *before);

/* For the domains. NULL if there is no such socket. */
struct row *socket_row(const struct report *report, int socket);

#endif
