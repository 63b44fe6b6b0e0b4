/* SPDX-License-Identifier: GPL-2.0-only */
/* What samples can be grouped and chosen by: a name that the recording leads to, or any column. */
#ifndef ZENPMU_IBS_KEYS_H
#define ZENPMU_IBS_KEYS_H

#include "job.h"

struct naming;

struct key {
	const char *name;
	const struct naming *naming;
	struct column column; /* if there is no naming */
	struct job *job;
};

/* Whether such a key is a text, which needs the history of the recording. */
bool key_needs_history(const char *name);
/* Whether any recording could have it. */
bool key_exists(const char *name);
/* Exits with the reason, which names @option, unless one of the units can have it. */
void key_require(const struct job *job, const char *name, const char *option);
/* False if this unit lacks it. */
bool key_init(struct key *key, struct job *job, enum unit unit, const char *name);

/* False if the sample has no value. */
bool key_value(const struct key *key, const struct sample *sample, uint64_t *value);
/* Whether the value follows from the sampled place alone. Only then may the second be called. */
bool key_is_of_place(const struct key *key);
uint64_t key_of_place(const struct key *key, const struct place *place);
bool key_is_number(const struct key *key);
/* Until the next call. */
const char *key_format(const struct key *key, uint64_t value);

#endif
