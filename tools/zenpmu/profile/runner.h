/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A process that does nothing but run the user's command when it is told to. Counters and samples
 * are attached to it beforehand, and so have each run from its first instruction on.
 */
#ifndef ZENPMU_PROFILE_RUNNER_H
#define ZENPMU_PROFILE_RUNNER_H

#include <stdbool.h>
#include <sys/resource.h>
#include <sys/types.h>

struct runner {
	/* The second is the command's, while that runs. */
	pid_t pid, command;
	/* Pipes. The second can be read when the command has ended. */
	int orders, news;
};

/* The command gets the signal mask and the limits that the caller has now. */
void runner_open(struct runner *runner, char **command);
/* Returns 0, or the errno for which the command cannot be run. */
int runner_start(struct runner *runner);
/* Waits for the command's end, and returns its exit status. */
int runner_finish(struct runner *runner, struct rusage *usage);
void runner_close(struct runner *runner);

#endif
