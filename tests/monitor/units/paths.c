// SPDX-License-Identifier: GPL-2.0-only
/* The paths of cgroups, with a tree in which each one's path is its id. */
#include <string.h>

#include "base/text.h"
#include "units.h"
#include "workloads/cgroup-paths.h"
#include "workloads/cgroup-tree.h"

#define CGROUPS 500
#define PERIODS 400
#define MOST_REPLACED 40

static uint64_t ids[CGROUPS], last_id;

static const char *path_of(uint64_t id)
{
	return interned("/%lu", id);
}

const struct cgroup_tree *cgroup_tree(void)
{
	static const struct cgroup_tree tree = { .top = "/" };

	return &tree;
}

void cgroup_walk(void (*visit)(void *context, uint64_t id, const char *path), void *context)
{
	for (int i = 0; i < CGROUPS; i++)
		visit(context, ids[i], path_of(ids[i]));
}

/* Returns the id of the one that is removed. It may have been idle for long. */
static uint64_t replace_one(struct cgroup_paths *paths)
{
	uint64_t *id = &ids[random_below(CGROUPS)], removed = *id;

	*id = ++last_id;
	cgroup_paths_note(paths, *id, path_of(*id));
	return removed;
}

void test_paths(void)
{
	struct cgroup_paths paths;

	for (int i = 0; i < CGROUPS; i++)
		ids[i] = ++last_id;
	cgroup_paths_init(&paths);
	cgroup_paths_walk(&paths);
	for (int period = 0; period < PERIODS; period++) {
		int count = 2 + random_below(MOST_REPLACED - 1);
		uint64_t have_run[MOST_REPLACED];

		/* A period begins with its reading, which is a little before it is started here. */
		for (int i = 0; i < count; i++) {
			if (i == count / 2)
				cgroup_paths_start_period(&paths);
			have_run[i] = replace_one(&paths);
		}
		for (int i = 0; i < count; i++)
			expect(!strcmp(cgroup_paths_find(&paths, have_run[i]) ?: "",
				       path_of(have_run[i])));
		expect(paths.by_id.count < 5 * CGROUPS);
	}
	expect(last_id > 10 * CGROUPS);
	cgroup_paths_free(&paths);
}
