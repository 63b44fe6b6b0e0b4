/* SPDX-License-Identifier: GPL-2.0-only */
/* What samples can be grouped by: a name that the recording leads to, or any column. */
#ifndef ZENPMU_IBS_KEYS_H
#define ZENPMU_IBS_KEYS_H

#include "column.h"
#include "perfdata/resolver.h"

struct naming;

struct key {
	const char *name;
	const struct naming *naming;
	struct column column; /* if there is no naming */
	const struct recording *recording;
	struct resolver *resolver;
};

/* Whether such a key needs the history of the recording. */
bool key__needs_history(const char *name);
/* Exits with the reason unless one of the units can have it. */
void key__require(const char *name, const struct recording *recording,
		  const struct columns units[NR_UNITS]);
/* @key has its recording and resolver. False if this unit lacks it. */
bool key__init(struct key *key, const char *name, const struct columns *columns);

/* False if the sample has no value. */
bool key__value(const struct key *key, const struct sample *sample, uint64_t *value);
/* Whether the value follows from the sampled address alone. */
bool key__is_of_place(const struct key *key);
bool key__is_number(const struct key *key);
/* Until the next call. */
const char *key__format(const struct key *key, uint64_t value);

#endif
