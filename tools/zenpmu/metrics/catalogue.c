// SPDX-License-Identifier: GPL-2.0-only
/* The events and metrics by name. They are compiled in, so the monitor needs no perf. */
#include <stdlib.h>
#include <string.h>

#include "base/sysfs.h"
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

static bool kernel_has(const struct event *event)
{
	return !event->free_source || !encode_events(&event, 1, NULL).missing;
}

const struct definition *catalogue_find(const char *name, int generation)
{
	for (size_t i = 0; i < COUNT_OF(definitions); i++) {
		if (is_for(&definitions[i], generation) && !strcmp(definitions[i].name, name))
			return kernel_has(&definitions[i].event) ? &definitions[i] : NULL;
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
