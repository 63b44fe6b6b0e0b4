// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <strings.h>

#include "base/text.h"
#include "keys.h"
#include "workload-key.h"

struct naming {
	const char *name;
	/* It has one of these two. */
	const char *(*of_place)(const struct place *place);
	bool (*value)(const struct key *key, const struct sample *sample, uint64_t *value);
	uint64_t sample_type;
	const char *option; /* of perf record, that gives it */
	const char *column; /* that it needs */
	bool is_number, needs_lines;
};

static bool give(const char *text, uint64_t *value)
{
	*value = word_of(text);
	return text;
}

static const char *symbol_of(const struct place *place)
{
	return place->symbol;
}

static const char *line_of(const struct place *place)
{
	return place->line_text;
}

static const char *object_of(const struct place *place)
{
	return place->object_name;
}

static const char *calls_of(const struct place *place)
{
	return place->calls_text;
}

static bool comm_of(const struct key *key, const struct sample *sample, uint64_t *value)
{
	return give(history_comm(&key->job->resolver.history, sample->context[CONTEXT_TID],
				 sample_time(sample), &ALWAYS),
		    value);
}

static bool cgroup_of(const struct key *key, const struct sample *sample, uint64_t *value)
{
	uint64_t id = sample_cgroup(key->job->recording, sample);

	return give(history_cgroup(&key->job->resolver.history, id) ?: interned("id %" PRIu64, id),
		    value);
}

static bool workload_of(const struct key *key, const struct sample *sample, uint64_t *value)
{
	return give(workload_in_recording(&key->job->resolver.history,
					  sample_cgroup(key->job->recording, sample)),
		    value);
}

static bool data_of(const struct key *key, const struct sample *sample, uint64_t *value)
{
	return column_valid(&key->column, sample) &&
	       give(resolver_data(&key->job->resolver, sample_task(sample), sample_time(sample),
				  column_word(&key->column, sample)),
		    value);
}

static bool ccx_of(const struct key *key, const struct sample *sample, uint64_t *value)
{
	return cpus_group_of(&key->job->recording->ccxs, sample->context[CONTEXT_CPU], value);
}

static bool node_of(const struct key *key, const struct sample *sample, uint64_t *value)
{
	return cpus_group_of(&key->job->recording->nodes, sample->context[CONTEXT_CPU], value);
}

#define TASK .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID, .option = "its usual fields"
#define CPU .sample_type = PERF_SAMPLE_CPU, .option = "-a or --sample-cpu", .is_number = true

static const struct naming namings[] = {
	{ "sym", symbol_of, TASK },
	{ "srcline", line_of, TASK, .needs_lines = true },
	{ "inlined", calls_of, TASK, .needs_lines = true },
	{ "dso", object_of, TASK },
	{ "comm", .value = comm_of, TASK },
	{ "data", .value = data_of, TASK, .column = "IbsDCLinAd" },
	{ "cgroup", .value = cgroup_of, .sample_type = SAMPLE_CGROUP, .option = "--all-cgroups" },
	{ "workload", .value = workload_of, .sample_type = SAMPLE_CGROUP,
	  .option = "--all-cgroups" },
	{ "ccx", .value = ccx_of, CPU },
	{ "node", .value = node_of, CPU },
};

static const struct naming *find_naming(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(namings); i++) {
		if (!strcasecmp(namings[i].name, name))
			return &namings[i];
	}
	return NULL;
}

bool key_needs_history(const char *name)
{
	return find_naming(name) && !find_naming(name)->is_number;
}

bool key_exists(const char *name)
{
	return find_naming(name) || column_exists(name);
}

void key_require(const struct job *job, const char *name, const char *option)
{
	const struct naming *naming = find_naming(name);

	if (!naming || naming->column)
		columns_require(job->columns, naming ? naming->column : name, option);
	if (naming && !recording_has(job->recording, naming->sample_type))
		errx(EXIT_FAILURE, "%s: %s needs a recording that perf made with %s", option,
		     naming->name, naming->option);
}

bool key_init(struct key *key, struct job *job, enum unit unit, const char *name)
{
	const struct column *column;

	*key = (struct key){ .naming = find_naming(name), .job = job };
	if (key->naming) {
		key->name = key->naming->name;
		job->resolver.wants_lines |= key->naming->needs_lines;
		job->resolver.needs_lines |= key->naming->needs_lines;
		name = key->naming->column;
	}
	column = name ? columns_find(&job->columns[unit], name) : NULL;
	if (column) {
		key->column = *column;
		key->name = key->name ?: column->name;
	}
	return column || !name;
}

bool key_is_of_place(const struct key *key)
{
	return key->naming && key->naming->of_place;
}

uint64_t key_of_place(const struct key *key, const struct place *place)
{
	return word_of(key->naming->of_place(place));
}

bool key_value(const struct key *key, const struct sample *sample, uint64_t *value)
{
	if (key_is_of_place(key)) {
		*value = key_of_place(key,
				      resolver_code(&key->job->resolver, sample_task(sample),
						    sample_time(sample),
						    sample_address(key->job->recording, sample)));
		return true;
	}
	if (key->naming)
		return key->naming->value(key, sample, value);
	*value = column_value(&key->column, sample);
	return column_valid(&key->column, sample);
}

bool key_is_number(const struct key *key)
{
	if (key->naming)
		return key->naming->is_number;
	return !column_is_hex(&key->column) && !(key->column.field && key->column.field->texts);
}

const char *key_format(const struct key *key, uint64_t value)
{
	if (!key->naming)
		return column_describe(&key->column, value);
	return key->naming->is_number ? interned("%" PRIu64, value) : pointer_of(value);
}
