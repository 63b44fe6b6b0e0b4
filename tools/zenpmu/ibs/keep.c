// SPDX-License-Identifier: GPL-2.0-only
#include "base/text.h"
#include "keep.h"
#include "perfdata/thin-out.h"
#include "run.h"
#include "stacks.h"
#include "workloads/cgroup-tree.h"

struct keeping {
	struct known_cgroups *known;
	const struct choice *choices;
	int nr_choices;
	struct tuples sampled_cgroups;
};

static void note_cgroup(void *context, uint64_t id, const char *path)
{
	struct known_cgroups *known = context;

	notes_set(&known->paths, NOTE_CGROUP, id, path);
	workloads_find(&known->workloads, path);
}

void keep_cgroups(struct known_cgroups *known)
{
	if (!cgroup_tree()->is_partial)
		cgroup_walk(note_cgroup, known);
	workloads_start_round(&known->workloads);
}

static void start(struct job *job)
{
	job->resolver.is_quiet = true;
}

static void add_cgroups(struct job *job, const struct sample *const *samples, size_t count)
{
	struct keeping *keeping = job->state;

	for (size_t i = 0; recording_has(job->recording, SAMPLE_CGROUP) && i < count; i++)
		tuples_add(&keeping->sampled_cgroups,
			   (uint64_t[]){ sample_cgroup(job->recording, samples[i]) });
}

static const char *path_of(const struct job *job, uint64_t id)
{
	const struct keeping *keeping = job->state;
	const char *shown = history_cgroup(&job->resolver.history, id);

	return notes_find(&keeping->known->paths, NOTE_CGROUP, id)
		       ?: shown ? unescaped(shown)
				: NULL;
}

static bool is_wanted(void *state, uint64_t id)
{
	const struct keeping *keeping = ((struct job *)state)->state;
	const char *path = path_of(state, id);

	for (int i = 0; path && i < keeping->nr_choices; i++) {
		if (choice_has(&keeping->choices[i], &keeping->known->workloads, path))
			return true;
	}
	return false;
}

static void drop_others(struct job *job)
{
	thin_out(job->options->path, is_wanted, job);
}

static void run(const char *path, struct keeping keeping, const struct ibs_view *view)
{
	struct ibs_options options = DEFAULT_IBS_OPTIONS;

	options.path = path;
	keeping.sampled_cgroups = (struct tuples)TUPLES(1, 0);
	ibs_run(&options, view, &keeping);
	tuples_free(&keeping.sampled_cgroups);
}

static void keep_only_cgroups(const char *path, struct known_cgroups *known,
			      const struct choice *choices, int count)
{
	run(path, (struct keeping){ known, choices, .nr_choices = count },
	    &(struct ibs_view){ .needs_names = true,
				.takes_clock = true,
				.start = start,
				.add = add_cgroups,
				.finish = drop_others });
}

/* What has been asked for is what is kept. */
static void ask_for_names(struct job *job, const struct sample *const *samples, size_t count)
{
	const struct column *data = columns_find(&job->columns[UNIT_OP], "IbsDCLinAd");

	add_cgroups(job, samples, count);
	for (size_t i = 0; i < count; i++) {
		const uint64_t task = sample_task(samples[i]), time = sample_time(samples[i]);
		const uint64_t *addresses;

		for (size_t depth = unwind(job->recording, samples[i], &addresses); depth--;)
			resolver_code(&job->resolver, task, time, addresses[depth]);
		if (data && column_valid(data, samples[i]))
			resolver_data(&job->resolver, task, time, column_word(data, samples[i]));
	}
}

static void write_notes(struct job *job)
{
	const struct keeping *keeping = job->state;
	struct notes *notes = &job->resolver.history.notes;

	resolver_keep(&job->resolver);
	for (size_t i = 0; i < keeping->sampled_cgroups.count; i++) {
		uint64_t id = *tuples_row(&keeping->sampled_cgroups, i);
		const char *path = path_of(job, id);

		if (!path)
			continue;
		notes_set(notes, NOTE_CGROUP, id, path);
		notes_set(notes, NOTE_WORKLOAD, id,
			  intern(whole_of(workloads_find(&keeping->known->workloads, path))->name));
	}
	notes_append(notes, job->options->path);
}

static void keep_names(const char *path, struct known_cgroups *known)
{
	run(path, (struct keeping){ .known = known },
	    &(struct ibs_view){ .needs_names = true,
				.takes_clock = true,
				.start = start,
				.add = ask_for_names,
				.finish = write_notes });
}

void complete_recording(const char *path, struct known_cgroups *known, const struct choice *choices,
			int count)
{
	if (count)
		keep_only_cgroups(path, known, choices, count);
	keep_names(path, known);
	tuples_free(&known->paths.texts);
	workloads_free(&known->workloads);
}
