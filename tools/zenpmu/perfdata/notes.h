/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What "zenpmu ibs record" knows and perf does not record. The notes follow the end of perf's
 * file, where perf never looks, so they go wherever the recording goes.
 */
#ifndef ZENPMU_PERFDATA_NOTES_H
#define ZENPMU_PERFDATA_NOTES_H

#include "base/tuples.h"

/* The numbers are in the files. */
enum note_kind {
	NOTE_CGROUP = 1, /* by its id: its path */
	NOTE_WORKLOAD = 2, /* by a cgroup's id: the name of its workload */
	NOTE_COMPILED_CODE = 3, /* by process: the lines of its map that samples have used */
	NOTE_COPY = 4, /* for a file without a build id: under which name the cache has it */
};

struct notes {
	struct tuples texts;
};

#define NO_NOTES ((struct notes){ TUPLES(2, 1) })

void notes_set(struct notes *notes, enum note_kind kind, uint64_t id, const char *text);
/* NULL if there is none. */
const char *notes_find(const struct notes *notes, enum note_kind kind, uint64_t id);

/* These exit on any fault. A file without notes adds none. */
void notes_read(struct notes *notes, int fd, const char *name);
void notes_append(const struct notes *notes, const char *path);

#endif
