// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "base/text.h"
#include "cgroup-paths.h"
#include "cgroup-tree.h"

/* So many may have been removed before it is worth looking which. */
#define SPARE_ENTRIES 1024

enum { PATH, LAST_SEEN, EXTRA_WORDS };

static void remember(void *context, uint64_t id, const char *path)
{
	struct cgroup_paths *paths = context;
	size_t index = tuples_add(&paths->by_id, &id);
	uint64_t *entry = tuples_extra(&paths->by_id, index);

	entry[PATH] = entry[PATH] ?: word_of(xstrdup(path));
	entry[LAST_SEEN] = paths->period;
}

void cgroup_paths_init(struct cgroup_paths *paths)
{
	*paths = (struct cgroup_paths){ .by_id = TUPLES(1, EXTRA_WORDS) };
}

void cgroup_paths_walk(struct cgroup_paths *paths)
{
	cgroup_walk(remember, paths);
	paths->has_walked = true;
	paths->pruned_count = paths->pruned_count ?: paths->by_id.count;
}

void cgroup_paths_free(struct cgroup_paths *paths)
{
	for (size_t i = 0; i < paths->by_id.count; i++)
		free(pointer_of(tuples_extra(&paths->by_id, i)[PATH]));
	tuples_free(&paths->by_id);
}

/* The kernel's paths start at the true root. */
void cgroup_paths_note(struct cgroup_paths *paths, uint64_t id, const char *path)
{
	if (!cgroup_tree()->is_partial)
		remember(paths, id, path);
}

const char *cgroup_paths_find(struct cgroup_paths *paths, uint64_t id)
{
	size_t index = tuples_find(&paths->by_id, &id);

	if (index == SIZE_MAX && !paths->has_walked) {
		cgroup_paths_walk(paths);
		index = tuples_find(&paths->by_id, &id);
	}
	if (index == SIZE_MAX)
		return NULL;
	tuples_extra(&paths->by_id, index)[LAST_SEEN] = paths->period;
	return pointer_of(tuples_extra(&paths->by_id, index)[PATH]);
}

static void keep_those_seen(struct cgroup_paths *paths)
{
	struct cgroup_paths old = *paths;

	cgroup_paths_init(paths);
	paths->period = old.period;
	for (size_t i = 0; i < old.by_id.count; i++) {
		const uint64_t *entry = tuples_extra(&old.by_id, i);

		if (entry[LAST_SEEN] == old.period)
			remember(paths, *tuples_row(&old.by_id, i), pointer_of(entry[PATH]));
	}
	paths->pruned_count = paths->by_id.count;
	cgroup_paths_free(&old);
}

/* A cgroup that the walk misses may have run since the last reading, so it stays for this period. */
void cgroup_paths_start_period(struct cgroup_paths *paths)
{
	if (paths->is_pruning)
		keep_those_seen(paths);
	paths->period++;
	paths->is_pruning = paths->by_id.count > 2 * paths->pruned_count + SPARE_ENTRIES;
	if (paths->is_pruning)
		cgroup_paths_walk(paths);
	paths->has_walked = false;
}
