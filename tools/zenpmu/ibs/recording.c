// SPDX-License-Identifier: GPL-2.0-only
/* Source: perf.data-file-format.txt in perf's documentation, and perf_event_open(2). */
#include <ctype.h>
#include <linux/perf_event.h>
#include <stdio.h>

#include "alloc.h"
#include "recording.h"

/* Far above real use: 8192 CPUs with 128 events each. */
#define MAX_EVENTS 16384
#define MAX_IDS (1 << 20)

enum feature {
	FEATURE_CPUID = 9,
	FEATURE_EVENT_DESC = 12,
	FEATURE_PMU_MAPPINGS = 16,
	FEATURE_PMU_CAPS = 31,
};

void recording__damaged(const struct recording *recording, const char *what)
{
	errx(EXIT_FAILURE, "%s is damaged: %s", recording->name, what);
}

/* The text goes to terminals and into JSON. */
static void keep_text(char **place, const char *text)
{
	free(*place);
	*place = need(strdup(text));
	for (char *c = *place; *c; c++) {
		if (!isascii(*c) || iscntrl(*c))
			*c = '?';
	}
}

void recording__add_event(struct recording *recording, struct cursor attr, struct cursor ids)
{
	const unsigned char *bytes = take(&attr, 1, PERF_ATTR_SIZE_VER0);
	size_t nr_ids = recording->nr_ids + ids.left / sizeof(uint64_t);
	struct event *event;

	if (!bytes)
		recording__damaged(recording, "an event's attributes are too short");
	if (recording->settled)
		errx(EXIT_FAILURE, "%s defines an event after its first sample", recording->name);
	if (recording->nr_events == MAX_EVENTS || nr_ids > MAX_IDS)
		errx(EXIT_FAILURE, "%s has more than %d events or %d event ids", recording->name,
		     MAX_EVENTS, MAX_IDS);

	recording->ids = need(reallocarray(recording->ids, nr_ids ?: 1, sizeof(struct event_id)));
	while (recording->nr_ids < nr_ids)
		recording->ids[recording->nr_ids++] =
			(struct event_id){ .id = take_u64(&ids), .index = recording->nr_events };

	event = append(recording->events, recording->nr_events);
	*event = (struct event){
		.type = load_u32(bytes + offsetof(struct perf_event_attr, type)),
		.sample_type = load_u64(bytes + offsetof(struct perf_event_attr, sample_type)),
		.read_format = load_u64(bytes + offsetof(struct perf_event_attr, read_format)),
	};
	keep_text(&event->name, "unnamed");
}

static void read_event_names(struct recording *recording, struct cursor *body)
{
	uint32_t count = take_u32(body), attr_size = take_u32(body);

	for (size_t i = 0; i < count && i < recording->nr_events && !body->overrun; i++) {
		uint32_t nr_ids;

		take(body, 1, attr_size);
		nr_ids = take_u32(body);
		keep_text(&recording->events[i].name, take_string(body));
		take(body, nr_ids, sizeof(uint64_t));
	}
}

static void read_mappings(struct recording *recording, struct cursor *body)
{
	recording->has_mappings = true;
	for (uint32_t left = take_u32(body); left && !body->overrun; left--) {
		uint32_t type = take_u32(body);
		const char *pmu = take_string(body);

		for (enum unit unit = 0; unit < NR_UNITS; unit++) {
			if (strcmp(pmu, unit_table(unit)->pmu))
				continue;
			recording->has_pmu[unit] = true;
			recording->pmu_types[unit] = type;
		}
	}
}

static unsigned int cap_fact(const char *name)
{
	for (const struct ibs_cap *cap = ibs_caps; cap->name; cap++) {
		if (!strcmp(name, cap->name))
			return cap->fact;
	}
	return 0;
}

static void read_caps(struct recording *recording, struct cursor *body)
{
	for (uint32_t pmus = take_u32(body); pmus && !body->overrun; pmus--) {
		unsigned int facts = 0;

		for (uint32_t caps = take_u32(body); caps && !body->overrun; caps--) {
			facts |= cap_fact(take_string(body));
			take_string(body);
		}
		if (!strcmp(take_string(body), ibs_op_unit.pmu))
			recording->machine_facts |= facts;
	}
}

bool recording__wants_feature(uint64_t feature)
{
	return feature == FEATURE_CPUID || feature == FEATURE_EVENT_DESC ||
	       feature == FEATURE_PMU_MAPPINGS || feature == FEATURE_PMU_CAPS;
}

void recording__add_feature(struct recording *recording, uint64_t feature, struct cursor body)
{
	/* perf leaves a feature empty in a pipe if it has nothing to say. */
	if (!body.left || !recording__wants_feature(feature))
		return;
	if (recording->settled)
		errx(EXIT_FAILURE, "%s describes its machine after its first sample",
		     recording->name);

	if (feature == FEATURE_CPUID)
		keep_text(&recording->cpuid, take_string(&body));
	else if (feature == FEATURE_EVENT_DESC)
		read_event_names(recording, &body);
	else if (feature == FEATURE_PMU_MAPPINGS)
		read_mappings(recording, &body);
	else
		read_caps(recording, &body);
	if (body.overrun)
		recording__damaged(recording, "a feature of its header is cut short");
}

/* The fields of one word each that open a sample, in their order. */
static const uint64_t fixed_fields[] = {
	PERF_SAMPLE_IDENTIFIER, PERF_SAMPLE_IP,	  PERF_SAMPLE_TID,
	PERF_SAMPLE_TIME,	PERF_SAMPLE_ADDR, PERF_SAMPLE_ID,
	PERF_SAMPLE_STREAM_ID,	PERF_SAMPLE_CPU,  PERF_SAMPLE_PERIOD,
};

/* For any other @field, this is where the fixed ones end. */
static size_t offset_of(const struct event *event, uint64_t field)
{
	size_t offset = 0;

	for (size_t i = 0; i < sizeof(fixed_fields) / sizeof(*fixed_fields); i++) {
		if (fixed_fields[i] == field)
			break;
		if (event->sample_type & fixed_fields[i])
			offset += sizeof(uint64_t);
	}
	return offset;
}

static void lay_out(struct event *event)
{
	static const uint64_t fields[NR_CONTEXTS] = {
		[CONTEXT_TIME] = PERF_SAMPLE_TIME,     [CONTEXT_CPU] = PERF_SAMPLE_CPU,
		[CONTEXT_PID] = PERF_SAMPLE_TID,       [CONTEXT_TID] = PERF_SAMPLE_TID,
		[CONTEXT_PERIOD] = PERF_SAMPLE_PERIOD,
	};

	event->fixed_size = offset_of(event, PERF_SAMPLE_READ);
	event->context_facts = HAS_CONTEXT(CONTEXT_EVENT);
	for (enum context i = 0; i < NR_CONTEXTS; i++) {
		if (!(event->sample_type & fields[i]))
			continue;
		event->context_facts |= HAS_CONTEXT(i);
		event->offsets[i] =
			offset_of(event, fields[i]) + (i == CONTEXT_TID ? sizeof(uint32_t) : 0);
	}
}

static int compare_ids(const void *left, const void *right)
{
	const struct event_id *a = left, *b = right;

	return (a->id > b->id) - (a->id < b->id);
}

static void index_ids(struct recording *recording)
{
	for (size_t i = 0; i < recording->nr_events; i++) {
		const struct event *event = &recording->events[i];
		uint64_t field = event->sample_type & PERF_SAMPLE_IDENTIFIER
					 ?: event->sample_type & PERF_SAMPLE_ID;

		if (!field || (i && offset_of(event, field) != recording->id_offset))
			recording__damaged(recording, "its events' samples cannot be told apart");
		recording->id_offset = offset_of(event, field);
	}
	for (size_t i = 0; i < recording->nr_ids; i++)
		recording->ids[i].event = &recording->events[recording->ids[i].index];
	qsort(recording->ids, recording->nr_ids, sizeof(*recording->ids), compare_ids);
}

static void identify_machine(struct recording *recording)
{
	unsigned int family, model;

	if (!recording->cpuid || !recording->has_mappings)
		errx(EXIT_FAILURE, "%s does not say which processor and PMUs it was recorded on",
		     recording->name);
	if (sscanf(recording->cpuid, "AuthenticAMD,%9u,%9u", &family, &model) != 2)
		errx(EXIT_FAILURE, "%s was recorded on %s, not on an AMD processor",
		     recording->name, recording->cpuid);
	recording->machine_facts |= ibs_cpu_facts(family, model);
}

static enum unit unit_of(const struct recording *recording, const struct event *event)
{
	enum unit unit = 0;

	while (unit < NR_UNITS &&
	       !(recording->has_pmu[unit] && recording->pmu_types[unit] == event->type))
		unit++;
	return unit;
}

void recording__settle(struct recording *recording)
{
	bool has_ibs = false, has_raw = false;

	identify_machine(recording);
	for (size_t i = 0; i < recording->nr_events; i++) {
		struct event *event = &recording->events[i];

		lay_out(event);
		event->unit = unit_of(recording, event);
		if (event->unit == UNIT_NONE)
			continue;
		has_ibs = true;
		if (event->sample_type & PERF_SAMPLE_RAW)
			has_raw = recording->has_unit[event->unit] = true;
		else
			event->unit = UNIT_NONE;
	}
	if (!has_ibs)
		errx(EXIT_FAILURE,
		     "%s has no IBS event: record with -e ibs_op// or -e ibs_fetch//, and --raw-samples",
		     recording->name);
	if (!has_raw)
		errx(EXIT_FAILURE, "%s has no raw samples: record with --raw-samples",
		     recording->name);
	if (recording->nr_events > 1)
		index_ids(recording);
	recording->settled = true;
}

void recording__free(struct recording *recording)
{
	for (size_t i = 0; i < recording->nr_events; i++)
		free(recording->events[i].name);
	free(recording->events);
	free(recording->ids);
	free(recording->cpuid);
}

struct event *recording__find_event(struct recording *recording, uint64_t id)
{
	/* The kernel numbers its events one after the other, so few share a place. */
	struct event_id *recent = &recording->recent_ids[id % RECENT_IDS];

	if (recent->id != id || !recent->event) {
		const struct event_id key = { .id = id }, *found;

		found = bsearch(&key, recording->ids, recording->nr_ids, sizeof(key), compare_ids);
		if (!found)
			return NULL;
		*recent = *found;
	}
	return recent->event;
}
