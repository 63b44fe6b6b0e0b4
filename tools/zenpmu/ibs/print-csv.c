// SPDX-License-Identifier: GPL-2.0-only
/* One table for the whole summary. Only the decoder's own words go in, and none needs escaping. */
#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"
#include "latency.h"
#include "print.h"

static void print_row(const char *start, const struct tally *tally, const char *statistic,
		      const char *value, const char *label, const uint64_t *count)
{
	printf("%s,%s,%s,%s,%s,", start, tally->column.name, statistic, value, label ?: "");
	if (count)
		printf("%" PRIu64, *count);
	putchar('\n');
}

static void print_counts(const char *start, const struct tally *tally)
{
	char text[VALUE_SIZE];

	if (tally->error)
		print_row(start, tally, "max_undercount", "", NULL, &tally->error);
	for (size_t i = 0; i < tally->nr_entries; i++) {
		const struct value_count *entry = &tally->entries[i];

		print_row(start, tally, "count", column__format(&tally->column, entry->value, text),
			  column__label(&tally->column, entry->value), &entry->count);
	}
}

static void print_latency(const char *start, const struct tally *tally)
{
	struct latency latency = latency__of(tally);
	char text[VALUE_SIZE], range[2 * VALUE_SIZE];

	print_row(start, tally, "zero", "", NULL, &latency.zero);
	if (!latency.nonzero)
		return;
	snprintf(text, sizeof(text), "%.3f", latency.mean_cycles);
	print_row(start, tally, "mean", text, NULL, NULL);
	for (size_t i = 0; i < NR_QUANTILES; i++)
		print_row(start, tally, quantiles[i].name,
			  column__format(&tally->column, latency.quantile_cycles[i], text), NULL,
			  NULL);
	for (unsigned int i = latency.first_bucket; i < latency.end_bucket; i++) {
		snprintf(range, sizeof(range), "%u to %u", bucket_from(i), bucket_to(i));
		print_row(start, tally, "bucket",
			  column__format(&tally->column, bucket_from(i), text), range,
			  &latency.buckets[i]);
	}
}

void print_tally_csv(const char *start, const struct tally *tally)
{
	print_row(start, tally, "valid", "", NULL, &tally->valid);
	if (tally->kind == TALLY_LATENCY)
		print_latency(start, tally);
	else
		print_counts(start, tally);
}

void print_summary_csv(const struct summary units[NR_UNITS])
{
	puts("version,unit,field,statistic,value,label,count");
	for (const struct summary *summary = units; summary < units + NR_UNITS; summary++) {
		const char *start;

		if (!summary->pmu)
			continue;
		start = interned("%d,%s", FORMAT_VERSION, summary->pmu);
		printf("%s,,samples,,,%" PRIu64 "\n", start, summary->samples);
		for (size_t i = 0; i < summary->tallies.count; i++)
			print_tally_csv(start, summary->tallies.all[i]);
	}
}
