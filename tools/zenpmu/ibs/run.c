// SPDX-License-Identifier: GPL-2.0-only
/* Reads a recording, once or twice, and takes its samples through the filter to a view. */
#include <inttypes.h>

#include "base/text.h"
#include "filter.h"
#include "perfdata/file.h"
#include "run.h"

struct ibs_run {
	struct job job;
	const struct ibs_view *view;
	struct filter filter;
	struct input input;
	struct recording recording;
	bool has_started, has_history;
	void (*take)(struct job *job, const struct sample *const *samples, size_t count);
};

static bool needs_history(const struct ibs_run *run)
{
	const struct names *keys = &run->job.options->keys;

	for (size_t i = 0; i < keys->count; i++) {
		if (key_needs_history(keys->all[i]))
			return true;
	}
	return run->view->needs_names || filter_needs_history(&run->job.options->conditions);
}

/* Names get their meaning only now: it depends on the machine that recorded. */
static void start(void *state, const struct recording *recording)
{
	struct ibs_run *run = state;
	const struct ibs_options *options = run->job.options;

	if (run->has_started)
		return;
	run->has_started = true;
	if (options->unit != UNIT_NONE && !recording->has_unit[options->unit])
		errx(EXIT_FAILURE, "%s has no %s event with raw samples", recording->name,
		     unit_table(options->unit)->pmu);
	for (enum unit unit = 0; unit < NR_UNITS; unit++) {
		if (recording->has_unit[unit] &&
		    (options->unit == UNIT_NONE || options->unit == unit))
			run->job.columns[unit] = columns_of(unit, recording);
	}
	filter_init(&run->filter, &run->job);
	run->view->start(&run->job);
}

static void take_samples(void *state, const struct sample *samples, size_t count)
{
	const struct sample *chosen[BATCH_SIZE];
	struct ibs_run *run = state;
	size_t nr_chosen = 0;

	for (size_t i = 0; i < count; i++) {
		chosen[nr_chosen] = &samples[i];
		nr_chosen += run->job.columns[samples[i].unit].count &&
			     (!run->filter.count ||
			      filter_passes(&run->filter, &samples[i], run->has_history));
	}
	run->take(&run->job, chosen, nr_chosen);
}

static size_t take_op_records(void *state, const struct op_records *records)
{
	struct ibs_run *run = state;

	return run->view->add_op_records(&run->job, records);
}

static void take_other(void *state, struct recording *recording,
		       const struct perf_event_header *header, struct cursor body)
{
	history_add(&((struct ibs_run *)state)->job.resolver.history, recording, header, body);
}

static void read_recording(struct ibs_run *run, const struct consumer *consumer)
{
	const struct ibs_options *options = run->job.options;

	recording_free(&run->recording);
	run->recording = (struct recording){
		.takes_clock = run->view->takes_clock,
		.wants_context = !run->view->needs_only_registers || options->conditions.count ||
				 options->request.counts.count,
	};
	input_read(&run->input, &run->recording, consumer);
}

static void read_history(struct ibs_run *run)
{
	struct resolver *resolver = &run->job.resolver;

	run->take = run->view->preview;
	input_keep(&run->input);
	resolver_init(resolver, &run->job.options->sources);
	notes_read(&resolver->history.notes, run->input.fd, run->input.name);
	read_recording(run, &(struct consumer){ start, run->take ? take_samples : NULL, take_other,
						run, .activity = "reading the mappings" });
	resolver_start(resolver, &run->recording);
	run->has_history = true;
	if (!recording_has(&run->recording, PERF_SAMPLE_TIME))
		warnx("%s has no times, so names are those at its end: record with --timestamp",
		      run->recording.name);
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
	warn_of(recording, recording->text_lines,
		"lines of text among the records, as 2>&1 puts there, left out");
	for (size_t i = 0; i < recording->nr_events; i++) {
		if (recording->events[i].unit != UNIT_NONE)
			samples += recording->events[i].samples;
	}
	if (!samples)
		errx(EXIT_FAILURE, "%s has no IBS samples: record for longer, or more often",
		     recording->name);
}

void ibs_run(const struct ibs_options *options, const struct ibs_view *view, void *state)
{
	/* The names that it finds last until the program ends. */
	static struct ibs_run run;

	run = (struct ibs_run){
		.job = { .options = options, .recording = &run.recording, .state = state },
		.view = view,
		.input = input_open(options->path),
	};
	if (needs_history(&run))
		read_history(&run);
	run.take = view->add;
	if (!run.has_history || !view->is_complete || !view->is_complete(&run.job))
		read_recording(&run, &(struct consumer){
					     start, take_samples, NULL, &run,
					     view->prints_as_it_goes ? NULL : "reading the samples",
					     view->add_op_records ? take_op_records : NULL });
	if (!run.job.resolver.is_quiet)
		check_samples(&run.recording);
	view->finish(&run.job);
	finish_output();

	for (enum unit unit = 0; unit < NR_UNITS; unit++)
		free(run.job.columns[unit].all);
	filter_free(&run.filter);
	recording_free(&run.recording);
	input_close(&run.input);
}
