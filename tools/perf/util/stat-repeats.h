/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef __PERF_STAT_REPEATS_H
#define __PERF_STAT_REPEATS_H

#include <string.h>

#include "evlist.h"
#include "evsel.h"

/*
 * How often the same event is on the same PMU earlier in the list. A name that
 * several PMUs know gives one evsel on each, and those all have the same number.
 */
static inline int evsel__earlier_repeats(struct evsel *evsel)
{
	struct evsel *pos;
	int repeats = 0;

	evlist__for_each_entry(evsel->evlist, pos) {
		if (pos == evsel)
			break;
		repeats += pos->core.attr.type == evsel->core.attr.type && pos->pmu == evsel->pmu &&
			   pos->cgrp == evsel->cgrp &&
			   !strcmp(evsel__name(pos), evsel__name(evsel));
	}
	return repeats;
}

#endif
