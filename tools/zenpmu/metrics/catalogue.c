// SPDX-License-Identifier: GPL-2.0-only
/* The events and metrics by name. They are compiled in, so the monitor needs no perf. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"
#include "catalogue.h"

static const struct definition definitions[] = {
#include "catalogue-rows.h"
};

static bool is_for(const struct definition *definition, int generation)
{
	return generation >= definition->first_generation &&
	       generation <= definition->last_generation;
}

static bool can_count(const struct event *event, const struct capabilities *capabilities)
{
	if (event->free_source)
		return capabilities->has_aperf;
	return event->pmu != PMU_DF || capabilities->fabric_width;
}

const struct definition *catalogue_find(const char *name, const struct capabilities *capabilities)
{
	if (capabilities->prefers_aperf && !strcmp(name, "ls_not_halted_cyc"))
		name = "aperf";
	for (size_t i = 0; i < COUNT_OF(definitions); i++) {
		if (is_for(&definitions[i], capabilities->generation) &&
		    !strcmp(definitions[i].name, name))
			return can_count(&definitions[i].event, capabilities) ? &definitions[i]
									      : NULL;
	}
	return NULL;
}

/* perf ignores case too. */
static bool is_in_group(const char *groups, const char *name)
{
	while (*groups) {
		size_t length = strcspn(groups, ";");

		if (length == strlen(name) && !strncasecmp(groups, name, length))
			return true;
		groups += length + (groups[length] == ';');
	}
	return false;
}

const struct definition *catalogue_next_metric(const struct definition *last, const char *name,
					       int generation)
{
	for (const struct definition *next = last ? last + 1 : definitions;
	     next < definitions + COUNT_OF(definitions); next++) {
		if (next->groups && is_for(next, generation) &&
		    (!name || !strcasecmp(next->name, name) || is_in_group(next->groups, name)))
			return next;
	}
	return NULL;
}
