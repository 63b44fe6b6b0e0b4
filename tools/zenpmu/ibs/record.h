/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs perf record with what every view needs, as far as this user may have it. */
#ifndef ZENPMU_IBS_RECORD_H
#define ZENPMU_IBS_RECORD_H

#include "workloads/choice.h"

struct record_options {
	const char *path;
	bool stacks, by_time, only_l3_misses;
	const char *rate; /* samples in a second, on each CPU; NULL for perf's default */

	/* Without any of these, the command is what is recorded. With one, it only sets the time. */
	bool all_cpus;
	const char *cpus, *pids; /* lists, as perf takes them */
	struct choice *cgroups;
	int nr_cgroups;
	char **command; /* may be empty then */
};

static inline bool records_cpus(const struct record_options *options)
{
	return options->all_cpus || options->cpus || options->nr_cgroups;
}

/* Returns the exit status of the command. Exits if perf has recorded nothing. */
int record(const struct record_options *options);

#endif
