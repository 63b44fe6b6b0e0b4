// SPDX-License-Identifier: GPL-2.0-only
/* The overview, --count and --latency. */
#include "print.h"
#include "view.h"

static void start(struct job *job)
{
	struct summary *units = job->state = new_array(NR_UNITS, sizeof(*units));

	request__require(&job->options->request, job->columns);
	for (enum unit unit = 0; unit < NR_UNITS; unit++) {
		if (job->columns[unit].count)
			summary__init(&units[unit], unit, &job->columns[unit],
				      &job->options->request);
	}
}

static void add(struct job *job, const struct sample *const *samples, size_t count)
{
	struct summary *units = job->state;

	if (!units[UNIT_OP].pmu || !units[UNIT_FETCH].pmu) {
		summary__add(&units[units[UNIT_OP].pmu ? UNIT_OP : UNIT_FETCH], samples, count);
		return;
	}
	for (enum unit unit = 0; unit < NR_UNITS; unit++) {
		const struct sample *chosen[BATCH_SIZE] = { NULL };
		size_t nr_chosen = 0;

		for (size_t i = 0; i < count; i++) {
			chosen[nr_chosen] = samples[i];
			nr_chosen += samples[i]->unit == unit;
		}
		summary__add(&units[unit], chosen, nr_chosen);
	}
}

static void finish(struct job *job)
{
	struct summary *units = job->state;

	for (enum unit unit = 0; unit < NR_UNITS; unit++) {
		if (units[unit].pmu)
			summary__finish(&units[unit]);
	}
	if (job->options->output == OUTPUT_JSON)
		print_summary_json(job->recording, units);
	else if (job->options->output == OUTPUT_CSV)
		print_summary_csv(units);
	else
		print_summary_text(job->recording, units);
	for (enum unit unit = 0; unit < NR_UNITS; unit++)
		summary__free(&units[unit]);
	free(units);
}

const struct view summary_view = { .start = start, .add = add, .finish = finish };
