/* SPDX-License-Identifier: GPL-2.0-only */
/* The conditions of --where. */
#ifndef ZENPMU_IBS_FILTER_H
#define ZENPMU_IBS_FILTER_H

#include "column.h"

struct condition;

struct filter {
	struct condition *conditions;
	size_t count;
};

void filter__add(struct filter *filter, const char *text, const struct columns units[NR_UNITS]);
bool filter__passes(const struct filter *filter, const struct sample *sample);
void filter__free(struct filter *filter);

#endif
