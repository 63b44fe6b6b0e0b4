/* SPDX-License-Identifier: GPL-2.0-only */
/* --folded and --pprof: the call stacks of the samples, as a tree. */
#ifndef ZENPMU_IBS_STACKS_H
#define ZENPMU_IBS_STACKS_H

#include "base/tuples.h"

/* A row of the table. A root has a command's name, and any other frame a struct place. */
struct frame {
	uint64_t caller; /* its index plus one, or 0 for a root */
	uint64_t what;
	uint64_t samples, weight; /* of the stacks that end here */
};

static inline struct frame *frame_at(const struct tuples *frames, size_t index)
{
	return (struct frame *)tuples__row(frames, index);
}

/* @weight names the latency that the frames have summed, or is NULL. */
void print_folded(const struct tuples *frames, const char *weight);
void write_pprof(const struct tuples *frames, const char *weight, const char *path);

#endif
