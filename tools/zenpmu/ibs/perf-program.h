/* SPDX-License-Identifier: GPL-2.0-only */
/* What it takes to start perf record. */
#ifndef ZENPMU_IBS_PERF_PROGRAM_H
#define ZENPMU_IBS_PERF_PROGRAM_H

#include <stdbool.h>
#include <stddef.h>

#include "base/sysfs.h"

#define IBS_OP SYSFS_PMUS "/ibs_op"

struct words {
	const char **all;
	size_t count;
};

/* Up to a NULL. */
void add_words(struct words *words, const char *const *more);
#define ADD_WORDS(words, ...) add_words(words, (const char *[]){ __VA_ARGS__, NULL })

bool may_sample_kernel(void);
/* Exits with the reason if this user may not sample their own programs, or all tasks. */
void require_right_to_sample(bool all_tasks);
/* Whether the kernel gives this user the event of a PMU such as "ibs_op". */
bool can_sample_with(const char *pmu, bool all_tasks);
/* $PERF, or else zenpmu-perf, or else perf. */
__attribute__((noreturn)) void become_perf(const char **command);

#endif
