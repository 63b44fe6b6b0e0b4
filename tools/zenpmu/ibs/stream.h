/* SPDX-License-Identifier: GPL-2.0-only */
/* The records of a recording, one after the other, from plain or compressed data. */
#ifndef ZENPMU_IBS_STREAM_H
#define ZENPMU_IBS_STREAM_H

#include "recording.h"

struct consumer {
	/* Called once, when the recording is settled and before its first sample. */
	void (*start)(void *state, const struct recording *recording);
	void (*samples)(void *state, const struct sample *samples, size_t count);
	void *state;
};

#define STREAM_TO_END UINT64_MAX

/* Reads @size bytes of records from where @fd stands. */
void stream__read(struct recording *recording, const struct consumer *consumer, int fd,
		  uint64_t size);
void stream__start(struct recording *recording, const struct consumer *consumer);

#endif
