// SPDX-License-Identifier: GPL-2.0-only
/* Rows hold only numbers and the decoder's own words, so nothing needs escaping. */
#include <stdio.h>
#include <strings.h>

#include "base/array.h"
#include "views.h"

struct row_cell {
	const char *name;
	const struct column *units[NR_UNITS];
};

struct rows {
	struct row_cell *cells;
	size_t nr_cells;
	bool json;
};

static void add_cell(struct rows *rows, const struct columns units[NR_UNITS], const char *name)
{
	struct row_cell cell = { 0 };

	for (size_t i = 0; i < rows->nr_cells; i++) {
		if (!strcasecmp(rows->cells[i].name, name))
			return;
	}
	for (enum unit unit = 0; unit < NR_UNITS; unit++) {
		cell.units[unit] = columns_find(&units[unit], name);
		if (cell.units[unit])
			cell.name = cell.units[unit]->name;
	}
	*append(rows->cells, rows->nr_cells) = cell;
}

static void start(struct job *job)
{
	struct rows *rows = job->state = new_array(1, sizeof(*rows));
	const struct names *names = &job->options->fields;
	const struct columns *units = job->columns;

	rows->json = job->options->output == OUTPUT_JSON;
	for (size_t i = 0; i < names->count; i++) {
		columns_require(units, names->all[i], names->option);
		add_cell(rows, units, names->all[i]);
	}
	for (enum unit unit = 0; !names->count && unit < NR_UNITS; unit++) {
		for (size_t i = 0; i < units[unit].count; i++)
			add_cell(rows, units, units[unit].all[i].name);
	}
	if (rows->json)
		return;
	fputs("version,unit", stdout);
	for (size_t i = 0; i < rows->nr_cells; i++)
		printf(",%s", rows->cells[i].name);
	putchar('\n');
}

static void print_cell(const struct column *column, uint64_t value, bool json)
{
	const char *label = column_label(column, value);
	bool worded = label && !column->field->numbered;
	char text[VALUE_SIZE];

	if (!worded)
		label = column_format(column, value, text);
	if (!json)
		fputs_unlocked(label, stdout);
	else if (worded || column_is_hex(column))
		printf("\"%s\":\"%s\"", column->name, label);
	else
		printf("\"%s\":%s", column->name, label);
}

static void print_row(const struct rows *rows, const struct sample *sample)
{
	printf(rows->json ? "{\"version\":%d,\"unit\":\"%s\"" : "%d,%s", FORMAT_VERSION,
	       unit_table(sample->unit)->pmu);
	for (size_t i = 0; i < rows->nr_cells; i++) {
		const struct column *column = rows->cells[i].units[sample->unit];
		bool valid = column && column_valid(column, sample);

		if (valid || !rows->json)
			putchar_unlocked(',');
		if (valid)
			print_cell(column, column_value(column, sample), rows->json);
	}
	if (fputs_unlocked(rows->json ? "}\n" : "\n", stdout) == EOF || ferror_unlocked(stdout))
		err(EXIT_FAILURE, "cannot write the rows");
}

static void add(struct job *job, const struct sample *const *samples, size_t count)
{
	for (size_t i = 0; i < count; i++)
		print_row(job->state, samples[i]);
}

static void finish(struct job *job)
{
	struct rows *rows = job->state;

	free(rows->cells);
	free(rows);
}

const struct ibs_view rows_view = {
	.prints_as_it_goes = true, .start = start, .add = add, .finish = finish
};
