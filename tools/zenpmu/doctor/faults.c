// SPDX-License-Identifier: GPL-2.0-only
/*
 * The faults of docs/reference/kernel-faults.md that the running kernel may have. Its source is not
 * here, so they go by its version, although a vendor may have cured some.
 */
#include <limits.h>
#include <stdio.h>

#include "base/array.h"
#include "examination.h"

#define RELEASES(from, to) .first = from, .last = to
#define ALL_RELEASES RELEASES(0, INT_MAX)

static const struct {
	const char *name;
	/* The releases of 6.6 that have it. */
	int first, last;
	bool is_in_6_1, is_in_later;
} faults[] = {
	{ "cgroup-time", ALL_RELEASES },
	{ "cgroup-close", RELEASES(87, 142) },
	{ "migrate-refs", RELEASES(0, 2) },
	{ "migrate-groups", ALL_RELEASES },
	{ "pmu-unload", RELEASES(0, 82), .is_in_6_1 = true },
	{ "counter-jump", RELEASES(0, 27) },
	{ "irperf", RELEASES(26, 87) },
	{ "lone-sibling", ALL_RELEASES },
	{ "energy-wrap", ALL_RELEASES, .is_in_6_1 = true, .is_in_later = true },
	{ "energy-nodes", ALL_RELEASES, .is_in_6_1 = true },
	{ "resctrl-bytes", RELEASES(0, 114) },
	{ "dead-cpu", RELEASES(0, 22) },
	{ "stray-overflow", RELEASES(0, 65) },
};

void find_faults(struct examination *examination)
{
	int major = 0, minor = 0, patch = 0;

	if (examination->has_series ||
	    sscanf(examination->release, "%d.%d.%d", &major, &minor, &patch) < 2)
		return;
	for (size_t i = 0; i < COUNT_OF(faults); i++) {
		/* Of other versions, only what those before and after have in common is known. */
		bool has_it = faults[i].is_in_later;

		if (major == 6 && minor == 6)
			has_it = patch >= faults[i].first && patch <= faults[i].last;
		else if (major == 6 && minor >= 1 && minor < 6)
			has_it = faults[i].is_in_6_1;
		if (has_it)
			*append(examination->faults, examination->fault_count) = faults[i].name;
	}
}
