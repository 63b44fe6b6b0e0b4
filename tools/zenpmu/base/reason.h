/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_REASON_H
#define ZENPMU_REASON_H

#include <stdbool.h>

/* Why a value is missing. */
enum reason {
	PRESENT,
	NOT_ZEN,
	NO_PMU,
	NO_MODULE,
	NO_KERNEL_SUPPORT,
	NEEDS_ZEN4,
	NO_PERMISSION,
	NO_COUNTERS,
	NO_DESCRIPTORS,
	REFUSED,
	NOT_RUNNING,
	OFFLINE,
	NO_UMC,
	NOT_COUNTING,
	NO_EVENTS,
	HSMP_ABSENT,
	HSMP_NO_PERMISSION,
	HSMP_TIMEOUT,
	HSMP_ERROR,
	NO_SUCH_EVENT,
	NO_RAPL,
	NO_RESCTRL,
	UNAVAILABLE,
	NO_CGROUPS,
	IN_CGROUP_NAMESPACE,
	GONE,
	CLOCK_IS_OFF,
	NEEDS_ROOT,
	UNCERTAIN,
	IMPLAUSIBLE,
	NO_LOCKED_MEMORY,
	TOO_NEW,
	REASONS
};

struct reason_text {
	/* Fits a cell, and is the name in machine-read output too. */
	const char *word;
	const char *sentence;
};

struct value {
	double number;
	enum reason missing;
	/* It is an estimate, since it was counted for only a part of the time. */
	bool scaled;
	/* It is too uncertain to be shown, but has its number and its error all the same. */
	bool is_withheld;
	/* Of an estimate. The truth is to lie this near in nine reports of ten, or more. */
	double error;
	/* The part of that which a mean over many periods would still have. */
	double lasting_error;
};

extern const struct reason_text reasons[REASONS];

#endif
