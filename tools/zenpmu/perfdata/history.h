/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What became of each process and thread during a recording. Each CPU has a buffer of its own, so
 * records are not in the order of time. All are read first, and then asked by time.
 */
#ifndef ZENPMU_PERFDATA_HISTORY_H
#define ZENPMU_PERFDATA_HISTORY_H

#include "base/tuples.h"
#include "mappings.h"
#include "notes.h"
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
	struct space *first_child, *next_sibling;
	uint32_t pid;
	const struct object *visited_for; /* by history_processes() */
};

struct change;

struct history {
	struct notes notes;
	struct change *changes;
	size_t nr_changes;
	struct tuples objects, build_ids, cgroups;

	/* From history_finish(). */
	struct tuples spaces, comms; /* timelines, by process and by thread */
	struct space kernel;
};

void history_init(struct history *history);
/* Takes any record but a sample. */
void history_add(struct history *history, struct recording *recording,
		 const struct perf_event_header *header, struct cursor body);
void history_finish(struct history *history);

/* NULL if unknown. The first two narrow @window. */
struct space *history_space(const struct history *history, uint32_t pid, uint64_t time,
			    struct window *window);
const char *history_comm(const struct history *history, uint32_t tid, uint64_t time,
			 struct window *window);
const char *history_cgroup(const struct history *history, uint64_t id);
const struct mapping *history_kernel(const struct history *history);

struct object *history_jit_object(struct history *history, uint32_t pid);
/* Those that have mapped the object or inherited it. To be asked once, and to be freed. */
uint32_t *history_processes(const struct object *object, size_t *count);

#endif
