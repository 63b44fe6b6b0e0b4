// SPDX-License-Identifier: GPL-2.0-only
/* Source: perf.data-file-format.txt in perf's documentation, and perf_event_open(2). */
#include <ctype.h>
#include <stdio.h>

#include "base/array.h"
#include "recording.h"

/* Far above real use: 8192 CPUs with 128 events each. */
#define MAX_EVENTS 16384
#define MAX_IDS (1 << 20)

#define CONFIG_COUNTS_OPS (1 << 19)

#define ADVICE ", or run 'zenpmu ibs record -- COMMAND'"

enum feature {
	FEATURE_OSRELEASE = 4,
	FEATURE_CPUID = 9,
	FEATURE_CMDLINE = 11,
	FEATURE_EVENT_DESC = 12,
	FEATURE_NUMA = 14,
	FEATURE_PMU_MAPPINGS = 16,
	FEATURE_CACHES = 20,
	FEATURE_PMU_CAPS = 31,
	NR_FEATURES
};

void recording_damaged(const struct recording *recording, const char *what)
{
	errx(EXIT_FAILURE, "%s is damaged: %s", recording->name, what);
}

/* The text goes to terminals and into JSON. */
static void keep_text(char **place, const char *text)
{
	free(*place);
	*place = xstrdup(text);
	for (char *c = *place; *c; c++) {
		if (!isascii(*c) || iscntrl(*c))
			*c = '?';
	}
}

void recording_add_event(struct recording *recording, struct cursor attr, struct cursor ids)
{
	const unsigned char *bytes = take(&attr, 1, PERF_ATTR_SIZE_VER0);
	size_t nr_ids = recording->nr_ids + ids.left / sizeof(uint64_t);
	struct perf_event_attr fields = { 0 };
	struct recorded_event *event;

	if (!bytes)
		recording_damaged(recording, "an event's attributes are too short");
	if (recording->settled)
		errx(EXIT_FAILURE, "%s defines an event after its first sample", recording->name);
	if (recording->nr_events == MAX_EVENTS || nr_ids > MAX_IDS)
		errx(EXIT_FAILURE, "%s has more than %d events or %d event ids", recording->name,
		     MAX_EVENTS, MAX_IDS);

	recording->ids = check_allocation(
		reallocarray(recording->ids, nr_ids ?: 1, sizeof(struct event_id)));
	while (recording->nr_ids < nr_ids)
		recording->ids[recording->nr_ids++] =
			(struct event_id){ .id = take_u64(&ids), .index = recording->nr_events };

	event = append(recording->events, recording->nr_events);
	memcpy(&fields, bytes, PERF_ATTR_SIZE_VER0);
	*event = (struct recorded_event){
		.type = fields.type,
		.config = fields.config,
		.period = fields.freq ? 0 : fields.sample_period,
		.sample_type = fields.sample_type,
		.read_format = fields.read_format,
		.marks_all = fields.sample_id_all,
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

static void read_release(struct recording *recording, struct cursor *body)
{
	keep_text(&recording->release, take_string(body));
}

static void read_cpuid(struct recording *recording, struct cursor *body)
{
	keep_text(&recording->cpuid, take_string(body));
}

static void read_command_line(struct recording *recording, struct cursor *body)
{
	for (uint32_t left = take_u32(body); left && !body->overrun; left--) {
		const char *word = take_string(body);

		if (!strcmp(word, "--"))
			return;
		if (!strncmp(word, "--threads", strlen("--threads")))
			recording->has_file_per_buffer =
				!strcmp(word, "--threads") || !strcmp(word, "--threads=cpu");
	}
}

static void read_nodes(struct recording *recording, struct cursor *body)
{
	cpus_read_nodes(&recording->nodes, body);
}

static void read_caches(struct recording *recording, struct cursor *body)
{
	cpus_read_ccxs(&recording->ccxs, body);
}

static void (*const feature_readers[NR_FEATURES])(struct recording *, struct cursor *) = {
	[FEATURE_OSRELEASE] = read_release,    [FEATURE_CPUID] = read_cpuid,
	[FEATURE_CMDLINE] = read_command_line, [FEATURE_EVENT_DESC] = read_event_names,
	[FEATURE_NUMA] = read_nodes,	       [FEATURE_PMU_MAPPINGS] = read_mappings,
	[FEATURE_CACHES] = read_caches,	       [FEATURE_PMU_CAPS] = read_caps,
};

bool recording_wants_feature(uint64_t feature)
{
	return feature < NR_FEATURES && feature_readers[feature];
}

void recording_add_feature(struct recording *recording, uint64_t feature, struct cursor body)
{
	/* perf leaves a feature empty in a pipe if it has nothing to say. */
	if (!body.left || !recording_wants_feature(feature))
		return;
	if (recording->settled)
		errx(EXIT_FAILURE, "%s describes its machine after its first sample",
		     recording->name);

	feature_readers[feature](recording, &body);
	if (body.overrun)
		recording_damaged(recording, "a feature of its header is cut short");
}

/* The fields of one word each that open a sample, in their order. */
static const uint64_t fixed_fields[] = {
	PERF_SAMPLE_IDENTIFIER, PERF_SAMPLE_IP,	  PERF_SAMPLE_TID,
	PERF_SAMPLE_TIME,	PERF_SAMPLE_ADDR, PERF_SAMPLE_ID,
	PERF_SAMPLE_STREAM_ID,	PERF_SAMPLE_CPU,  PERF_SAMPLE_PERIOD,
};

/* For any other @field, this is where the fixed ones end. */
static size_t offset_of(const struct recorded_event *event, uint64_t field)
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

static void lay_out(struct recorded_event *event)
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
		const struct recorded_event *event = &recording->events[i];
		uint64_t field = event->sample_type & PERF_SAMPLE_IDENTIFIER
					 ?: event->sample_type & PERF_SAMPLE_ID;

		if (!field || (i && offset_of(event, field) != recording->id_offset))
			recording_damaged(recording, "its events' samples cannot be told apart");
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

static enum unit unit_of(const struct recording *recording, const struct recorded_event *event)
{
	enum unit unit = 0;

	while (unit < NR_UNITS &&
	       !(recording->has_pmu[unit] && recording->pmu_types[unit] == event->type))
		unit++;
	return unit;
}

static bool is_clock(const struct recorded_event *event)
{
	return event->type == PERF_TYPE_SOFTWARE && event->config == PERF_COUNT_SW_CPU_CLOCK;
}

static bool has_only_clock(const struct recording *recording)
{
	bool has_clock = false;

	for (size_t i = 0; i < recording->nr_events; i++) {
		if (unit_of(recording, &recording->events[i]) != UNIT_NONE)
			return false;
		has_clock |= is_clock(&recording->events[i]);
	}
	return has_clock;
}

static void find_clock(struct recording *recording)
{
	for (size_t i = 0; i < recording->nr_events; i++)
		recording->events[i].unit = is_clock(&recording->events[i]) ? UNIT_OP : UNIT_NONE;
	recording->has_unit[UNIT_OP] = true;
}

static void find_ibs(struct recording *recording)
{
	bool has_ibs = false, has_raw = false;

	identify_machine(recording);
	for (size_t i = 0; i < recording->nr_events; i++) {
		struct recorded_event *event = &recording->events[i];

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
		     "%s has no IBS event: record with -e ibs_op// or -e ibs_fetch//, and --raw-samples" ADVICE,
		     recording->name);
	if (!has_raw)
		errx(EXIT_FAILURE, "%s has no raw samples: record with --raw-samples" ADVICE,
		     recording->name);
}

void recording_settle(struct recording *recording)
{
	for (size_t i = 0; i < recording->nr_events; i++)
		lay_out(&recording->events[i]);
	recording->is_of_clock = recording->takes_clock && has_only_clock(recording);
	if (recording->is_of_clock)
		find_clock(recording);
	else
		find_ibs(recording);
	if (recording->nr_events > 1)
		index_ids(recording);
	recording->settled = true;
}

void recording_free(struct recording *recording)
{
	for (size_t i = 0; i < recording->nr_events; i++)
		free(recording->events[i].name);
	free(recording->events);
	free(recording->ids);
	free(recording->cpuid);
	free(recording->release);
	free(recording->ccxs.of);
	free(recording->nodes.of);
}

struct recorded_event *recording_find_event(struct recording *recording, uint64_t id)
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

/* Events that differ in their fields end each record in their id. perf's own records have 0 there. */
uint64_t recording_time_of(struct recording *recording, struct cursor body)
{
	const uint64_t from_time_on = PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID |
				      PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER;
	const unsigned char *end = body.at + body.left;
	const struct recorded_event *event = recording->events;
	size_t back;

	if (!recording->settled)
		recording_settle(recording);
	if (recording->nr_events > 1 && event->sample_type & PERF_SAMPLE_IDENTIFIER &&
	    body.left >= sizeof(uint64_t))
		event = recording_find_event(recording, load_u64(end - sizeof(uint64_t)));
	if (!event || !event->marks_all || !(event->sample_type & PERF_SAMPLE_TIME))
		return 0;
	back = __builtin_popcountll(event->sample_type & from_time_on) * sizeof(uint64_t);
	return body.left < back ? 0 : load_u64(end - back);
}

bool recording_has(const struct recording *recording, uint64_t sample_type)
{
	for (size_t i = 0; i < recording->nr_events; i++) {
		const struct recorded_event *event = &recording->events[i];

		if (event->unit != UNIT_NONE && (event->sample_type & sample_type) != sample_type)
			return false;
	}
	return true;
}

const char *recording_basis(const struct recording *recording, enum unit unit)
{
	static const char *const of_ops[] = { "cycles", "cycles", "ops", "mixed" };
	unsigned int kinds = 0;

	if (recording->is_of_clock)
		return "ns";
	for (size_t i = 0; i < recording->nr_events; i++) {
		if (recording->events[i].unit == unit)
			kinds |= recording->events[i].config & CONFIG_COUNTS_OPS ? 2 : 1;
	}
	return unit == UNIT_FETCH ? "fetches" : of_ops[kinds];
}
