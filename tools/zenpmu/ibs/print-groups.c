// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <sys/param.h>

#include "base/json.h"
#include "base/text.h"
#include "groups.h"
#include "latency.h"
#include "print.h"

#define WIDEST_KEY 60 /* a longer name pushes the others to the right */
#define TEXT_VALUES 4

static const char *key_or_dash(const struct groups *groups, size_t row, size_t key)
{
	return groups__key_text(groups, row, key) ?: "-";
}

static void find_widths(const struct groups *groups, int widths[MAX_KEYS])
{
	for (size_t key = 0; key + 1 < groups->nr_keys; key++) {
		size_t width = strlen(groups->keys[key].name);

		for (size_t i = 0; i < groups->nr_shown; i++)
			width = MAX(width, strlen(key_or_dash(groups, groups->order[i], key)));
		widths[key] = MIN(width, WIDEST_KEY);
	}
}

static void print_heading(const struct groups *groups, const int widths[MAX_KEYS])
{
	printf("\n== %s: %" PRIu64 " samples ==\n\n%10s %7s", groups->pmu, groups->samples,
	       "samples", "share");
	for (size_t i = 0; i < groups->nr_measures; i++) {
		if (groups->measures[i].kind == TALLY_LATENCY)
			printf("  %16s %7s %5s %5s", groups->measures[i].column.name, "mean", "p50",
			       "p99");
	}
	for (size_t key = 0; key < groups->nr_keys; key++)
		printf("  %-*s", widths[key], groups->keys[key].name);
	putchar('\n');
}

static void print_latency(const struct tally *tally)
{
	struct latency latency = latency__of(tally);

	if (latency.nonzero)
		printf("  %9" PRIu64 " cycles %7.1f %5" PRIu64 " %5" PRIu64, latency.total_cycles,
		       latency.mean_cycles, latency.quantile_cycles[QUANTILE_P50],
		       latency.quantile_cycles[QUANTILE_P99]);
	else
		printf("  %16s %7s %5s %5s", "-", "-", "-", "-");
}

static void print_shares(const struct tally *tally)
{
	for (size_t i = 0; i < MIN(tally->nr_entries, TEXT_VALUES); i++)
		printf("%s%.1f%% %s", i ? ", " : interned("%20s%s: ", "", tally->column.name),
		       100.0 * tally->entries[i].count / tally->valid,
		       column__describe(&tally->column, tally->entries[i].value));
	if (tally->nr_entries > TEXT_VALUES)
		printf(", and %zu more", tally->nr_entries - TEXT_VALUES);
	if (tally->nr_entries)
		printf(" (of %" PRIu64 ")\n", tally->valid);
}

static void print_measures(const struct groups *groups, size_t row, enum tally_kind kind,
			   void (*print)(const struct tally *tally))
{
	for (size_t i = 0; i < groups->nr_measures; i++) {
		struct tally tally;

		if (groups->measures[i].kind != kind)
			continue;
		tally = groups__tally(groups, row, i);
		print(&tally);
		free(tally.entries);
	}
}

void print_groups_text(const struct groups *groups)
{
	int widths[MAX_KEYS] = { 0 };

	find_widths(groups, widths);
	print_heading(groups, widths);
	for (size_t i = 0; i < groups->nr_shown; i++) {
		size_t row = groups->order[i];

		printf("%10" PRIu64 " %6.2f%%", groups__samples(groups, row),
		       100.0 * groups__samples(groups, row) / groups->samples);
		print_measures(groups, row, TALLY_LATENCY, print_latency);
		for (size_t key = 0; key < groups->nr_keys; key++)
			printf("  %-*s", widths[key], key_or_dash(groups, row, key));
		putchar('\n');
		print_measures(groups, row, TALLY_COUNTS, print_shares);
	}
	if (groups->nr_shown < groups->rows.count)
		printf("and %zu more rows; --top shows more\n",
		       groups->rows.count - groups->nr_shown);
}

static void print_row_csv(const struct groups *groups, size_t row)
{
	size_t size;
	char *start;
	FILE *out = need(open_memstream(&start, &size));

	fprintf(out, "%d,%s", FORMAT_VERSION, groups->pmu);
	for (size_t key = 0; key < groups->nr_keys; key++) {
		putc(',', out);
		print_csv_text(out, groups__key_text(groups, row, key) ?: "");
	}
	fclose(out);

	printf("%s,,samples,,,%" PRIu64 "\n", start, groups__samples(groups, row));
	for (size_t i = 0; i < groups->nr_measures; i++) {
		struct tally tally = groups__tally(groups, row, i);

		print_tally_csv(start, &tally);
		free(tally.entries);
	}
	free(start);
}

void print_groups_csv(const struct groups units[NR_UNITS])
{
	const struct groups *first = units[UNIT_OP].pmu ? &units[UNIT_OP] : &units[UNIT_FETCH];

	fputs("version,unit", stdout);
	for (size_t key = 0; key < first->nr_keys; key++)
		printf(",%s", first->keys[key].name);
	puts(",field,statistic,value,label,count");
	for (const struct groups *groups = units; groups < units + NR_UNITS; groups++) {
		for (size_t i = 0; i < groups->nr_shown; i++)
			print_row_csv(groups, groups->order[i]);
	}
}

static void print_row_json(const struct groups *groups, size_t row)
{
	json_open(NULL, '{');
	for (size_t key = 0; key < groups->nr_keys; key++) {
		const char *text = groups__key_text(groups, row, key);

		if (text && key__is_number(&groups->keys[key]))
			json_count(groups->keys[key].name, tuples__row(&groups->rows, row)[key]);
		else
			json_text(groups->keys[key].name, text);
	}
	json_count("samples", groups__samples(groups, row));
	json_open("counts", '{');
	print_measures(groups, row, TALLY_COUNTS, print_tally_json);
	json_close('}');
	json_open("latencies", '{');
	print_measures(groups, row, TALLY_LATENCY, print_tally_json);
	json_close('}');
	json_close('}');
}

void print_groups_json(const struct recording *recording, const struct groups units[NR_UNITS])
{
	open_recording_json(recording);
	json_open("units", '{');
	for (const struct groups *groups = units; groups < units + NR_UNITS; groups++) {
		if (!groups->pmu)
			continue;
		json_open(groups->pmu, '{');
		json_count("samples", groups->samples);
		json_open("rows", '[');
		for (size_t i = 0; i < groups->nr_shown; i++)
			print_row_json(groups, groups->order[i]);
		json_close(']');
		json_close('}');
	}
	json_close('}');
	json_close('}');
}
