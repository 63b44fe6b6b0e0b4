// SPDX-License-Identifier: GPL-2.0-only
#include "base/json.h"
#include "latency.h"
#include "print.h"

static void print_amount(const char *samples, const char *weight, struct amount amount)
{
	print_json_count(samples, amount.samples);
	print_json_count(weight, amount.weight);
}

static void print_counts(const struct histogram *tally)
{
	print_amount("max_undercount", "max_undercount_weight", tally->error);
	print_json_open("values", '[');
	for (size_t i = 0; i < tally->nr_entries; i++) {
		const struct value_count *entry = &tally->entries[i];
		const char *label = column_label(&tally->column, entry->value);
		char text[VALUE_SIZE];

		print_json_open(NULL, '{');
		/* Many readers of JSON round a number above 2^53. */
		if (column_is_hex(&tally->column))
			print_json_text("value", column_format(&tally->column, entry->value, text));
		else
			print_json_count("value", entry->value);
		if (label)
			print_json_text("label", label);
		print_amount("count", "weight", entry->amount);
		print_json_close('}');
	}
	print_json_close(']');
}

static void print_latency(const struct histogram *tally)
{
	struct latency latency = latency_of(tally);

	print_amount("zero", "zero_weight", latency.zero);
	if (latency.nonzero.samples) {
		print_json_real("sum", latency.total_cycles);
		print_json_real("mean", latency.mean_cycles);
		for (size_t i = 0; i < NR_QUANTILES; i++)
			print_json_count(quantiles[i].name, latency.quantile_cycles[i]);
	}
	print_json_open("histogram", '[');
	for (unsigned int i = latency.first_bucket; i < latency.end_bucket; i++) {
		print_json_open(NULL, '{');
		print_json_count("from", bucket_from(i));
		print_json_count("to", bucket_to(i));
		print_amount("count", "weight", latency.buckets[i]);
		print_json_close('}');
	}
	print_json_close(']');
}

void print_tally_json(const struct histogram *tally)
{
	print_json_open(tally->column.name, '{');
	print_amount("valid", "valid_weight", tally->valid);
	if (tally->kind == TALLY_LATENCY)
		print_latency(tally);
	else
		print_counts(tally);
	print_json_close('}');
}

static void print_tallies(const char *key, const struct summary *summary, bool latencies)
{
	print_json_open(key, '{');
	for (size_t i = 0; i < summary->tallies.count; i++) {
		if ((summary->tallies.all[i]->kind == TALLY_LATENCY) == latencies)
			print_tally_json(summary->tallies.all[i]);
	}
	print_json_close('}');
}

void open_recording_json(const struct recording *recording)
{
	print_json_open(NULL, '{');
	print_json_count("version", FORMAT_VERSION);
	print_json_text("cpuid", recording->cpuid);
	print_json_count("lost_records", recording->lost);
	print_json_count("invalid_samples", recording->invalid);
	print_json_count("short_samples", recording->short_samples);
	print_json_count("stray_samples", recording->strays);
	print_json_open("events", '[');
	for (size_t i = 0; i < recording->nr_events; i++) {
		const struct recorded_event *event = &recording->events[i];

		print_json_open(NULL, '{');
		print_json_text("name", event->name);
		if (event->unit != UNIT_NONE)
			print_json_text("unit", unit_table(event->unit)->pmu);
		print_json_count("samples", event->samples);
		print_json_close('}');
	}
	print_json_close(']');
}

void print_summary_json(const struct recording *recording, const struct summary units[NR_UNITS])
{
	open_recording_json(recording);
	print_json_open("units", '{');
	for (const struct summary *summary = units; summary < units + NR_UNITS; summary++) {
		if (!summary->pmu)
			continue;
		print_json_open(summary->pmu, '{');
		print_amount("samples", "weight", summary->total);
		print_json_text("weight_unit", summary->basis);
		print_tallies("counts", summary, false);
		print_tallies("latencies", summary, true);
		print_json_close('}');
	}
	print_json_close('}');
	print_json_close('}');
}
