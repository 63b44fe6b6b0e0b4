// SPDX-License-Identifier: GPL-2.0-only
/* Reports for people. */
#include <stdlib.h>
#include <sys/param.h>

#include "base/decimal.h"
#include "formats.h"
#include "layout.h"
#include "places.h"

#define TENANTS_OF_A_CCX 3
#define CCXS_HEADING "CCXs"

static void end_line(struct buffer *out)
{
	while (out->text[out->length - 1] == ' ')
		out->length--;
	put(out, "\n");
}

/* Of the column that says where each workload ran, or 0 if the table has none. */
static int places_width(const struct report *report, const struct table *table)
{
	struct buffer list = {};
	size_t width = strlen(CCXS_HEADING);

	if (table->domain != CGROUP || table->view != VIEW_LOAD)
		return 0;
	for (int i = 0; i < report->counts[CGROUP]; i++) {
		list.length = 0;
		put_ccx_list(&list, report->rows[CGROUP][i].tenant, ",");
		width = MAX(width, list.length);
	}
	free(list.text);
	return width + 2;
}

static void put_row(struct buffer *out, const struct report *report, const struct table *table,
		    enum domain domain, const struct row *row, int places)
{
	bool has_estimate = false;

	put_label(out, table, domain, row);
	for (int column = 0; column < table->count; column++)
		put_cell(out, report->plan, table, column, domain, row);
	if (places) {
		size_t end = out->length + places;

		put(out, " ");
		put_ccx_list(out, row->tenant, ",");
		put_spaces(out, end - out->length);
	}
	if (!label_width(table))
		put(out, " ", name_to_show(row));
	end_line(out);

	for (int column = 0; column < table->count; column++)
		has_estimate |= row->values[table->columns[column]].scaled;
	if (!has_estimate)
		return;
	put_spaces(out, label_width(table));
	for (int column = 0; column < table->count; column++)
		put_error_cell(out, report->plan, table, column, row);
	end_line(out);
}

static void put_headings(struct buffer *out, const struct plan *plan, const struct table *table,
			 bool units, int places)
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
	if (places && !units) {
		put(out, " " CCXS_HEADING);
		put_spaces(out, places - strlen(" " CCXS_HEADING));
	}
	if (!label_width(table))
		put(out, " ", heading);
	end_line(out);
}

static void put_tenants_of_ccxs(struct buffer *out, const struct report *report)
{
	put(out, "\nCCX  Workloads with most CPU time there, and their busy CPUs\n");
	for (int ccx = 0; ccx < report->topology->ccx_count; ccx++) {
		const struct row *row = next_tenant_of(report, ccx, NULL);
		char digits[DECIMAL_SIZE];

		if (!row)
			continue;
		put_spaces(out, 3 - strlen(decimal(digits, ccx, 0)));
		put_number(out, ccx, 0);
		for (int i = 0; row && i < TENANTS_OF_A_CCX;
		     i++, row = next_tenant_of(report, ccx, row))
			put(out, i ? ", " : "  ", name_to_show(row), " ",
			    decimal(digits, row->tenant->cpus_on[ccx], 2));
		put(out, "\n");
	}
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
		int places = places_width(report, table);

		put(out, "\n");
		put_headings(out, report->plan, table, false, places);
		put_headings(out, report->plan, table, true, places);
		for (int i = 0; i < report->counts[table->domain]; i++)
			put_row(out, report, table, table->domain, &report->rows[table->domain][i],
				places);
		if (table->total != DOMAINS && !views[table->view].lacks_total)
			put_row(out, report, table, table->total, report->rows[table->total], 0);
		put_advice(out, report, table);
		if (places && report->plan->options->top_cgroups && report->topology->ccx_count > 1)
			put_tenants_of_ccxs(out, report);
		note_table(&notes, report, table);
	}
	put(out, "\n");
	for (enum reason why = PRESENT + 1; why < REASONS; why++) {
		if (notes.missing[why])
			put(out, reasons[why].word, ": ", reasons[why].sentence, "\n");
	}
	if (notes.scaled)
		put(out, SCALED_NOTE ", with its error below it\n");
	free(tables);
}
