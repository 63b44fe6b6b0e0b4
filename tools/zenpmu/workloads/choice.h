/* SPDX-License-Identifier: GPL-2.0-only */
/* What one -G of the user stands for. */
#ifndef ZENPMU_WORKLOADS_CHOICE_H
#define ZENPMU_WORKLOADS_CHOICE_H

#include "workloads.h"

struct choice {
	/* As a command would be given it again. */
	const char *text;
	/* The cgroup, or that of the first match. */
	const char *path;
	/*
	 * NULL for a cgroup with all below it. Otherwise it is a wildcard, or the whole name of the one
	 * match, so that a workload is followed when it starts again in another cgroup.
	 */
	const char *name;
	bool is_wildcard;
};

/* Exits if nothing has that path, name or id, or if several have it. */
struct choice choose_cgroups(const char *typed);
/* The same, but a wildcard too must have only one match. */
struct choice choose_one_cgroup(const char *typed);
/* For a choice by name: @part or its whole, whichever is chosen, or NULL. */
struct workload *choice_match(const struct choice *choice, struct workload *part);
/* For any choice. */
bool choice_has(const struct choice *choice, struct workloads *workloads, const char *path);

#endif
