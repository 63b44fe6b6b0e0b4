// SPDX-License-Identifier: GPL-2.0-only
/*
 * perf writes one CPU's buffer at a time, so most records come in long runs of one event and one
 * layout. Only the first of a run is parsed field by field.
 */
#include <endian.h>
#include <linux/perf_event.h>
#include <sys/param.h>

#include "batch.h"
#include "details.h"

#define HEADER_SIZE sizeof(struct perf_event_header)
#define CAPS_SIZE sizeof(uint32_t)
/* Twenty seconds of a core. It keeps the sums within a word. */
#define LONGEST_PERIOD (UINT64_C(1) << 36)

struct sample_run {
	const unsigned char *first;
	size_t count, record_size;
	struct recorded_event *event;
	size_t raw_offset; /* in a record, of the size that leads the raw data */
	uint32_t raw_size;
};

static const unsigned char *record_at(const struct sample_run *run, size_t index)
{
	return run->first + index * run->record_size;
}

static struct recorded_event *event_of(struct recording *recording, struct cursor body)
{
	uint64_t id;

	if (recording->nr_events == 1)
		return recording->events;

	take(&body, 1, recording->id_offset);
	id = take_u64(&body);
	if (body.overrun)
		recording_damaged(recording, "a sample ends before its id");
	return recording_find_event(recording, id);
}

static inline void skip_to_raw_data(struct cursor *body, const struct recorded_event *event)
{
	take(body, 1, event->fixed_size);
	skip_counts(body, event);
	if (event->sample_type & PERF_SAMPLE_CALLCHAIN)
		take(body, take_u64(body), sizeof(uint64_t));
}

static void find_raw_data(const struct recording *recording, struct sample_run *run,
			  struct cursor body)
{
	skip_to_raw_data(&body, run->event);
	run->raw_offset = body.at - run->first;
	run->raw_size = take_u32(&body);
	take(&body, run->raw_size, 1);
	if (body.overrun)
		recording_damaged(recording, "a sample is shorter than its fields");
}

/* Counter values and call chains vary in length, so raw data can move in records of one size. */
static bool has_one_layout(const struct recorded_event *event)
{
	return !(event->sample_type & (PERF_SAMPLE_READ | PERF_SAMPLE_CALLCHAIN));
}

static void extend(const struct recording *recording, struct sample_run *run, size_t bytes,
		   size_t room)
{
	static const struct perf_event_header layout = { .type = UINT32_MAX, .size = UINT16_MAX };
	const uint64_t mask = load_u64((const void *)&layout), header = load_u64(run->first) & mask;
	const size_t id_offset = HEADER_SIZE + recording->id_offset;
	const size_t most = has_one_layout(run->event) ? MIN(room, bytes / run->record_size) : 1;
	size_t count = 1;

	for (; count < most; count++) {
		const unsigned char *record = record_at(run, count);

		if ((load_u64(record) & mask) != header ||
		    load_u32(record + run->raw_offset) != run->raw_size ||
		    (recording->nr_events > 1 &&
		     load_u64(record + id_offset) != load_u64(run->first + id_offset)))
			break;
	}
	run->count = count;
}

static const unsigned char *raw_data(const struct sample_run *run, size_t index)
{
	return record_at(run, index) + run->raw_offset + sizeof(run->raw_size);
}

/* Its registers are all there, and in this machine's byte order. */
static bool is_whole(const struct sample_run *run)
{
	return le16toh(1) == 1 &&
	       run->raw_size >=
		       CAPS_SIZE + unit_table(run->event->unit)->nr_registers * sizeof(uint64_t);
}

static void read_registers(struct recording *recording, const struct sample_run run,
			   struct sample *samples)
{
	const struct ibs_unit *unit = unit_table(run.event->unit);
	const unsigned int machine_facts = recording->machine_facts;
	const size_t word = sizeof(uint64_t);

	if (!is_whole(&run)) {
		for (size_t i = 0; i < run.count; i++) {
			struct ibs_sample *ibs = &samples[i].ibs;

			ibs_sample__read(ibs, unit, machine_facts, raw_data(&run, i), run.raw_size);
			recording->short_samples += ibs->size < ibs->full_size;
		}
		return;
	}

	/* The call above goes byte by byte, which takes longer than all the rest. */
	for (size_t i = 0; i < run.count; i++) {
		struct ibs_sample *ibs = &samples[i].ibs;

		if (unit == &ibs_op_unit)
			memcpy(ibs->registers, raw_data(&run, i) + CAPS_SIZE,
			       IBS_OP_REGISTERS * word);
		else
			memcpy(ibs->registers, raw_data(&run, i) + CAPS_SIZE,
			       IBS_FETCH_REGISTERS * word);
		ibs->unit = unit;
		ibs->nr_registers = unit->nr_registers;
		ibs->facts = machine_facts;
	}
	for (size_t i = 0; i < run.count; i++)
		samples[i].ibs.facts = machine_facts | unit->facts(&samples[i].ibs);
}

/* A missing field has offset 0, which a valid sample can spare, and its fact is clear. */
static void read_context(const struct recording *recording, const struct recorded_event *event,
			 const unsigned char *record, struct sample *sample)
{
	const unsigned char *body = record + HEADER_SIZE;
	uint64_t *context = sample->context;

	context[CONTEXT_EVENT] = event - recording->events;
	context[CONTEXT_TIME] = load_u64(body + event->offsets[CONTEXT_TIME]);
	context[CONTEXT_CPU] = load_u32(body + event->offsets[CONTEXT_CPU]);
	context[CONTEXT_PID] = load_u32(body + event->offsets[CONTEXT_PID]);
	context[CONTEXT_TID] = load_u32(body + event->offsets[CONTEXT_TID]);
	context[CONTEXT_PERIOD] = load_u64(body + event->offsets[CONTEXT_PERIOD]);
}

/* By frequency, the period follows the load, so a busy CPU's samples stand for more than others. */
static uint64_t weight_of(const struct recorded_event *event, const unsigned char *record)
{
	uint64_t period = event->period;

	if (event->sample_type & PERF_SAMPLE_PERIOD)
		period = load_u64(record + HEADER_SIZE + event->offsets[CONTEXT_PERIOD]);
	return MIN(period, LONGEST_PERIOD) ?: 1;
}

static void add_run(struct batch *batch, struct recording *recording, const struct sample_run run)
{
	struct sample *samples = batch->samples + batch->count;
	const struct recorded_event event = *run.event; /* a copy stays in registers */
	uint64_t facts, facts_of_all = UINT64_MAX;
	size_t kept;

	read_registers(recording, run, samples);
	facts = event.context_facts | (HAS_REGISTER(samples->ibs.nr_registers) - HAS_REGISTER(0));
	for (size_t i = 0; i < run.count; i++) {
		samples[i].unit = event.unit;
		samples[i].record = record_at(&run, i);
		samples[i].facts = samples[i].ibs.facts | facts;
		samples[i].weight = weight_of(&event, record_at(&run, i));
		facts_of_all &= samples[i].facts;
	}
	kept = facts_of_all & IBS_TAKEN ? run.count : 0;
	for (size_t i = kept; i < run.count; i++) {
		if (samples[i].facts & IBS_TAKEN)
			samples[kept++] = samples[i];
	}
	for (size_t i = 0; recording->wants_context && i < kept; i++)
		read_context(recording, run.event, samples[i].record, &samples[i]);
	recording->invalid += run.count - kept;
	batch->count += kept;
}

static void pass_on(const struct consumer *consumer, struct recording *recording,
		    const struct sample_run run)
{
	const struct recorded_event event = *run.event;
	struct op_records records;

	records.registers = raw_data(&run, 0) + CAPS_SIZE;
	records.stride = run.record_size;
	records.count = run.count;
	for (size_t i = 0; i < run.count; i++)
		records.weights[i] = weight_of(&event, record_at(&run, i));
	recording->invalid += consumer->op_records(consumer->state, &records);
}

static void add_clock_sample(struct batch *batch, const struct recording *recording,
			     const struct sample_run *run, struct cursor body)
{
	struct sample *sample = &batch->samples[batch->count++];

	skip_to_raw_data(&body, run->event);
	if (body.overrun || run->event->fixed_size < sizeof(uint64_t))
		recording_damaged(recording, "a sample is shorter than its fields");
	*sample = (struct sample){ .unit = UNIT_OP,
				   .facts = run->event->context_facts,
				   .record = run->first,
				   .weight = weight_of(run->event, run->first) };
	read_context(recording, run->event, run->first, sample);
}

size_t batch_read(struct batch *batch, struct recording *recording, const struct consumer *consumer,
		  struct cursor records, size_t size)
{
	const struct cursor body = { .at = records.at + HEADER_SIZE, .left = size - HEADER_SIZE };
	struct sample_run run = { records.at, 1, size, .event = event_of(recording, body) };

	if (!run.event) {
		recording->strays++;
		return size;
	}
	if (run.event->unit != UNIT_NONE && recording->is_of_clock) {
		add_clock_sample(batch, recording, &run, body);
	} else if (run.event->unit != UNIT_NONE) {
		bool is_passed_on;

		find_raw_data(recording, &run, body);
		is_passed_on = consumer->op_records && run.event->unit == UNIT_OP &&
			       has_one_layout(run.event) && is_whole(&run);
		extend(recording, &run, records.left,
		       BATCH_SIZE - (is_passed_on ? 0 : batch->count));
		if (is_passed_on)
			pass_on(consumer, recording, run);
		else
			add_run(batch, recording, run);
	}
	run.event->samples += run.count;
	return run.count * size;
}
