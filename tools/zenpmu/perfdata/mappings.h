/* SPDX-License-Identifier: GPL-2.0-only */
/* All that was ever mapped into one address space. A later mapping hides what it overlaps. */
#ifndef ZENPMU_PERFDATA_MAPPINGS_H
#define ZENPMU_PERFDATA_MAPPINGS_H

#include <stdbool.h>

#include "timeline.h"

struct object;

struct mapping {
	uint64_t time, start, end;
	uint64_t offset; /* of its start, in the file */
	struct object *object;
	bool executable, is_hugetlb;
};

struct mappings {
	struct mapping *all; /* in the order of time */
	size_t count;

	/* Made by the first search. */
	uint64_t *edges;
	size_t nr_edges;
	struct timeline *nodes;
};

void mappings_add(struct mappings *mappings, struct mapping mapping);
/* Narrows @window. */
const struct mapping *mappings_find(struct mappings *mappings, uint64_t address, uint64_t time,
				    struct window *window);

#endif
