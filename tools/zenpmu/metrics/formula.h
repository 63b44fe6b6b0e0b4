/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Formulas are perf's: numbers, names, + - * /, parentheses and d_ratio(A, B). Three things are
 * ours. either(A, B...) is the first whose names exist here. NAME# adds up NAME0, NAME1 and so on.
 * cancel(NAME, A) is a fraction A in which NAME cancels out, and so is not counted for it.
 */
#ifndef ZENPMU_METRICS_FORMULA_H
#define ZENPMU_METRICS_FORMULA_H

#include "catalogue.h"

#define ALL_PORTS (-1)
/* How often an estimate is made again for its error. counting/estimate.h has the method. */
#define REPLICAS 8

/* What a formula may name besides events. formula.c has their names. */
enum gauge {
	GAUGE_DURATION_S,
	GAUGE_P0_MHZ,
	/* The CPUs that are online, or those that a process or cgroup keeps busy. */
	GAUGE_CPUS,
	GAUGE_FCLK_MHZ,
	GAUGE_MEMCLK_MHZ,
	GAUGE_MEMORY_GB_PER_S,
	GAUGE_PEAK_GB_PER_S,
	GAUGE_CONFIGURED_MHZ,
	GAUGE_ACTIVE_MHZ,
	GAUGE_L3_BYTES,
	GAUGE_TOTAL_BYTES_PER_S,
	GAUGE_LOCAL_BYTES_PER_S,
	GAUGES
};

enum operation { PUSH_NUMBER, PUSH_GAUGE, PUSH_EVENT, ADD, SUBTRACT, MULTIPLY, DIVIDE };

struct step {
	enum operation operation;
	double number;
	enum gauge gauge;
	const struct event *event;
	/* What # stood for, or ALL_PORTS. */
	int port;
	/* Within cancel(). A fraction may be counted at another time than what it is a part of. */
	bool in_fraction;
	/* Where the plan has put the event. */
	int set, slot;
};

/* In postfix order. It has no steps if it names something that does not exist here. */
struct formula {
	struct step *steps;
	int count;
	/* It is a percentage of a whole. */
	bool is_share;
};

/* The rates of a set of events, added over some sources. */
struct tally {
	double per_s[GROUP_MAX];
	/* By replica: how far its rates lie from those. NULL if nothing is estimated. */
	double (*shifts)[GROUP_MAX];
	/* The share by which the rates may be off besides, and the work that this is a share of. */
	double doubt, work_per_s;
	/* The part of the doubt that is not chance, and so does not average out over periods. */
	double lasting_doubt;
	int sources;
	/* How many of them were not counted at all, as a mean over the period. */
	double blind_sources;
	enum reason missing;
	bool scaled;
};

/* A share with a larger error is withheld. */
#define MOST_POINTS_OF_A_SHARE 25

struct formula formula_compile(const char *text, const struct capabilities *capabilities);
bool formula_takes_counters(const struct formula *formula);
/* With a @port, each NAME# is that port alone. */
struct value formula_evaluate(const struct formula *formula, const struct tally *tallies,
			      const struct value *gauges, int port);

#endif
