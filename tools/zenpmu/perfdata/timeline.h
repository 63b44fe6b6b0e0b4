/* SPDX-License-Identifier: GPL-2.0-only */
/* Values that take each other's place as time goes on. */
#ifndef ZENPMU_PERFDATA_TIMELINE_H
#define ZENPMU_PERFDATA_TIMELINE_H

#include "base/array.h"

/* The times, both included, for which an answer holds. */
struct window {
	uint64_t from, to;
};

#define ALWAYS ((struct window){ 0, UINT64_MAX })

struct moment {
	uint64_t time, value;
};

struct timeline {
	struct moment *moments;
	size_t count;
};

/* Times must not fall. */
static inline void timeline_add(struct timeline *line, uint64_t time, uint64_t value)
{
	*append(line->moments, line->count) = (struct moment){ time, value };
}

/* 0 before the first. Narrows @window. */
static inline uint64_t timeline_at(const struct timeline *line, uint64_t time,
				   struct window *window)
{
	size_t past = count_up_to(line->moments, line->count, sizeof(*line->moments), time);

	if (past < line->count && line->moments[past].time <= window->to)
		window->to = line->moments[past].time - 1;
	if (!past)
		return 0;
	if (line->moments[past - 1].time > window->from)
		window->from = line->moments[past - 1].time;
	return line->moments[past - 1].value;
}

#endif
