/* SPDX-License-Identifier: GPL-2.0-only */
/* The records of a recording, one after the other, from plain or compressed data. */
#ifndef ZENPMU_IBS_STREAM_H
#define ZENPMU_IBS_STREAM_H

#include "recording.h"

/* Any of the functions may be NULL. */
struct consumer {
	/* Called before the first sample, when the recording is settled. */
	void (*start)(void *state, const struct recording *recording);
	void (*samples)(void *state, const struct sample *samples, size_t count);
	/* For the records that are no samples. */
	void (*other)(void *state, struct recording *recording,
		      const struct perf_event_header *header, struct cursor body);
	void *state;
	const char *activity; /* for the progress line; NULL for none */
	/* Gets what it can take in the place of samples(), and returns how many were not valid. */
	size_t (*op_records)(void *state, const struct op_records *records);
};

#define STREAM_TO_END UINT64_MAX

/* Reads @size bytes of records from where @fd stands. */
void stream_read(struct recording *recording, const struct consumer *consumer, int fd,
		 uint64_t size);
/* Takes the build ids of a file's header, which have the form of records. */
void stream_read_build_ids(struct recording *recording, const struct consumer *consumer,
			   struct cursor records);
void stream_start(struct recording *recording, const struct consumer *consumer);

#endif
