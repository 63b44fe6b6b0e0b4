/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns sample records into a batch of samples. */
#ifndef ZENPMU_IBS_BATCH_H
#define ZENPMU_IBS_BATCH_H

#include "stream.h"

struct batch {
	struct sample samples[BATCH_SIZE];
	size_t count;
};

/*
 * Takes at least one record, and adds those that are valid IBS samples. @records must start with a
 * whole sample record of @size bytes, and @batch must not be full. Returns the bytes taken.
 * Records that @consumer takes as they are go to it instead.
 */
size_t batch_read(struct batch *batch, struct recording *recording, const struct consumer *consumer,
		  struct cursor records, size_t size);

#endif
