/* SPDX-License-Identifier: GPL-2.0-only */
/* A cgroup is named by its path from the top of its hierarchy, which starts with a slash. */
#ifndef ZENPMU_DOMAINS_CGROUP_TREE_H
#define ZENPMU_DOMAINS_CGROUP_TREE_H

#include <stdbool.h>
#include <stdint.h>

/* Mount points, or NULL. Version 1 has a hierarchy for each job, with the same paths in all. */
struct cgroup_tree {
	const char *events, *usage, *cpusets;
	bool is_v1;
};

struct cgroup_usage {
	uint64_t inode, parent_inode, used;
	char *path;
};

/* It is looked for once. */
const struct cgroup_tree *cgroup_tree(void);
/* What the user's @name means, to be freed. Exits if there is no such cgroup. */
char *cgroup_named(const char *name);
/* A descriptor, or -1. */
int cgroup_open(const char *path);
/* The list of CPUs that it may use, to be freed, or NULL for all. */
char *cgroup_cpus(const char *path, int fd);
/* The CPU time of each cgroup below the top. The array and its paths are to be freed. */
struct cgroup_usage *cgroup_usages(int *count);

#endif
