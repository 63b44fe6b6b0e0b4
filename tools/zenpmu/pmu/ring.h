/* SPDX-License-Identifier: GPL-2.0-only */
/* The ring buffer in which the groups of one CPU leave their records. */
#ifndef ZENPMU_PMU_RING_H
#define ZENPMU_PMU_RING_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * Linux 6.6 fills these fields once for all software events that fire together, also for those of
 * other programs. So the id may be another event's, and a time would be by another's clock. Only
 * the reading is always the event's own, and it names the leader.
 */
#define RING_SAMPLE_TYPE                                                                           \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TID | PERF_SAMPLE_READ | PERF_SAMPLE_CGROUP)

/* A record of that type. Its words are the reading and the cgroup's id. Padding may follow them. */
struct ring_sample {
	struct perf_event_header header;
	uint64_t id;
	uint32_t pid, tid;
	uint64_t words[];
};

struct ring_cgroup {
	struct perf_event_header header;
	uint64_t id;
	char path[];
};

struct ring {
	/* NULL if it is not mapped. */
	struct perf_event_mmap_page *control;
	size_t bytes;
	uint64_t head, tail;
};

/* It is smaller than @bytes if no more may be locked. Returns false if nothing may. */
bool ring_map(struct ring *ring, int fd, size_t bytes);
void ring_unmap(struct ring *ring);
/* Makes the records that are there now visible to ring_peek(). */
void ring_refresh(struct ring *ring);
/* The oldest record, or NULL. It is valid until the next call. */
const struct perf_event_header *ring_peek(const struct ring *ring);
void ring_consume(struct ring *ring, const struct perf_event_header *record);

#endif
