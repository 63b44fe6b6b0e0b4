// SPDX-License-Identifier: GPL-2.0-only
/* --folded and --pprof */
#include "print.h"
#include "views.h"

static void start(struct job *job)
{
	const struct ibs_options *options = job->options;
	enum unit unit = job->columns[UNIT_OP].count ? UNIT_OP : UNIT_FETCH;
	const struct column *latency = NULL;

	key_require(job, "sym", options->folded ? "--folded" : "--pprof");
	if (options->weight) {
		columns_require(job->columns, options->weight, "--weight");
		unit = columns_find(&job->columns[UNIT_OP], options->weight) ? UNIT_OP : UNIT_FETCH;
		latency = columns_find(&job->columns[unit], options->weight);
		if (!column_is_latency(latency))
			errx(EXIT_USAGE, "--weight: %s is not a latency", latency->name);
	} else if (unit == UNIT_OP && job->columns[UNIT_FETCH].count) {
		errx(EXIT_USAGE, "%s has op and fetch samples: choose with --unit",
		     job->recording->name);
	}
	job->state = new_array(1, sizeof(struct stacks));
	stacks_init(job->state, job, unit, latency);
}

static void add(struct job *job, const struct sample *const *samples, size_t count)
{
	for (size_t i = 0; i < count; i++)
		stacks_add(job->state, job, samples[i]);
}

static void finish(struct job *job)
{
	struct stacks *stacks = job->state;

	if (job->options->pprof)
		write_pprof(stacks, job->recording, job->options->pprof);
	if (job->options->folded)
		print_folded(stacks);
	tuples_free(&stacks->frames);
	free(stacks);
}

const struct ibs_view stacks_view = {
	.needs_names = true, .start = start, .add = add, .finish = finish
};
