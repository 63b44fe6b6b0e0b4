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
	TOO_MANY,
	GONE,
	CLOCK_IS_OFF,
	NEEDS_ROOT,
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
	/* Estimated from the part of the time in which it had a counter. */
	bool scaled;
};

extern const struct reason_text reasons[REASONS];

#endif
