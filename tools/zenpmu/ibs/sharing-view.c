// SPDX-License-Identifier: GPL-2.0-only
/* --sharing */
#include "print.h"
#include "views.h"

#define TEXT_LINES 10

static void start(struct job *job)
{
	job->state = new_array(1, sizeof(struct sharing));
	sharing_init(job->state, job);
}

static void preview(struct job *job, const struct sample *const *samples, size_t count)
{
	for (size_t i = 0; i < count; i++)
		sharing_preview(job->state, samples[i]);
}

static void add(struct job *job, const struct sample *const *samples, size_t count)
{
	for (size_t i = 0; i < count; i++)
		sharing_add(job->state, samples[i]);
}

static void finish(struct job *job)
{
	const struct ibs_options *options = job->options;
	size_t top = options->request.top ?: options->output == OUTPUT_TEXT ? TEXT_LINES : SIZE_MAX;

	sharing_finish(job->state);
	print_sharing(job->recording, job->state, top, options->output);
	sharing_free(job->state);
	free(job->state);
}

const struct ibs_view sharing_view = {
	.needs_names = true, .start = start, .preview = preview, .add = add, .finish = finish
};
