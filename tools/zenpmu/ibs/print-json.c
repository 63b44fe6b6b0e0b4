// SPDX-License-Identifier: GPL-2.0-only
#include <json-c/json.h>
#include <stdio.h>

#include "alloc.h"
#include "latency.h"
#include "print.h"

static struct json_object *put(struct json_object *object, const char *key,
			       struct json_object *member)
{
	json_object_object_add(object, key, need(member));
	return member;
}

static void put_count(struct json_object *object, const char *key, uint64_t count)
{
	put(object, key, json_object_new_int64(count));
}

static void put_text(struct json_object *object, const char *key, const char *text)
{
	put(object, key, json_object_new_string(text));
}

static struct json_object *push_object(struct json_object *array)
{
	struct json_object *object = need(json_object_new_object());

	json_object_array_add(array, object);
	return object;
}

static void put_counts(struct json_object *object, const struct tally *tally)
{
	struct json_object *values;

	put_count(object, "max_undercount", tally->error);
	values = put(object, "values", json_object_new_array());
	for (size_t i = 0; i < tally->nr_entries; i++) {
		const struct value_count *entry = &tally->entries[i];
		const char *label = column__label(&tally->column, entry->value);
		struct json_object *row = push_object(values);
		char text[VALUE_SIZE];

		/* Many readers of JSON round a number above 2^53. */
		if (column__is_hex(&tally->column))
			put_text(row, "value", column__format(&tally->column, entry->value, text));
		else
			put_count(row, "value", entry->value);
		if (label)
			put_text(row, "label", label);
		put_count(row, "count", entry->count);
	}
}

static void put_latency(struct json_object *object, const struct tally *tally)
{
	struct latency latency = latency__of(tally);
	struct json_object *histogram;

	put_count(object, "zero", latency.zero);
	if (latency.nonzero) {
		put(object, "mean", json_object_new_double(latency.mean_cycles));
		for (size_t i = 0; i < NR_QUANTILES; i++)
			put_count(object, quantiles[i].name, latency.quantile_cycles[i]);
	}
	histogram = put(object, "histogram", json_object_new_array());
	for (unsigned int i = latency.first_bucket; i < latency.end_bucket; i++) {
		struct json_object *row = push_object(histogram);

		put_count(row, "from", bucket_from(i));
		put_count(row, "to", bucket_to(i));
		put_count(row, "count", latency.buckets[i]);
	}
}

static void put_unit(struct json_object *object, const struct summary *summary)
{
	struct json_object *counts, *latencies;

	put_count(object, "samples", summary->samples);
	counts = put(object, "counts", json_object_new_object());
	latencies = put(object, "latencies", json_object_new_object());
	for (size_t i = 0; i < summary->tallies.count; i++) {
		const struct tally *tally = summary->tallies.all[i];
		bool is_latency = tally->view == VIEW_LATENCY;
		struct json_object *field = put(is_latency ? latencies : counts, tally->column.name,
						json_object_new_object());

		put_count(field, "valid", tally->valid);
		if (is_latency)
			put_latency(field, tally);
		else
			put_counts(field, tally);
	}
}

void print_summary_json(const struct recording *recording, const struct summary units[NR_UNITS])
{
	const int style =
		JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
	struct json_object *root = need(json_object_new_object()), *list;

	put_count(root, "version", FORMAT_VERSION);
	put_text(root, "cpuid", recording->cpuid);
	put_count(root, "lost_records", recording->lost);
	put_count(root, "invalid_samples", recording->invalid);
	put_count(root, "short_samples", recording->short_samples);
	put_count(root, "stray_samples", recording->strays);

	list = put(root, "events", json_object_new_array());
	for (size_t i = 0; i < recording->nr_events; i++) {
		const struct event *event = &recording->events[i];
		struct json_object *row = push_object(list);

		put_text(row, "name", event->name);
		if (event->unit != UNIT_NONE)
			put_text(row, "unit", unit_table(event->unit)->pmu);
		put_count(row, "samples", event->samples);
	}

	list = put(root, "units", json_object_new_object());
	for (enum unit unit = 0; unit < NR_UNITS; unit++) {
		if (units[unit].pmu)
			put_unit(put(list, units[unit].pmu, json_object_new_object()),
				 &units[unit]);
	}
	puts(need((void *)json_object_to_json_string_ext(root, style)));
	json_object_put(root);
}
