/* SPDX-License-Identifier: GPL-2.0-only */
/* The things that zenpmu ibs can make of the samples that pass its filter. */
#ifndef ZENPMU_IBS_VIEW_H
#define ZENPMU_IBS_VIEW_H

#include "column.h"
#include "options.h"
#include "perfdata/resolver.h"

struct job {
	const struct ibs_options *options;
	const struct recording *recording;
	struct columns columns[NR_UNITS]; /* none for a unit that is left out */
	struct resolver resolver; /* if the view needs it */
	void *state; /* the view's own */
};

/* It gets at most BATCH_SIZE samples at a time. Finishing prints, and frees the state. */
struct view {
	void (*start)(struct job *job);
	/* If there is one, it sees every sample before add() sees any. */
	void (*preview)(struct job *job, const struct sample *const *samples, size_t count);
	void (*add)(struct job *job, const struct sample *const *samples, size_t count);
	void (*finish)(struct job *job);
};

extern const struct view summary_view, rows_view, groups_view, sharing_view, stacks_view;

#endif
