// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <strings.h>

#include "base/text.h"
#include "keys.h"
#include "perfdata/details.h"

struct naming {
	const char *name;
	bool (*value)(const struct key *key, const struct sample *sample, uint64_t *value);
	uint64_t sample_type;
	const char *option; /* of perf record, that gives it */
	const char *column; /* that it needs */
	bool is_number, is_of_place, needs_lines;
};

static bool give(const char *text, uint64_t *value)
{
	*value = word_of(text);
	return text;
}

static const struct place *place_of(const struct key *key, const struct sample *sample)
{
	return resolver__code(key->resolver, sample->context[CONTEXT_PID], sample__time(sample),
			      sample__address(key->recording, sample))
		->place;
}

static bool symbol_of(const struct key *key, const struct sample *sample, uint64_t *value)
{
	return give(place_of(key, sample)->symbol, value);
}

static bool line_of(const struct key *key, const struct sample *sample, uint64_t *value)
{
	return give(place_of(key, sample)->line_text, value);
}

static bool object_of(const struct key *key, const struct sample *sample, uint64_t *value)
{
	const struct place *place = place_of(key, sample);

	return give(place->object ? place->object->name : place->symbol, value);
}

static bool comm_of(const struct key *key, const struct sample *sample, uint64_t *value)
{
	return give(history__comm(&key->resolver->history, sample->context[CONTEXT_TID],
				  sample__time(sample), &ALWAYS),
		    value);
}

static bool cgroup_of(const struct key *key, const struct sample *sample, uint64_t *value)
{
	uint64_t id = sample__cgroup(key->recording, sample);

	return give(history__cgroup(&key->resolver->history, id) ?: interned("id %" PRIu64, id),
		    value);
}

static bool data_of(const struct key *key, const struct sample *sample, uint64_t *value)
{
	return column__valid(&key->column, sample) &&
	       give(resolver__data(key->resolver, sample->context[CONTEXT_PID],
				   sample__time(sample), column__word(&key->column, sample)),
		    value);
}

static bool ccx_of(const struct key *key, const struct sample *sample, uint64_t *value)
{
	return cpus__group_of(&key->recording->ccxs, sample->context[CONTEXT_CPU], value);
}

static bool node_of(const struct key *key, const struct sample *sample, uint64_t *value)
{
	return cpus__group_of(&key->recording->nodes, sample->context[CONTEXT_CPU], value);
}

#define TASK .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID, .option = "its usual fields"
#define CPU .sample_type = PERF_SAMPLE_CPU, .option = "-a or --sample-cpu", .is_number = true

static const struct naming namings[] = {
	{ "sym", symbol_of, TASK, .is_of_place = true },
	{ "srcline", line_of, TASK, .is_of_place = true, .needs_lines = true },
	{ "dso", object_of, TASK, .is_of_place = true },
	{ "comm", comm_of, TASK },
	{ "data", data_of, TASK, .column = "IbsDCLinAd" },
	{ "cgroup", cgroup_of, .sample_type = SAMPLE_CGROUP, .option = "--all-cgroups" },
	{ "ccx", ccx_of, CPU },
	{ "node", node_of, CPU },
};

static const struct naming *find_naming(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(namings); i++) {
		if (!strcasecmp(namings[i].name, name))
			return &namings[i];
	}
	return NULL;
}

bool key__needs_history(const char *name)
{
	return find_naming(name) && !find_naming(name)->is_number;
}

void key__require(const char *name, const struct recording *recording,
		  const struct columns units[NR_UNITS])
{
	const struct naming *naming = find_naming(name);

	if (!naming || naming->column)
		columns__require(units, naming ? naming->column : name);
	if (naming && !recording__has(recording, naming->sample_type))
		errx(EXIT_FAILURE, "%s needs a recording that perf made with %s", naming->name,
		     naming->option);
}

bool key__init(struct key *key, const char *name, const struct columns *columns)
{
	const struct column *column;

	key->naming = find_naming(name);
	if (key->naming) {
		key->name = key->naming->name;
		key->resolver->wants_lines |= key->naming->needs_lines;
		name = key->naming->column;
	}
	column = name ? columns__find(columns, name) : NULL;
	if (column) {
		key->column = *column;
		key->name = key->name ?: column->name;
	}
	return column || !name;
}

bool key__value(const struct key *key, const struct sample *sample, uint64_t *value)
{
	if (key->naming)
		return key->naming->value(key, sample, value);
	*value = column__value(&key->column, sample);
	return column__valid(&key->column, sample);
}

bool key__is_of_place(const struct key *key)
{
	return key->naming && key->naming->is_of_place;
}

bool key__is_number(const struct key *key)
{
	if (key->naming)
		return key->naming->is_number;
	return !column__is_hex(&key->column) && !(key->column.field && key->column.field->texts);
}

const char *key__format(const struct key *key, uint64_t value)
{
	if (!key->naming)
		return column__describe(&key->column, value);
	return key->naming->is_number ? interned("%" PRIu64, value) : pointer_of(value);
}
