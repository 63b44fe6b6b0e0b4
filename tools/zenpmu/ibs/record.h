/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_IBS_RECORD_H
#define ZENPMU_IBS_RECORD_H

#include <stdbool.h>

struct record_options {
	const char *path;
	bool all_cpus, stacks;
	const char *rate; /* samples in a second, on each CPU; NULL for perf's default */
	char **command;
};

/* Exits after --help, and on a mistake. */
void record_options__parse(struct record_options *options, int argc, char **argv);
/* Returns the exit status of the command. Exits if perf has recorded nothing. */
int record(const struct record_options *options);

#endif
