// SPDX-License-Identifier: GPL-2.0-only
/* One table for the whole summary. Only the decoder's own words go in, and none needs escaping. */
#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"
#include "latency.h"
#include "print.h"

static void print_row(const char *start, const struct histogram *tally, const char *statistic,
		      const char *value, const char *label, const uint64_t *count)
{
	printf("%s,%s,%s,%s,%s,", start, tally->column.name, statistic, value, label ?: "");
	if (count)
		printf("%" PRIu64, *count);
	putchar('\n');
}

/* The weight has a line of its own, whose statistic is that of the count with an ending. */
static void print_rows(const char *start, const struct histogram *tally, const char *statistic,
		       const char *value, const char *label, struct amount amount)
{
	char weighted[32];

	snprintf(weighted, sizeof(weighted), "%s_weight", statistic);
	print_row(start, tally, statistic, value, label, &amount.samples);
	print_row(start, tally, weighted, value, label, &amount.weight);
}

static void print_counts(const char *start, const struct histogram *tally)
{
	char text[VALUE_SIZE];

	if (tally->error.samples)
		print_rows(start, tally, "max_undercount", "", NULL, tally->error);
	for (size_t i = 0; i < tally->nr_entries; i++) {
		const struct value_count *entry = &tally->entries[i];

		print_rows(start, tally, "count", column_format(&tally->column, entry->value, text),
			   column_label(&tally->column, entry->value), entry->amount);
	}
}

static void print_latency(const char *start, const struct histogram *tally)
{
	struct latency latency = latency_of(tally);
	char text[2 * VALUE_SIZE], range[2 * VALUE_SIZE];

	print_rows(start, tally, "zero", "", NULL, latency.zero);
	if (!latency.nonzero.samples)
		return;
	snprintf(text, sizeof(text), "%.0f", latency.total_cycles);
	print_row(start, tally, "sum", text, NULL, NULL);
	snprintf(text, sizeof(text), "%.3f", latency.mean_cycles);
	print_row(start, tally, "mean", text, NULL, NULL);
	for (size_t i = 0; i < NR_QUANTILES; i++)
		print_row(start, tally, quantiles[i].name,
			  column_format(&tally->column, latency.quantile_cycles[i], text), NULL,
			  NULL);
	for (unsigned int i = latency.first_bucket; i < latency.end_bucket; i++) {
		snprintf(range, sizeof(range), "%u to %u", bucket_from(i), bucket_to(i));
		print_rows(start, tally, "bucket",
			   column_format(&tally->column, bucket_from(i), text), range,
			   latency.buckets[i]);
	}
}

void print_tally_csv(const char *start, const struct histogram *tally)
{
	print_rows(start, tally, "valid", "", NULL, tally->valid);
	if (tally->kind == TALLY_LATENCY)
		print_latency(start, tally);
	else
		print_counts(start, tally);
}

void print_amount_csv(const char *start, struct amount amount, const char *basis)
{
	printf("%s,,samples,,,%" PRIu64 "\n", start, amount.samples);
	printf("%s,,weight,,%s,%" PRIu64 "\n", start, basis, amount.weight);
}

void print_summary_csv(const struct summary units[NR_UNITS])
{
	puts("version,unit,field,statistic,value,label,count");
	for (const struct summary *summary = units; summary < units + NR_UNITS; summary++) {
		const char *start;

		if (!summary->pmu)
			continue;
		start = interned("%d,%s", FORMAT_VERSION, summary->pmu);
		print_amount_csv(start, summary->total, summary->basis);
		for (size_t i = 0; i < summary->tallies.count; i++)
			print_tally_csv(start, summary->tallies.all[i]);
	}
}
