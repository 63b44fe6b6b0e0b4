// SPDX-License-Identifier: GPL-2.0-only
/* Reports for people. */
#include <stdlib.h>

#include "formats.h"
#include "layout.h"

static void end_line(struct buffer *out)
{
	while (out->text[out->length - 1] == ' ')
		out->length--;
	put(out, "\n");
}

static void put_row(struct buffer *out, const struct report *report, const struct table *table,
		    enum domain domain, const struct row *row)
{
	put_label(out, table, domain, row);
	for (int column = 0; column < table->count; column++)
		put_cell(out, report->plan, table, column, domain, row);
	if (!label_width(table))
		put(out, " ", row->name);
	end_line(out);
}

static void put_headings(struct buffer *out, const struct plan *plan, const struct table *table,
			 bool units)
{
	const char *heading = units ? "" : domain_types[table->domain]->heading;

	if (label_width(table)) {
		put(out, heading);
		put_spaces(out, LABEL_WIDTH - strlen(heading));
	}
	for (int column = 0; column < table->count; column++) {
		const struct figure *figure = &plan->items[table->columns[column]].figure;
		const char *text = units ? figure->unit : figure->heading;

		put_spaces(out, cell_width(figure) - 1 - strlen(text));
		put(out, text, " ");
	}
	if (!label_width(table))
		put(out, " ", heading);
	end_line(out);
}

void put_tables(struct buffer *out, const struct report *report)
{
	struct notes notes = {};
	int count;
	struct table *tables = lay_out(report->plan, &count);

	put(out, "At ");
	put_number(out, report->time_s, 3);
	put(out, " s, over ");
	put_number(out, report->period_s, 3);
	put(out, " s\n");
	for (const struct table *table = tables; table < tables + count; table++) {
		put(out, "\n");
		put_headings(out, report->plan, table, false);
		put_headings(out, report->plan, table, true);
		for (int i = 0; i < report->counts[table->domain]; i++)
			put_row(out, report, table, table->domain, &report->rows[table->domain][i]);
		if (table->total != DOMAINS && !pages[table->page].lacks_total)
			put_row(out, report, table, table->total, report->rows[table->total]);
		put_advice(out, report, table);
		note_table(&notes, report, table);
	}
	put(out, "\n");
	for (enum reason why = PRESENT + 1; why < REASONS; why++) {
		if (notes.missing[why])
			put(out, reasons[why].word, ": ", reasons[why].sentence, "\n");
	}
	if (notes.scaled)
		put(out, SCALED_NOTE "\n");
	free(tables);
}
