// SPDX-License-Identifier: GPL-2.0-only
/* The overview, --count and --latency. */
#include "op-overview.h"
#include "print.h"
#include "views.h"

struct summaries {
	struct summary units[NR_UNITS];
	struct op_overview *overview; /* from the first record that it gets */
};

static void start(struct job *job)
{
	struct summaries *summaries = job->state = new_array(1, sizeof(*summaries));
	struct summary *units = summaries->units;

	request_require(&job->options->request, job->columns);
	for (enum unit unit = 0; unit < NR_UNITS; unit++) {
		if (job->columns[unit].count)
			summary_init(&units[unit], unit, &job->columns[unit],
				     &job->options->request);
		units[unit].basis = recording_basis(job->recording, unit);
	}
}

static void add(struct job *job, const struct sample *const *samples, size_t count)
{
	struct summary *units = ((struct summaries *)job->state)->units;

	if (!units[UNIT_OP].pmu || !units[UNIT_FETCH].pmu) {
		summary_add(&units[units[UNIT_OP].pmu ? UNIT_OP : UNIT_FETCH], samples, count);
		return;
	}
	for (enum unit unit = 0; unit < NR_UNITS; unit++) {
		const struct sample *chosen[BATCH_SIZE] = { NULL };
		size_t nr_chosen = 0;

		for (size_t i = 0; i < count; i++) {
			chosen[nr_chosen] = samples[i];
			nr_chosen += samples[i]->unit == unit;
		}
		summary_add(&units[unit], chosen, nr_chosen);
	}
}

static size_t add_op_records(struct job *job, const struct op_records *records)
{
	struct summaries *summaries = job->state;

	if (!summaries->overview)
		summaries->overview =
			op_overview_new(&summaries->units[UNIT_OP], job->recording->machine_facts);
	return op_overview_add(summaries->overview, records);
}

static void finish(struct job *job)
{
	struct summaries *summaries = job->state;
	struct summary *units = summaries->units;

	if (summaries->overview)
		op_overview_finish(summaries->overview);
	for (enum unit unit = 0; unit < NR_UNITS; unit++) {
		if (units[unit].pmu)
			summary_finish(&units[unit]);
	}
	if (job->options->output == OUTPUT_JSON)
		print_summary_json(job->recording, units);
	else if (job->options->output == OUTPUT_CSV)
		print_summary_csv(units);
	else
		print_summary_text(job->recording, units);
	for (enum unit unit = 0; unit < NR_UNITS; unit++)
		summary_free(&units[unit]);
	free(summaries);
}

const struct ibs_view summary_view = {
	.needs_only_registers = true, .start = start, .add = add, .finish = finish
};

const struct ibs_view overview_view = {
	.needs_only_registers = true,
	.start = start,
	.add = add,
	.add_op_records = add_op_records,
	.finish = finish,
};
