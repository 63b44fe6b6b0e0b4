// SPDX-License-Identifier: GPL-2.0-only
#include <sys/param.h>

#include "base/array.h"
#include "base/text.h"
#include "functions.h"

/* These keep a page small. What is left out is one row. */
#define MOST_FUNCTIONS 2000
#define MOST_WITH_LINES 200
#define MOST_LINES 10
#define LONGEST_LINE_BYTES 200

/* A row of a table of functions, or of their lines. */
struct tally_row {
	/* A name and an object, or a function's index and a line. */
	uint64_t first, second;
	uint64_t index, samples, amounts[EVIDENCES];
};

#define NO_TALLIES ((struct tuples)TUPLES(2, sizeof(struct tally_row) / sizeof(uint64_t) - 2))

struct tallies {
	const struct findings *findings;
	struct tuples functions, lines;
	/* By a symbol and an object: the index of the function, plus one. */
	struct tuples symbols;
	/* By function and run. */
	double *costs;
};

static struct tally_row *row_at(const struct tuples *table, size_t index)
{
	return (struct tally_row *)tuples_row(table, index);
}

static void add_record(struct tuples *table, size_t index, const struct place_record *record)
{
	struct tally_row *row = row_at(table, index);

	row->index = index;
	row->samples += record->samples;
	for (enum evidence kind = 0; kind < EVIDENCES; kind++)
		row->amounts[kind] += record->amounts[kind];
}

static size_t function_of(struct tallies *tallies, const struct place *place)
{
	size_t row = tuples_add(&tallies->symbols, (uint64_t[]){ word_of(place->symbol),
								 word_of(place->object_name) });
	uint64_t *known = tuples_extra(&tallies->symbols, row);

	if (!*known)
		*known = 1 + tuples_add(&tallies->functions,
					(uint64_t[]){ word_of(function_name(place->symbol)),
						      word_of(place->object_name) });
	return *known - 1;
}

static void add_places(struct tallies *tallies, const double *scales)
{
	const struct findings *findings = tallies->findings;
	const struct place_record *records = (const void *)findings->places.rows;

	for (size_t i = 0; i < findings->places.count; i++) {
		const struct place *place = pointer_of(records[i].place);
		size_t function = function_of(tallies, place);

		add_record(&tallies->functions, function, &records[i]);
		if (place->nr_frames && place->frames->path)
			add_record(&tallies->lines,
				   tuples_add(&tallies->lines,
					      (uint64_t[]){ function, word_of(place->line_text) }),
				   &records[i]);
	}
	tallies->costs =
		new_array(tallies->functions.count * findings->runs->count, sizeof(double));
	for (size_t i = 0; i < findings->places.count; i++)
		tallies->costs[function_of(tallies, pointer_of(records[i].place)) *
				       findings->runs->count +
			       records[i].run] += records[i].amounts[TIME] * scales[records[i].run];
}

/* By name: the data that it waits for most, and how long. */
static struct tuples main_data(const struct findings *findings)
{
	struct tuples sums = TUPLES(2, 1), most = TUPLES(1, 2);

	for (size_t i = 0; i < findings->data.count; i++) {
		const uint64_t *row = tuples_row(&findings->data, i);
		uint64_t name = word_of(function_name(pointer_of(row[0])));
		size_t sum = tuples_add(&sums, (uint64_t[]){ name, row[1] }),
		       best = tuples_add(&most, &name);

		*tuples_extra(&sums, sum) += row[2];
		if (*tuples_extra(&sums, sum) > tuples_extra(&most, best)[1]) {
			tuples_extra(&most, best)[0] = row[1];
			tuples_extra(&most, best)[1] = *tuples_extra(&sums, sum);
		}
	}
	tuples_free(&sums);
	return most;
}

static double largest_share(const struct tally_row *row, const double *totals)
{
	double largest = 0;

	for (enum evidence kind = 0; kind < EVIDENCES; kind++)
		largest = MAX(largest, row->amounts[kind] / (totals[kind] ?: 1));
	return largest;
}

static int by_any_share(const void *left, const void *right, void *totals)
{
	return COMPARE(largest_share(right, totals), largest_share(left, totals))
		       ?: COMPARE(((const struct tally_row *)left)->index,
				  ((const struct tally_row *)right)->index);
}

static void sort_by_any_share(struct tuples *table, const double *totals)
{
	if (table->count)
		qsort_r(table->rows, table->count, sizeof(struct tally_row), by_any_share,
			(void *)totals);
}

static int by_time(const void *left, const void *right)
{
	const struct tally_row *a = left, *b = right;

	return COMPARE(b->amounts[TIME], a->amounts[TIME]) ?: COMPARE(a->index, b->index);
}

static json_t *shares_of(const struct tally_row *row, const double *totals)
{
	json_t *shares = json_object();

	for (enum evidence kind = 0; kind < EVIDENCES; kind++) {
		if (row->amounts[kind])
			json_object_set_new(shares, evidence_keys[kind],
					    json_real(row->amounts[kind] / totals[kind]));
	}
	return shares;
}

static json_t *describe(const struct tallies *tallies, const struct tally_row *row)
{
	int runs = tallies->findings->runs->count;
	json_t *costs = json_array();

	for (int run = 0; run < runs; run++)
		json_array_append_new(costs, json_real(tallies->costs[row->index * runs + run]));
	return json_pack("{s:s, s:s, s:I, s:o, s:o, s:[]}", "name", pointer_of(row->first),
			 "object", brief(pointer_of(row->second) ?: "", LONGEST_LINE_BYTES),
			 "samples", (json_int_t)row->samples, "costs", costs, "shares",
			 shares_of(row, tallies->findings->totals), "lines");
}

/* They become the last of the functions that stay. */
static void join_the_rest(struct tallies *tallies)
{
	struct tally_row *rest = row_at(&tallies->functions, MOST_FUNCTIONS);
	int runs = tallies->findings->runs->count;

	rest->first = word_of(OTHER_FUNCTIONS);
	rest->second = word_of("");
	while (tallies->functions.count > MOST_FUNCTIONS + 1) {
		const struct tally_row *row =
			row_at(&tallies->functions, --tallies->functions.count);

		rest->samples += row->samples;
		for (enum evidence kind = 0; kind < EVIDENCES; kind++)
			rest->amounts[kind] += row->amounts[kind];
		for (int run = 0; run < runs; run++)
			tallies->costs[rest->index * runs + run] +=
				tallies->costs[row->index * runs + run];
	}
}

/* The end of a path tells most. */
static const char *short_line(const char *line)
{
	line += MAX((int)strlen(line) - LONGEST_LINE_BYTES, 0);
	while ((*line & 0xc0) == 0x80)
		line++;
	return line;
}

static void add_lines(struct tallies *tallies, json_t *const *with_lines)
{
	const double *totals = tallies->findings->totals;

	sort_by_any_share(&tallies->lines, totals);
	for (size_t i = 0; i < tallies->lines.count; i++) {
		const struct tally_row *row = row_at(&tallies->lines, i);
		json_t *lines = json_object_get(with_lines[row->first], "lines");

		if (lines && json_array_size(lines) < MOST_LINES)
			json_array_append_new(lines, json_pack("{s:s, s:o}", "line",
							       short_line(pointer_of(row->second)),
							       "shares", shares_of(row, totals)));
	}
}

json_t *describe_functions(const struct findings *findings, const double *scales)
{
	struct tallies tallies = { findings, NO_TALLIES, NO_TALLIES, .symbols = TUPLES(2, 1) };
	struct tuples data = main_data(findings);
	json_t *all = json_array(), **described, **with_lines;

	add_places(&tallies, scales);
	described = new_array(tallies.functions.count, sizeof(*described));
	with_lines = new_array(tallies.functions.count, sizeof(*with_lines));
	sort_by_any_share(&tallies.functions, findings->totals);
	if (tallies.functions.count > MOST_FUNCTIONS + 1)
		join_the_rest(&tallies);
	for (size_t i = 0; i < tallies.functions.count; i++) {
		const struct tally_row *row = row_at(&tallies.functions, i);
		size_t waited = tuples_find(&data, &row->first);

		described[row->index] = describe(&tallies, row);
		with_lines[row->index] = i < MOST_WITH_LINES ? described[row->index] : NULL;
		if (waited != SIZE_MAX && 2 * tuples_extra(&data, waited)[1] > row->amounts[MEMORY])
			json_object_set_new(described[row->index], "data",
					    json_string(function_name(
						    pointer_of(*tuples_extra(&data, waited)))));
	}
	add_lines(&tallies, with_lines);
	sort_array(row_at(&tallies.functions, 0), tallies.functions.count, by_time);
	for (size_t i = 0; i < tallies.functions.count; i++)
		json_array_append_new(all, described[row_at(&tallies.functions, i)->index]);

	free(described);
	free(with_lines);
	free(tallies.costs);
	tuples_free(&data);
	tuples_free(&tallies.functions);
	tuples_free(&tallies.lines);
	tuples_free(&tallies.symbols);
	return all;
}
