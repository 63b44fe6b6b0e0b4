/* SPDX-License-Identifier: GPL-2.0-only */
/* Completes a new recording, while its processes and cgroups are most likely to be there still. */
#ifndef ZENPMU_IBS_KEEP_H
#define ZENPMU_IBS_KEEP_H

#include "perfdata/notes.h"
#include "workloads/choice.h"

struct known_cgroups {
	struct notes paths;
	struct workloads workloads;
};

/* Notes the cgroups that exist now, and the names of their workloads. */
void keep_cgroups(struct known_cgroups *known);
/*
 * Takes out the samples that are in none of the chosen cgroups, if there are any. Then it puts the
 * sampled files into perf's cache, appends the notes with what else names need, and frees @known.
 */
void complete_recording(const char *path, struct known_cgroups *known, const struct choice *choices,
			int count);

#endif
