// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <sys/param.h>

#include "base/json.h"
#include "base/text.h"
#include "latency.h"
#include "print.h"

#define WIDEST_KEY 60 /* a longer name pushes the others to the right */
#define TEXT_VALUES 4

static const char *key_or_dash(const struct groups *groups, size_t row, size_t key)
{
	return groups_key_text(groups, row, key) ?: "-";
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

static int latency_width(const struct histogram *tally)
{
	return MAX(strlen(tally->column.name), strlen("100.00%"));
}

static void print_heading(const struct groups *groups, const int widths[MAX_KEYS])
{
	print_unit_heading(groups->pmu, groups->total->amount.samples, groups->basis);
	printf("\n%10s %7s", "samples", "share");
	for (size_t i = 0; i < groups->nr_measures; i++) {
		if (groups->measures[i].kind == TALLY_LATENCY)
			printf("  %*s %7s %5s %5s", latency_width(&groups->measures[i]),
			       groups->measures[i].column.name, "mean", "p50", "p99");
	}
	for (size_t key = 0; key < groups->nr_keys; key++)
		printf("  %-*s", widths[key], groups->keys[key].name);
	putchar('\n');
}

/* The first figure is the row's share of all the cycles of this latency. */
static void print_latency(const struct groups *groups, size_t row, size_t measure)
{
	struct histogram tally = groups_tally(groups, row, measure);
	struct latency latency = latency_of(&tally);

	if (latency.nonzero.samples)
		printf("  %*.2f%% %7.1f %5" PRIu64 " %5" PRIu64, latency_width(&tally) - 1,
		       percent_of(groups_sums(groups, row)->measured[measure],
				  groups->total->measured[measure]),
		       latency.mean_cycles, latency.quantile_cycles[QUANTILE_P50],
		       latency.quantile_cycles[QUANTILE_P99]);
	else
		printf("  %*s %7s %5s %5s", latency_width(&tally), "-", "-", "-", "-");
	free(tally.entries);
}

static void print_shares(const struct histogram *tally)
{
	for (size_t i = 0; i < MIN(tally->nr_entries, TEXT_VALUES); i++)
		printf("%s%.1f%% %s", i ? ", " : interned("%20s%s: ", "", tally->column.name),
		       percent_of(tally->entries[i].amount.weight, tally->valid.weight),
		       column_describe(&tally->column, tally->entries[i].value));
	if (tally->nr_entries > TEXT_VALUES)
		printf(", and %zu more", tally->nr_entries - TEXT_VALUES);
	if (tally->nr_entries)
		printf(" (of %" PRIu64 ")\n", tally->valid.samples);
}

static void print_measures(const struct groups *groups, size_t row, enum tally_kind kind,
			   void (*print)(const struct histogram *tally))
{
	for (size_t i = 0; i < groups->nr_measures; i++) {
		struct histogram tally;

		if (groups->measures[i].kind != kind)
			continue;
		tally = groups_tally(groups, row, i);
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
		struct amount amount = groups_sums(groups, row)->amount;

		printf("%10" PRIu64 " %6.2f%%", amount.samples,
		       percent_of(amount.weight, groups->total->amount.weight));
		for (size_t measure = 0; measure < groups->nr_measures; measure++) {
			if (groups->measures[measure].kind == TALLY_LATENCY)
				print_latency(groups, row, measure);
		}
		for (size_t key = 0; key < groups->nr_keys; key++)
			printf("  %-*s", widths[key], key_or_dash(groups, row, key));
		putchar('\n');
		print_measures(groups, row, TALLY_COUNTS, print_shares);
	}
	if (groups->nr_shown < groups->rows.count)
		printf("and %zu more rows, by %s; --top shows more\n",
		       groups->rows.count - groups->nr_shown, groups->sorted_by);
}

static void print_row_csv(const struct groups *groups, size_t row)
{
	size_t size;
	char *start;
	FILE *out = check_allocation(open_memstream(&start, &size));

	fprintf(out, "%d,%s", FORMAT_VERSION, groups->pmu);
	for (size_t key = 0; key < groups->nr_keys; key++) {
		putc(',', out);
		print_csv_text(out, groups_key_text(groups, row, key) ?: "");
	}
	fclose(out);

	print_amount_csv(start, groups_sums(groups, row)->amount, groups->basis);
	for (size_t i = 0; i < groups->nr_measures; i++) {
		struct histogram tally = groups_tally(groups, row, i);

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
	print_json_open(NULL, '{');
	for (size_t key = 0; key < groups->nr_keys; key++) {
		const char *text = groups_key_text(groups, row, key);

		if (text && key_is_number(&groups->keys[key]))
			print_json_count(groups->keys[key].name,
					 tuples_row(&groups->rows, row)[key]);
		else
			print_json_text(groups->keys[key].name, text);
	}
	print_json_count("samples", groups_sums(groups, row)->amount.samples);
	print_json_count("weight", groups_sums(groups, row)->amount.weight);
	print_json_real("share", percent_of(groups_sums(groups, row)->amount.weight,
					    groups->total->amount.weight) /
					 100);
	print_json_open("counts", '{');
	print_measures(groups, row, TALLY_COUNTS, print_tally_json);
	print_json_close('}');
	print_json_open("latencies", '{');
	print_measures(groups, row, TALLY_LATENCY, print_tally_json);
	print_json_close('}');
	print_json_close('}');
}

void print_groups_json(const struct recording *recording, const struct groups units[NR_UNITS])
{
	open_recording_json(recording);
	print_json_open("units", '{');
	for (const struct groups *groups = units; groups < units + NR_UNITS; groups++) {
		if (!groups->pmu)
			continue;
		print_json_open(groups->pmu, '{');
		print_json_count("samples", groups->total->amount.samples);
		print_json_count("weight", groups->total->amount.weight);
		print_json_text("weight_unit", groups->basis);
		print_json_open("rows", '[');
		for (size_t i = 0; i < groups->nr_shown; i++)
			print_row_json(groups, groups->order[i]);
		print_json_close(']');
		print_json_close('}');
	}
	print_json_close('}');
	print_json_close('}');
}
