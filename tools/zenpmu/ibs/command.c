// SPDX-License-Identifier: GPL-2.0-only
/* zenpmu ibs: takes the samples of a recording through the filter, to rows or to a summary. */
#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

#include "alloc.h"
#include "command.h"
#include "file.h"
#include "filter.h"
#include "options.h"
#include "print.h"
#include "rows.h"

struct job {
	struct ibs_options options;
	struct columns columns[NR_UNITS]; /* none for a unit that is left out */
	struct filter filter;
	struct rows rows;
	struct summary summaries[NR_UNITS];
};

static void require_all(const struct job *job, const struct names *names)
{
	for (size_t i = 0; i < names->count; i++) {
		if (strcasecmp(names->all[i], "all"))
			columns__require(job->columns, names->all[i]);
	}
}

/* Names get their meaning only now: it depends on the machine that recorded. */
static void start(void *state, const struct recording *recording)
{
	struct job *job = state;
	const struct ibs_options *options = &job->options;

	if (options->unit != UNIT_NONE && !recording->has_unit[options->unit])
		errx(EXIT_FAILURE, "%s has no %s event with raw samples", recording->name,
		     unit_table(options->unit)->pmu);
	for (enum unit unit = 0; unit < NR_UNITS; unit++) {
		if (recording->has_unit[unit] &&
		    (options->unit == UNIT_NONE || options->unit == unit))
			job->columns[unit] = columns__of(unit, recording);
	}
	for (size_t i = 0; i < options->conditions.count; i++)
		filter__add(&job->filter, options->conditions.all[i], job->columns);

	if (options->rows) {
		rows__start(&job->rows, job->columns, &options->fields,
			    options->output == OUTPUT_JSON);
		return;
	}
	require_all(job, &options->request.counts);
	require_all(job, &options->request.latencies);
	for (enum unit unit = 0; unit < NR_UNITS; unit++) {
		if (job->columns[unit].count)
			summary__init(&job->summaries[unit], unit, &job->columns[unit],
				      &options->request);
	}
}

static void take_samples(void *state, const struct sample *samples, size_t count)
{
	const struct sample *chosen[BATCH_SIZE];
	struct job *job = state;

	for (size_t i = 0; job->options.rows && i < count; i++) {
		if (job->columns[samples[i].unit].count &&
		    filter__passes(&job->filter, &samples[i]))
			rows__print(&job->rows, &samples[i]);
	}
	for (enum unit unit = 0; unit < NR_UNITS; unit++) {
		size_t nr_chosen = 0;

		if (!job->summaries[unit].pmu)
			continue;
		for (size_t i = 0; i < count; i++) {
			chosen[nr_chosen] = &samples[i];
			nr_chosen +=
				samples[i].unit == unit &&
				(!job->filter.count || filter__passes(&job->filter, &samples[i]));
		}
		summary__add(&job->summaries[unit], chosen, nr_chosen);
	}
}

static void warn_of(const struct recording *recording, uint64_t count, const char *what)
{
	if (count)
		warnx("%s: %s: %" PRIu64, recording->name, what, count);
}

static void check_samples(const struct recording *recording)
{
	uint64_t samples = 0;

	warn_of(recording, recording->lost, "records that were lost while recording");
	warn_of(recording, recording->strays, "samples of an unknown event, left out");
	warn_of(recording, recording->invalid, "samples without En and Val, left out");
	warn_of(recording, recording->short_samples, "samples with short raw data");
	for (size_t i = 0; i < recording->nr_events; i++) {
		if (recording->events[i].unit != UNIT_NONE)
			samples += recording->events[i].samples;
	}
	if (!samples)
		errx(EXIT_FAILURE, "%s has no IBS samples: record for longer, or more often",
		     recording->name);
}

static void print_summary(struct job *job, const struct recording *recording)
{
	for (enum unit unit = 0; unit < NR_UNITS; unit++) {
		if (job->summaries[unit].pmu)
			summary__finish(&job->summaries[unit]);
	}
	if (job->options.output == OUTPUT_JSON)
		print_summary_json(recording, job->summaries);
	else if (job->options.output == OUTPUT_CSV)
		print_summary_csv(job->summaries);
	else
		print_summary_text(recording, job->summaries);
}

int cmd_ibs(int argc, char **argv)
{
	struct recording recording = { 0 };
	struct job job = { 0 };
	const struct consumer consumer = { start, take_samples, &job };

	ibs_options__parse(&job.options, argc, argv);
	recording.wants_context = job.options.rows || job.options.conditions.count ||
				  job.options.request.counts.count;
	file__read(job.options.path, &recording, &consumer);
	check_samples(&recording);
	if (!job.options.rows)
		print_summary(&job, &recording);
	if (fflush(stdout) || ferror(stdout))
		err(EXIT_FAILURE, "cannot write the output");

	for (enum unit unit = 0; unit < NR_UNITS; unit++) {
		summary__free(&job.summaries[unit]);
		free(job.columns[unit].all);
	}
	rows__free(&job.rows);
	filter__free(&job.filter);
	recording__free(&recording);
	ibs_options__free(&job.options);
	return EXIT_SUCCESS;
}
