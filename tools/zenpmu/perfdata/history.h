/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What became of each process and thread during a recording. Each CPU has a buffer of its own, so
 * records are not in the order of time. All are read first, and then asked by time.
 */
#ifndef ZENPMU_PERFDATA_HISTORY_H
#define ZENPMU_PERFDATA_HISTORY_H

#include "base/tuples.h"
#include "mappings.h"
#include "object.h"
#include "recording.h"

struct space {
	struct mappings mappings;
	/* Where its programs lie as a whole. Whoever needs them first makes them. */
	struct mappings images;
	bool has_images;
	/* It also has what its parent had at the fork. */
	struct space *parent;
	uint64_t fork_time;
};

struct change;

struct history {
	const struct sources *sources;
	struct change *changes;
	size_t nr_changes;
	struct tuples objects, build_ids, cgroups;

	/* From history__finish(). */
	struct tuples spaces, comms; /* timelines, by process and by thread */
	struct space kernel;
};

void history__init(struct history *history, const struct sources *sources);
/* Takes any record but a sample. */
void history__add(struct history *history, struct recording *recording,
		  const struct perf_event_header *header, struct cursor body);
void history__finish(struct history *history);

/* NULL if unknown. The first two narrow @window. */
struct space *history__space(const struct history *history, uint32_t pid, uint64_t time,
			     struct window *window);
const char *history__comm(const struct history *history, uint32_t tid, uint64_t time,
			  struct window *window);
const char *history__cgroup(const struct history *history, uint64_t id);

#endif
