// SPDX-License-Identifier: GPL-2.0-only
#include <sys/param.h>

#include "base/text.h"
#include "stacks.h"

/* A record has at most 64 KiB. */
#define MAX_DEPTH (65536 / sizeof(uint64_t))
#define NO_FRAMES ((struct tuples)TUPLES(2, sizeof(struct frame) / sizeof(uint64_t) - 2))

void stacks_init(struct stacks *stacks, struct job *job, enum unit unit,
		 const struct column *latency)
{
	*stacks = (struct stacks){ unit, latency, NO_FRAMES, .first_time = UINT64_MAX };
	job->resolver.wants_lines = true;
}

/*
 * The chain is that of the NMI, which comes a little after the sample. So the sampled address takes
 * the place of the first one on its side, and a kernel that was entered only since is left out.
 * A return address lies just after its call.
 */
size_t unwind(const struct recording *recording, const struct sample *sample,
	      const uint64_t **addresses)
{
	const uint64_t leaf = sample_address(recording, sample);
	static uint64_t found[MAX_DEPTH];
	struct cursor chain = { 0 };
	bool is_interrupted = true;
	size_t depth = 0;

	*addresses = found;
	found[depth++] = leaf;
	if (sample_event(recording, sample)->sample_type & PERF_SAMPLE_CALLCHAIN &&
	    !(sample_task(sample) & IN_GUEST))
		chain = sample_chain(recording, sample);
	while (chain.left) {
		uint64_t address = take_u64(&chain);

		if (address >= (uint64_t)PERF_CONTEXT_MAX) {
			is_interrupted = true;
			continue;
		}
		if (is_kernel_address(address) == is_kernel_address(leaf) ? !is_interrupted
									  : is_kernel_address(leaf))
			found[depth++] = address - !is_interrupted;
		is_interrupted = false;
	}
	return depth;
}

/* Both the caller and the result are an index plus one. */
static uint64_t callee(struct tuples *frames, uint64_t caller, const void *what)
{
	return tuples_add(frames, (uint64_t[]){ caller, word_of(what) }) + 1;
}

void stacks_add(struct stacks *stacks, struct job *job, const struct sample *sample)
{
	const uint64_t time = sample_time(sample), *addresses;
	const char *comm;
	struct frame *leaf;
	uint64_t frame;

	if (sample->unit != stacks->unit)
		return;
	comm = history_comm(&job->resolver.history, sample->context[CONTEXT_TID], time, &ALWAYS);
	frame = callee(&stacks->frames, 0, comm ?: UNKNOWN);
	stacks->last_root = frame;
	for (size_t depth = unwind(job->recording, sample, &addresses); depth--;)
		frame = callee(
			&stacks->frames, frame,
			resolver_code(&job->resolver, sample_task(sample), time, addresses[depth]));
	leaf = frame_at(&stacks->frames, frame - 1);
	amount_add(&leaf->amount, (struct amount){ 1, sample->weight });
	if (stacks->latency && column_valid(stacks->latency, sample))
		leaf->latency += column_value(stacks->latency, sample) * sample->weight;
	stacks->first_time = MIN(stacks->first_time, time);
	stacks->last_time = MAX(stacks->last_time, time);
}

static const char *marked_symbol(const struct place *place)
{
	if (!place->object || place->object->kind == OBJECT_FILE ||
	    place->object->kind == OBJECT_MEMORY)
		return place->symbol;
	return interned("%s_[%c]", place->symbol, place->object->kind == OBJECT_JIT ? 'j' : 'k');
}

static uint64_t add_named(struct tuples *named, uint64_t caller, const struct place *place)
{
	caller = callee(named, caller, marked_symbol(place));
	for (size_t i = place->nr_frames; i > 1; i--)
		caller = callee(named, caller, interned("%s_[i]", place->frames[i - 2].function));
	return caller;
}

struct tuples stacks_by_name(const struct stacks *stacks)
{
	uint64_t *merged = new_array(stacks->frames.count, sizeof(*merged));
	struct tuples named = NO_FRAMES;

	for (size_t i = 0; i < stacks->frames.count; i++) {
		const struct frame *frame = frame_at(&stacks->frames, i);
		const void *what = pointer_of(frame->what);

		merged[i] = frame->caller ? add_named(&named, merged[frame->caller - 1], what)
					  : callee(&named, 0, what);
		amount_add(&frame_at(&named, merged[i] - 1)->amount, frame->amount);
		frame_at(&named, merged[i] - 1)->latency += frame->latency;
	}
	free(merged);
	return named;
}
