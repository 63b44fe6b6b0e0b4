// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <sys/param.h>

#include "latency.h"
#include "print.h"

static const char full_bar[] = "########################################";

static void print_share(struct amount part, struct amount whole)
{
	printf("  %10" PRIu64 " %6.2f%%", part.samples, percent_of(part.weight, whole.weight));
}

static void print_flag(const struct histogram *tally)
{
	if (!tally->valid.samples)
		return;
	print_share(tally->counts[1], tally->valid);
	printf("  %-16s of %" PRIu64 "\n", tally->column.name, tally->valid.samples);
}

static void print_counts(const struct histogram *tally)
{
	printf("\n%s: valid in %" PRIu64 " samples\n", tally->column.name, tally->valid.samples);
	if (tally->error.samples)
		printf("  (too many values to be exact: each may be up to %" PRIu64
		       " samples and %.2f%% too low; see --max-values)\n",
		       tally->error.samples, percent_of(tally->error.weight, tally->valid.weight));
	for (size_t i = 0; i < tally->nr_entries; i++) {
		const struct value_count *entry = &tally->entries[i];

		print_share(entry->amount, tally->valid);
		printf("  %s\n", column_describe(&tally->column, entry->value));
	}
}

static void print_latency(const struct histogram *tally)
{
	struct latency latency = latency_of(tally);
	uint64_t tallest = 0;

	printf("\n%s: valid in %" PRIu64 " samples, above 0 in %" PRIu64 "\n", tally->column.name,
	       tally->valid.samples, latency.nonzero.samples);
	if (!latency.nonzero.samples)
		return;
	printf("  cycles: mean %.1f", latency.mean_cycles);
	for (size_t i = 0; i < NR_QUANTILES; i++)
		printf(", %s %" PRIu64, quantiles[i].name, latency.quantile_cycles[i]);
	putchar('\n');

	for (size_t i = 0; i < NR_BUCKETS; i++)
		tallest = MAX(tallest, latency.buckets[i].weight);
	for (unsigned int i = latency.first_bucket; i < latency.end_bucket; i++) {
		int width = ceil(percent_of(latency.buckets[i].weight, tallest) * strlen(full_bar) /
				 100);

		print_share(latency.buckets[i], latency.nonzero);
		printf("  %5u to %5u%s%.*s\n", bucket_from(i), bucket_to(i), width ? "  " : "",
		       width, full_bar);
	}
}

void print_unit_heading(const char *pmu, uint64_t samples, const char *basis)
{
	const char *shares = !strcmp(basis, "cycles") ? "time" : basis;

	printf("\n== %s: %" PRIu64 " samples, shares of %s ==\n", pmu, samples,
	       strcmp(basis, "mixed") ? shares
				      : "ops and of time; --where event=N keeps them apart");
}

static void print_unit(const struct summary *summary)
{
	print_unit_heading(summary->pmu, summary->total.samples, summary->basis);
	if (!summary->total.samples)
		return;
	if (summary->overview)
		puts("\nFlags that are set, of the samples in which they are valid");
	for (size_t i = 0; i < summary->tallies.count; i++) {
		const struct histogram *tally = summary->tallies.all[i];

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
		const struct recorded_event *event = &recording->events[i];

		printf("Event %zu: %s, %" PRIu64 " samples%s\n", i, event->name, event->samples,
		       event->unit == UNIT_NONE ? " (no raw IBS data)" : "");
	}
	for (enum unit unit = 0; unit < NR_UNITS; unit++) {
		if (units[unit].pmu)
			print_unit(&units[unit]);
	}
}
