// SPDX-License-Identifier: GPL-2.0-only
#include "base/text.h"
#include "keys.h"
#include "perfdata/details.h"
#include "stacks.h"
#include "view.h"

/* A record has at most 64 KiB. */
#define MAX_DEPTH (65536 / sizeof(uint64_t))

struct stacks {
	enum unit unit;
	const struct column *weight;
	struct tuples frames;
};

static void start(struct job *job)
{
	const char *weight = job->options->weight;
	struct stacks *stacks = job->state = new_array(1, sizeof(*stacks));

	key__require("sym", job->recording, job->columns);
	stacks->frames = (struct tuples)TUPLES(2, 2);
	stacks->unit = job->columns[UNIT_OP].count ? UNIT_OP : UNIT_FETCH;
	job->resolver.wants_lines = job->options->pprof;
	if (!weight) {
		if (stacks->unit == UNIT_OP && job->columns[UNIT_FETCH].count)
			errx(EXIT_USAGE, "%s has op and fetch samples: choose with --unit",
			     job->recording->name);
		return;
	}
	columns__require(job->columns, weight);
	stacks->unit = columns__find(&job->columns[UNIT_OP], weight) ? UNIT_OP : UNIT_FETCH;
	stacks->weight = columns__find(&job->columns[stacks->unit], weight);
	if (!column__is_latency(stacks->weight))
		errx(EXIT_USAGE, "--weight: %s is not a latency", stacks->weight->name);
}

/*
 * The chain is that of the NMI, which comes a little after the sample. So the sampled address takes
 * the place of the first one on its side, and a kernel that was entered only since is left out.
 * A return address lies just after its call. Returns the depth; the leaf is first.
 */
static size_t unwind(const struct recording *recording, const struct sample *sample,
		     uint64_t addresses[MAX_DEPTH])
{
	const uint64_t leaf = sample__address(recording, sample);
	struct cursor chain = { 0 };
	bool is_interrupted = true;
	size_t depth = 0;

	addresses[depth++] = leaf;
	if (sample__event(recording, sample)->sample_type & PERF_SAMPLE_CALLCHAIN)
		chain = sample__chain(recording, sample);
	while (chain.left) {
		uint64_t address = take_u64(&chain);

		if (address >= (uint64_t)PERF_CONTEXT_MAX) {
			is_interrupted = true;
			continue;
		}
		if (is_kernel_address(address) == is_kernel_address(leaf) ? !is_interrupted
									  : is_kernel_address(leaf))
			addresses[depth++] = address - !is_interrupted;
		is_interrupted = false;
	}
	return depth;
}

static void add_stack(struct job *job, const struct sample *sample)
{
	static uint64_t addresses[MAX_DEPTH];
	struct stacks *stacks = job->state;
	const uint64_t time = sample__time(sample);
	const char *comm =
		history__comm(&job->resolver.history, sample->context[CONTEXT_TID], time, &ALWAYS);
	size_t index = tuples__add(&stacks->frames, (uint64_t[]){ 0, word_of(comm ?: UNKNOWN) });

	for (size_t depth = unwind(job->recording, sample, addresses); depth--;) {
		const struct place *place =
			resolver__code(&job->resolver, sample->context[CONTEXT_PID], time,
				       addresses[depth])
				->place;

		index = tuples__add(&stacks->frames, (uint64_t[]){ index + 1, word_of(place) });
	}
	frame_at(&stacks->frames, index)->samples++;
	if (stacks->weight && column__valid(stacks->weight, sample))
		frame_at(&stacks->frames, index)->weight += column__value(stacks->weight, sample);
}

static void add(struct job *job, const struct sample *const *samples, size_t count)
{
	const struct stacks *stacks = job->state;

	for (size_t i = 0; i < count; i++) {
		if (samples[i]->unit == stacks->unit)
			add_stack(job, samples[i]);
	}
}

static void finish(struct job *job)
{
	struct stacks *stacks = job->state;
	const char *weight = stacks->weight ? stacks->weight->name : NULL;

	if (job->options->pprof)
		write_pprof(&stacks->frames, weight, job->options->pprof);
	if (job->options->folded)
		print_folded(&stacks->frames, weight);
	tuples__free(&stacks->frames);
	free(stacks);
}

const struct view stacks_view = { .start = start, .add = add, .finish = finish };
