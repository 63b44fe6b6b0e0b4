/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_FIGURES_H
#define ZENPMU_FIGURES_H

#include <stdbool.h>

#include "events.h"

enum domain { CCX, UMC, SOCKET, MACHINE, DOMAINS };

enum figure_id {
	L3_LATENCY,
	L3_ACCESS_RATE,
	L3_MISS_RATIO,
	OP_RATE,
	IPC,
	BUSY_CLOCK,
	MEMCLK,
	READ_RATE,
	WRITE_RATE,
	BUS_USE,
	HSMP_FCLK,
	HSMP_MEMCLK,
	FIGURES
};

struct figure {
	const char *key, *heading, *unit, *help;
	/* Prometheus wants base units. */
	const char *base_name;
	double to_base;
	int decimals;
	/* A bit for each domain that has it. */
	unsigned int domains;
};

struct value {
	double number;
	enum reason missing;
	/* Estimated from the part of the time in which it had a counter. */
	bool scaled;
};

/* The rates of a set of events, added over some groups. */
struct tally {
	double per_s[GROUP_MAX];
	int groups;
	enum reason missing;
	bool scaled;
};

extern const char *const domain_names[DOMAINS];

const struct figure *figure_of(enum figure_id id, int generation);
bool domain_has(enum domain domain, enum figure_id id);
/* Fills all but the HSMP figures. */
void figures_compute(struct value *values, const struct tally *tallies, int generation,
		     double p0_mhz);

#endif
