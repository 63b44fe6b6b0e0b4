// SPDX-License-Identifier: GPL-2.0-only
#include "base/json.h"
#include "latency.h"
#include "print.h"

static void print_counts(const struct tally *tally)
{
	json_count("max_undercount", tally->error);
	json_open("values", '[');
	for (size_t i = 0; i < tally->nr_entries; i++) {
		const struct value_count *entry = &tally->entries[i];
		const char *label = column__label(&tally->column, entry->value);
		char text[VALUE_SIZE];

		json_open(NULL, '{');
		/* Many readers of JSON round a number above 2^53. */
		if (column__is_hex(&tally->column))
			json_text("value", column__format(&tally->column, entry->value, text));
		else
			json_count("value", entry->value);
		if (label)
			json_text("label", label);
		json_count("count", entry->count);
		json_close('}');
	}
	json_close(']');
}

static void print_latency(const struct tally *tally)
{
	struct latency latency = latency__of(tally);

	json_count("zero", latency.zero);
	if (latency.nonzero) {
		json_real("mean", latency.mean_cycles);
		for (size_t i = 0; i < NR_QUANTILES; i++)
			json_count(quantiles[i].name, latency.quantile_cycles[i]);
	}
	json_open("histogram", '[');
	for (unsigned int i = latency.first_bucket; i < latency.end_bucket; i++) {
		json_open(NULL, '{');
		json_count("from", bucket_from(i));
		json_count("to", bucket_to(i));
		json_count("count", latency.buckets[i]);
		json_close('}');
	}
	json_close(']');
}

void print_tally_json(const struct tally *tally)
{
	json_open(tally->column.name, '{');
	json_count("valid", tally->valid);
	if (tally->kind == TALLY_LATENCY)
		print_latency(tally);
	else
		print_counts(tally);
	json_close('}');
}

static void print_tallies(const char *key, const struct summary *summary, bool latencies)
{
	json_open(key, '{');
	for (size_t i = 0; i < summary->tallies.count; i++) {
		if ((summary->tallies.all[i]->kind == TALLY_LATENCY) == latencies)
			print_tally_json(summary->tallies.all[i]);
	}
	json_close('}');
}

void open_recording_json(const struct recording *recording)
{
	json_open(NULL, '{');
	json_count("version", FORMAT_VERSION);
	json_text("cpuid", recording->cpuid);
	json_count("lost_records", recording->lost);
	json_count("invalid_samples", recording->invalid);
	json_count("short_samples", recording->short_samples);
	json_count("stray_samples", recording->strays);
	json_open("events", '[');
	for (size_t i = 0; i < recording->nr_events; i++) {
		const struct event *event = &recording->events[i];

		json_open(NULL, '{');
		json_text("name", event->name);
		if (event->unit != UNIT_NONE)
			json_text("unit", unit_table(event->unit)->pmu);
		json_count("samples", event->samples);
		json_close('}');
	}
	json_close(']');
}

void print_summary_json(const struct recording *recording, const struct summary units[NR_UNITS])
{
	open_recording_json(recording);
	json_open("units", '{');
	for (const struct summary *summary = units; summary < units + NR_UNITS; summary++) {
		if (!summary->pmu)
			continue;
		json_open(summary->pmu, '{');
		json_count("samples", summary->samples);
		print_tallies("counts", summary, false);
		print_tallies("latencies", summary, true);
		json_close('}');
	}
	json_close('}');
	json_close('}');
}
