/* SPDX-License-Identifier: GPL-2.0-only */
/* The call stacks of samples, as a tree. */
#ifndef ZENPMU_IBS_STACKS_H
#define ZENPMU_IBS_STACKS_H

#include "amount.h"
#include "job.h"

/* A row of the table. A root has a command's name, and any other frame a struct place. */
struct frame {
	uint64_t caller; /* its index plus one, or 0 for a root */
	uint64_t what;
	/* Of the stacks that end here. */
	struct amount amount;
	uint64_t latency; /* times the weight */
};

struct stacks {
	enum unit unit;
	const struct column *latency; /* or NULL */
	struct tuples frames;
	uint64_t first_time, last_time;
	uint64_t last_root; /* as a caller; the next sample probably has it too */
};

static inline struct frame *frame_at(const struct tuples *frames, size_t index)
{
	return (struct frame *)tuples_row(frames, index);
}

/* Returns the depth. The leaf is first, and the addresses last until the next call. */
size_t unwind(const struct recording *recording, const struct sample *sample,
	      const uint64_t **addresses);

void stacks_init(struct stacks *stacks, struct job *job, enum unit unit,
		 const struct column *latency);
/* Leaves out a sample of another unit. */
void stacks_add(struct stacks *stacks, struct job *job, const struct sample *sample);
/*
 * A tree whose frames have names, as flame graphs mark them, and in which an inlined function has a
 * frame. A caller comes before those that it calls. To be freed.
 */
struct tuples stacks_by_name(const struct stacks *stacks);

#endif
