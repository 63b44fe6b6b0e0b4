// SPDX-License-Identifier: GPL-2.0-only
/* Tables for people. Widths are fixed, so that columns hold still from one period to the next. */
#include <string.h>

#include "decimal.h"
#include "table.h"

const struct table tables[MACHINE] = {
	[CCX] = { "CCX Skt",
		  6,
		  { L3_LATENCY, L3_ACCESS_RATE, L3_MISS_RATIO, OP_RATE, IPC, BUSY_CLOCK } },
	[UMC] = { "UMC Skt", 4, { MEMCLK, READ_RATE, WRITE_RATE, BUS_USE } },
	[SOCKET] = { "Socket",
		     6,
		     { HSMP_FCLK, HSMP_MEMCLK, L3_LATENCY, OP_RATE, READ_RATE, WRITE_RATE } },
};

void table_label(char *text, enum domain domain, const struct row *row)
{
	if (domain == MACHINE)
		snprintf(text, TEXT_SIZE, "%-*s", LABEL_WIDTH, "all");
	else if (domain == SOCKET || row->socket == NOWHERE)
		snprintf(text, TEXT_SIZE, "%3d     ", row->id);
	else
		snprintf(text, TEXT_SIZE, "%3d %3d ", row->id, row->socket);
}

void table_cell(char *text, const struct report *report, enum domain domain, const struct row *row,
		enum figure_id id)
{
	const struct value *value = &row->values[id];
	const char *shown = reasons[value->missing].word;
	char digits[DECIMAL_SIZE];
	int padding;

	if (!domain_has(domain, id)) {
		shown = "";
	} else if (!value->missing) {
		shown = decimal(digits, value->number, figure_of(id, report->generation)->decimals);
		if (strlen(shown) + value->scaled >= CELL_WIDTH)
			shown = decimal(digits, value->number, 0);
	}
	for (padding = CELL_WIDTH - 1 - strlen(shown); padding > 0; padding--)
		*text++ = ' ';
	stpcpy(stpcpy(text, shown), *shown && value->scaled ? "*" : " ");
}

static void note_row(struct notes *notes, const struct table *table, enum domain domain,
		     const struct row *row)
{
	for (int column = 0; column < table->count; column++) {
		enum figure_id id = table->columns[column];

		if (!domain_has(domain, id))
			continue;
		notes->missing[row->values[id].missing] = true;
		notes->scaled |= row->values[id].scaled;
	}
}

void table_note(struct notes *notes, const struct report *report, enum domain domain)
{
	for (int i = 0; i < report->counts[domain]; i++)
		note_row(notes, &tables[domain], domain, &report->rows[domain][i]);
	note_row(notes, &tables[domain], MACHINE, report->rows[MACHINE]);
}

static void print_row(FILE *out, const struct report *report, const struct table *table,
		      enum domain domain, const struct row *row)
{
	char line[TEXT_SIZE * (MAX_COLUMNS + 1)], *end = line;

	table_label(line, domain, row);
	for (int column = 0; column < table->count; column++) {
		char cell[TEXT_SIZE];

		end += strlen(end);
		table_cell(cell, report, domain, row, table->columns[column]);
		stpcpy(stpcpy(end, end[-1] != ' ' && *cell != ' ' ? " " : ""), cell);
	}
	for (end += strlen(end); end[-1] == ' '; end--)
		continue;
	*end++ = '\n';
	fwrite(line, 1, end - line, out);
}

static void print_headings(FILE *out, const struct table *table, int generation)
{
	fprintf(out, "\n%-*s", LABEL_WIDTH - 1, table->heading);
	for (int column = 0; column < table->count; column++)
		fprintf(out, "%*s", CELL_WIDTH,
			figure_of(table->columns[column], generation)->heading);
	fprintf(out, "\n%*s", LABEL_WIDTH - 1, "");
	for (int column = 0; column < table->count; column++)
		fprintf(out, "%*s", CELL_WIDTH,
			figure_of(table->columns[column], generation)->unit);
	fputc('\n', out);
}

void table_print(FILE *out, const struct report *report)
{
	char time[DECIMAL_SIZE], period[DECIMAL_SIZE];
	struct notes notes = {};

	fprintf(out, "At %s s, over %s s\n", decimal(time, report->time_s, 3),
		decimal(period, report->period_s, 3));
	for (enum domain domain = 0; domain < MACHINE; domain++) {
		print_headings(out, &tables[domain], report->generation);
		for (int i = 0; i < report->counts[domain]; i++)
			print_row(out, report, &tables[domain], domain, &report->rows[domain][i]);
		if (domain != SOCKET)
			print_row(out, report, &tables[domain], MACHINE, report->rows[MACHINE]);
		table_note(&notes, report, domain);
	}
	fputc('\n', out);
	for (enum reason why = PRESENT + 1; why < REASONS; why++) {
		if (notes.missing[why])
			fprintf(out, "%s: %s\n", reasons[why].word, reasons[why].sentence);
	}
	if (notes.scaled)
		fputs(SCALED_NOTE "\n", out);
}
