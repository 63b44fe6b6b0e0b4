/* SPDX-License-Identifier: GPL-2.0-only */
/* A cgroup is named by its path from the top of its hierarchy, which starts with a slash. */
#ifndef ZENPMU_WORKLOADS_CGROUP_TREE_H
#define ZENPMU_WORKLOADS_CGROUP_TREE_H

#include <stdbool.h>
#include <stdint.h>

/* The hierarchy that perf's records speak of: that of perf_event in version 1, or else version 2. */
struct cgroup_tree {
	/* Its mount point, or NULL. */
	const char *top;
	bool is_v1;
	/* The top is not the machine's root, as in a container. */
	bool is_partial;
};

/* It is looked for once. */
const struct cgroup_tree *cgroup_tree(void);
/* Exits in a container, where perf cannot sample by cgroup. */
void require_whole_cgroup_tree(void);
/* The plain form of a path that the user has typed, or NULL if there is no such cgroup. */
const char *cgroup_at(const char *typed);
/* As perf's records have it, or 0. */
uint64_t cgroup_id(const char *path);
bool cgroup_exists(const char *path);
/* Whether @path is @ancestor, or is below it. */
bool cgroup_is_within(const char *path, const char *ancestor);
/* Visits the top and all below it, with the ids that perf's records use. */
void cgroup_walk(void (*visit)(void *context, uint64_t id, const char *path), void *context);
/* Asks about the threads in the cgroup and below it, up to the first answer that is not NULL. */
char *cgroup_ask_tasks(const char *path, char *(*ask)(int task, const void *context),
		       const void *context);
/* The CPU time of all that is below the top. Version 1 gives 0. */
uint64_t cgroup_children_usage_us(void);

#endif
