/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Counts samples by task and address before anything is known of the mappings. If an address has
 * one meaning from its first sample to its last, as nearly all have, that saves a second pass.
 */
#ifndef ZENPMU_IBS_ADDRESSES_H
#define ZENPMU_IBS_ADDRESSES_H

#include "amount.h"
#include "symbols/resolver.h"

struct sampled_address {
	uint64_t address, task;
	uint64_t first_time, last_time;
	struct amount amount;
	const struct place *place; /* from addresses_name() */
};

struct addresses {
	struct sampled_address *all; /* in the order of their first samples */
	size_t count;
	uint32_t *slots; /* an index plus one */
	unsigned int order;
	bool has_given_up;
};

/* Takes at most BATCH_SIZE. */
void addresses_add(struct addresses *addresses, const struct recording *recording,
		   const struct sample *const *samples, size_t count);
/* False if there were too many, or if one has changed its meaning. */
bool addresses_name(struct addresses *addresses, struct resolver *resolver);
void addresses_free(struct addresses *addresses);

#endif
