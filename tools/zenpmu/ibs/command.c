// SPDX-License-Identifier: GPL-2.0-only
/* zenpmu ibs: takes the samples of a recording through the filter to a view. */
#include <inttypes.h>

#include "base/text.h"
#include "command.h"
#include "filter.h"
#include "keys.h"
#include "perfdata/file.h"
#include "record.h"
#include "view.h"

#define BUSIEST_FUNCTIONS 15

struct run {
	struct job job;
	const struct view *view;
	struct filter filter;
	struct input input;
	struct recording recording;
	bool has_started;
	void (*take)(struct job *job, const struct sample *const *samples, size_t count);
};

static const struct view *view_for(const struct ibs_options *options)
{
	if (options->rows)
		return &rows_view;
	if (options->keys.count)
		return &groups_view;
	if (options->sharing)
		return &sharing_view;
	return options->folded || options->pprof ? &stacks_view : &summary_view;
}

static bool needs_history(const struct run *run)
{
	const struct names *keys = &run->job.options->keys;

	for (size_t i = 0; i < keys->count; i++) {
		if (key__needs_history(keys->all[i]))
			return true;
	}
	return run->view == &sharing_view || run->view == &stacks_view;
}

/* Names get their meaning only now: it depends on the machine that recorded. */
static void start(void *state, const struct recording *recording)
{
	struct run *run = state;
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
			run->job.columns[unit] = columns__of(unit, recording);
	}
	for (size_t i = 0; i < options->conditions.count; i++)
		filter__add(&run->filter, options->conditions.all[i], run->job.columns);
	run->view->start(&run->job);
}

static void take_samples(void *state, const struct sample *samples, size_t count)
{
	const struct sample *chosen[BATCH_SIZE];
	struct run *run = state;
	size_t nr_chosen = 0;

	for (size_t i = 0; i < count; i++) {
		chosen[nr_chosen] = &samples[i];
		nr_chosen += run->job.columns[samples[i].unit].count &&
			     (!run->filter.count || filter__passes(&run->filter, &samples[i]));
	}
	run->take(&run->job, chosen, nr_chosen);
}

static void take_other(void *state, struct recording *recording,
		       const struct perf_event_header *header, struct cursor body)
{
	history__add(&((struct run *)state)->job.resolver.history, recording, header, body);
}

static void read_recording(struct run *run, const struct consumer *consumer)
{
	const struct ibs_options *options = run->job.options;

	recording__free(&run->recording);
	run->recording = (struct recording){
		.wants_context = run->view != &summary_view || options->conditions.count ||
				 options->request.counts.count,
	};
	input__read(&run->input, &run->recording, consumer);
}

static void read_history(struct run *run)
{
	run->take = run->view->preview;
	input__keep(&run->input);
	resolver__init(&run->job.resolver, &run->job.options->sources);
	read_recording(run, &(struct consumer){ start, run->take ? take_samples : NULL, take_other,
						run, "reading the mappings" });
	resolver__start(&run->job.resolver, &run->recording);
	if (!recording__has(&run->recording, PERF_SAMPLE_TIME))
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

static void show(const struct ibs_options *options)
{
	/* The names that it finds last until the program ends. */
	static struct run run;

	run = (struct run){
		.job = { .options = options, .recording = &run.recording },
		.view = view_for(options),
		.input = input__open(options->path),
	};
	if (needs_history(&run))
		read_history(&run);
	run.take = run.view->add;
	read_recording(&run, &(struct consumer){ start, take_samples, NULL, &run,
						 options->rows ? NULL : "reading the samples" });
	check_samples(&run.recording);
	run.view->finish(&run.job);
	finish_output();

	for (enum unit unit = 0; unit < NR_UNITS; unit++)
		free(run.job.columns[unit].all);
	filter__free(&run.filter);
	recording__free(&run.recording);
	input__close(&run.input);
}

static int record_and_show(int argc, char **argv)
{
	char keys[] = "sym,dso", latencies[] = "DcMissLat";
	struct ibs_options options = DEFAULT_IBS_OPTIONS;
	struct record_options request;
	int status;

	record_options__parse(&request, argc, argv);
	status = record(&request);
	options.path = request.path;
	show(&options);
	names__add(&options.keys, keys);
	names__add(&options.request.latencies, latencies);
	options.request.top = BUSIEST_FUNCTIONS;
	show(&options);
	ibs_options__free(&options);
	return status;
}

int cmd_ibs(int argc, char **argv)
{
	struct ibs_options options;

	if (argc > 1 && !strcmp(argv[1], "record"))
		return record_and_show(argc - 1, argv + 1);
	ibs_options__parse(&options, argc, argv);
	show(&options);
	ibs_options__free(&options);
	return EXIT_SUCCESS;
}
