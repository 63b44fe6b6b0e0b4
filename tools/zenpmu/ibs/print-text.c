// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

#include "latency.h"
#include "print.h"

static const char full_bar[] = "########################################";

static void print_share(uint64_t count, uint64_t total)
{
	printf("  %10" PRIu64 " %6.2f%%", count, 100.0 * count / total);
}

static void print_flag(const struct tally *tally)
{
	if (!tally->valid)
		return;
	print_share(tally->counts[1], tally->valid);
	printf("  %-16s of %" PRIu64 "\n", tally->column.name, tally->valid);
}

static void print_counts(const struct tally *tally)
{
	printf("\n%s: valid in %" PRIu64 " samples\n", tally->column.name, tally->valid);
	if (tally->error)
		printf("  (too many values to be exact: each count may be up to %" PRIu64
		       " too low; see --max-values)\n",
		       tally->error);
	for (size_t i = 0; i < tally->nr_entries; i++) {
		const struct value_count *entry = &tally->entries[i];

		print_share(entry->count, tally->valid);
		printf("  %s\n", column__describe(&tally->column, entry->value));
	}
}

static void print_latency(const struct tally *tally)
{
	struct latency latency = latency__of(tally);
	uint64_t tallest = 0;

	printf("\n%s: valid in %" PRIu64 " samples, above 0 in %" PRIu64 "\n", tally->column.name,
	       tally->valid, latency.nonzero);
	if (!latency.nonzero)
		return;
	printf("  cycles: mean %.1f", latency.mean_cycles);
	for (size_t i = 0; i < NR_QUANTILES; i++)
		printf(", %s %" PRIu64, quantiles[i].name, latency.quantile_cycles[i]);
	putchar('\n');

	for (size_t i = 0; i < NR_BUCKETS; i++)
		tallest = MAX(tallest, latency.buckets[i]);
	for (unsigned int i = latency.first_bucket; i < latency.end_bucket; i++) {
		int width = howmany(latency.buckets[i] * strlen(full_bar), tallest);

		print_share(latency.buckets[i], latency.nonzero);
		printf("  %5u to %5u%s%.*s\n", bucket_from(i), bucket_to(i), width ? "  " : "",
		       width, full_bar);
	}
}

static void print_unit(const struct summary *summary)
{
	printf("\n== %s: %" PRIu64 " samples ==\n", summary->pmu, summary->samples);
	if (!summary->samples)
		return;
	if (summary->overview)
		puts("\nFlags that are set, of the samples in which they are valid");
	for (size_t i = 0; i < summary->tallies.count; i++) {
		const struct tally *tally = summary->tallies.all[i];

		if (tally->kind == TALLY_FLAG)
			print_flag(tally);
		else if (tally->kind == TALLY_LATENCY)
			print_latency(tally);
		else
			print_counts(tally);
	}
}

void print_summary_text(const struct recording *recording, const struct summary units[NR_UNITS])
{
	printf("Recorded on %s\n", recording->cpuid);
	for (size_t i = 0; i < recording->nr_events; i++) {
		const struct event *event = &recording->events[i];

		printf("Event %zu: %s, %" PRIu64 " samples%s\n", i, event->name, event->samples,
		       event->unit == UNIT_NONE ? " (no raw IBS data)" : "");
	}
	for (enum unit unit = 0; unit < NR_UNITS; unit++) {
		if (units[unit].pmu)
			print_unit(&units[unit]);
	}
}
