/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Formulas are perf's: numbers, names, + - * /, parentheses and d_ratio(A, B). Three things are
 * ours. either(A, B...) is the first whose names exist here. NAME# adds up NAME0, NAME1 and so on.
 * cancel(NAME, A) is a fraction A in which NAME cancels out, and so is not counted for it.
 */
#ifndef ZENPMU_METRICS_FORMULA_H
#define ZENPMU_METRICS_FORMULA_H

#include "pmu/encoding.h"

#define ALL_PORTS (-1)

/* What a formula may name besides events. formula.c has their names. */
enum gauge {
	GAUGE_DURATION_S,
	GAUGE_P0_MHZ,
	GAUGE_CPUS,
	GAUGE_FCLK_MHZ,
	GAUGE_MEMCLK_MHZ,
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
};

/* The rates of a set of events, added over some groups. */
struct tally {
	double per_s[GROUP_MAX];
	int groups;
	enum reason missing;
	bool scaled;
};

struct formula formula_compile(const char *text, int generation);
/* With a @port, each NAME# is that port alone. */
struct value formula_evaluate(const struct formula *formula, const struct tally *tallies,
			      const struct value *gauges, int port);

#endif
