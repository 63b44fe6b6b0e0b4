// SPDX-License-Identifier: GPL-2.0-only
/*
 * A program may map the same addresses a million times, and nothing records an unmapping. So the
 * starts and ends cut the addresses into pieces, which are the leaves of a binary tree. A mapping
 * is noted in the few nodes that together cover it, and a search asks each node above its leaf.
 */
#include <sys/param.h>

#include "mappings.h"

void mappings_add(struct mappings *mappings, struct mapping mapping)
{
	if (mapping.start < mapping.end)
		*append(mappings->all, mappings->count) = mapping;
}

static int by_value(const void *left, const void *right)
{
	return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

static void find_edges(struct mappings *mappings)
{
	uint64_t *edges = new_array(2 * mappings->count, sizeof(*edges));

	for (size_t i = 0; i < mappings->count; i++) {
		edges[2 * i] = mappings->all[i].start;
		edges[2 * i + 1] = mappings->all[i].end;
	}
	sort_array(edges, 2 * mappings->count, by_value);
	for (size_t i = 0; i < 2 * mappings->count; i++) {
		if (!i || edges[i] != edges[i - 1])
			edges[mappings->nr_edges++] = edges[i];
	}
	mappings->edges = edges;
}

/* Node n has the children 2n and 2n + 1. The first leaf is for what lies below all edges. */
static size_t leaf_of(const struct mappings *mappings, uint64_t address)
{
	return mappings->nr_edges + 1 +
	       count_up_to(mappings->edges, mappings->nr_edges, sizeof(uint64_t), address);
}

static void make_tree(struct mappings *mappings)
{
	find_edges(mappings);
	mappings->nodes = new_array(2 * (mappings->nr_edges + 1), sizeof(*mappings->nodes));
	for (size_t i = 0; i < mappings->count; i++) {
		const struct mapping *mapping = &mappings->all[i];
		size_t first = leaf_of(mappings, mapping->start);

		for (size_t end = leaf_of(mappings, mapping->end); first < end;
		     first /= 2, end /= 2) {
			if (first % 2)
				timeline_add(&mappings->nodes[first++], mapping->time, i + 1);
			if (end % 2)
				timeline_add(&mappings->nodes[--end], mapping->time, i + 1);
		}
	}
}

const struct mapping *mappings_find(struct mappings *mappings, uint64_t address, uint64_t time,
				    struct window *window)
{
	uint64_t latest = 0;

	if (!mappings->nodes)
		make_tree(mappings);
	for (size_t node = leaf_of(mappings, address); node; node /= 2) {
		uint64_t found = timeline_at(&mappings->nodes[node], time, window);

		latest = MAX(latest, found);
	}
	return latest ? &mappings->all[latest - 1] : NULL;
}
