/* SPDX-License-Identifier: GPL-2.0-only */
/* One question to a recording: its samples go through the filter to a view. */
#ifndef ZENPMU_IBS_JOB_H
#define ZENPMU_IBS_JOB_H

#include "options.h"
#include "symbols/resolver.h"

struct job {
	const struct ibs_options *options;
	const struct recording *recording;
	struct columns columns[NR_UNITS]; /* none for a unit that is left out */
	struct resolver resolver; /* if anything needs names */
	void *state; /* the view's own */
};

/* It gets at most BATCH_SIZE samples at a time. Finishing prints, and frees the state. */
struct ibs_view {
	bool needs_names, needs_only_registers, prints_as_it_goes, takes_clock;
	void (*start)(struct job *job);
	/*
	 * Sees every sample before any has a name, and so also those that a condition on a name
	 * will leave out. add() sees them all again, unless is_complete() then says otherwise.
	 */
	void (*preview)(struct job *job, const struct sample *const *samples, size_t count);
	bool (*is_complete)(struct job *job);
	void (*add)(struct job *job, const struct sample *const *samples, size_t count);
	/* As a consumer's. It is not for a job that has conditions. */
	size_t (*add_op_records)(struct job *job, const struct op_records *records);
	void (*finish)(struct job *job);
};

#endif
