// SPDX-License-Identifier: GPL-2.0-only
#include <sys/param.h>

#include "addresses.h"

#define FIRST_ORDER 12
#define SLOTS_PER_ADDRESS 4
/* They take 64 MiB. */
#define MAX_ADDRESSES (1 << 20)

static size_t home_of(const struct addresses *addresses, uint64_t address, uint64_t task)
{
	uint64_t hash = (address + (task << 32)) * MIXER;

	return (hash ^ hash >> 32) * MIXER >> (64 - addresses->order);
}

static inline uint32_t *slot_of(const struct addresses *addresses, uint64_t address, uint64_t task,
				size_t home)
{
	for (;; home = (home + 1) & ((1 << addresses->order) - 1)) {
		uint32_t *slot = &addresses->slots[home];

		if (!*slot || (addresses->all[*slot - 1].address == address &&
			       addresses->all[*slot - 1].task == task))
			return slot;
	}
}

static void grow(struct addresses *addresses)
{
	addresses->order = addresses->order ? addresses->order + 2 : FIRST_ORDER;
	free(addresses->slots);
	addresses->slots = new_array((size_t)1 << addresses->order, sizeof(*addresses->slots));
	for (size_t i = 0; i < addresses->count; i++) {
		const struct sampled_address *known = &addresses->all[i];

		*slot_of(addresses, known->address, known->task,
			 home_of(addresses, known->address, known->task)) = i + 1;
	}
}

void addresses_add(struct addresses *addresses, const struct recording *recording,
		   const struct sample *const *samples, size_t count)
{
	uint64_t places[BATCH_SIZE], tasks[BATCH_SIZE];
	size_t homes[BATCH_SIZE];

	addresses->has_given_up |= addresses->count + count > MAX_ADDRESSES;
	if (addresses->has_given_up)
		return;
	if ((addresses->count + BATCH_SIZE) * SLOTS_PER_ADDRESS > (size_t)1 << addresses->order)
		grow(addresses);
	for (size_t i = 0; i < count; i++) {
		places[i] = sample_address(recording, samples[i]);
		tasks[i] = task_of_address(sample_task(samples[i]), places[i]);
		homes[i] = home_of(addresses, places[i], tasks[i]);
		__builtin_prefetch(&addresses->slots[homes[i]]);
	}
	for (size_t i = 0; i < count && addresses->count; i++)
		__builtin_prefetch(&addresses->all[(addresses->slots[homes[i]] ?: 1) - 1], 1);
	for (size_t i = 0; i < count; i++) {
		uint32_t *slot = slot_of(addresses, places[i], tasks[i], homes[i]);
		const uint64_t time = sample_time(samples[i]);
		struct sampled_address *known;

		if (!*slot) {
			*append(addresses->all, addresses->count) =
				(struct sampled_address){ places[i], tasks[i], .first_time = time };
			*slot = addresses->count;
		}
		known = &addresses->all[*slot - 1];
		known->first_time = MIN(known->first_time, time);
		known->last_time = MAX(known->last_time, time);
		amount_add(&known->amount, (struct amount){ 1, samples[i]->weight });
	}
}

bool addresses_name(struct addresses *addresses, struct resolver *resolver)
{
	for (size_t i = 0; !addresses->has_given_up && i < addresses->count; i++) {
		struct sampled_address *known = &addresses->all[i];
		struct window window = ALWAYS;

		known->place = resolver_find(resolver, known->task, known->first_time,
					     known->address, &window);
		addresses->has_given_up = known->last_time > window.to;
	}
	return !addresses->has_given_up;
}

void addresses_free(struct addresses *addresses)
{
	free(addresses->all);
	free(addresses->slots);
}
