/* SPDX-License-Identifier: GPL-2.0-only */
/* The conditions of --where. Each of the names is a list of them. */
#ifndef ZENPMU_IBS_FILTER_H
#define ZENPMU_IBS_FILTER_H

#include "keys.h"

struct condition;

struct filter {
	struct condition *conditions;
	size_t count;
};

bool filter_needs_history(const struct names *lists);
void filter_init(struct filter *filter, struct job *job);
/* Until there is a history, every sample meets the conditions on names. */
bool filter_passes(const struct filter *filter, const struct sample *sample, bool has_history);
void filter_free(struct filter *filter);

#endif
