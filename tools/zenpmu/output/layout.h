/* SPDX-License-Identifier: GPL-2.0-only */
/* The tables that top and stat show. Widths are fixed, so that columns hold still. */
#ifndef ZENPMU_OUTPUT_LAYOUT_H
#define ZENPMU_OUTPUT_LAYOUT_H

#include "base/buffer.h"
#include "domains/report.h"

#define LABEL_WIDTH 8
#define CELL_WIDTH 8
#define MAX_COLUMNS 9
#define SCALED_NOTE "*: scaled up from a part of the time"

struct table {
	enum view_id view;
	/* @total has the one row that sums the others up, or is DOMAINS. */
	enum domain domain, total;
	/* Items of the plan. */
	int columns[MAX_COLUMNS], count;
	/* Of the labels and the cells. A row's name comes after them. */
	int width;
};

/* What a legend has to explain. */
struct notes {
	bool missing[REASONS], scaled;
};

static inline const char *name_to_show(const struct row *row)
{
	return row->tenant ? row->tenant->labels[LABEL_NAME] : row->name;
}

/* Returns an array, to be freed. */
struct table *lay_out(const struct plan *plan, int *count);
int cell_width(const struct figure *figure);
/* Rows with names have no label. */
int label_width(const struct table *table);

/* The largest share of lost slots that matters, or -1, also if a missing one might be larger. */
int bottleneck_of(const struct plan *plan, const struct table *table, const struct row *row);

void put_label(struct buffer *out, const struct table *table, enum domain domain,
	       const struct row *row);
void put_cell(struct buffer *out, const struct plan *plan, const struct table *table, int column,
	      enum domain domain, const struct row *row);
/* It is blank unless the value is an estimate. */
void put_error_cell(struct buffer *out, const struct plan *plan, const struct table *table,
		    int column, const struct row *row);
void note_table(struct notes *notes, const struct report *report, const struct table *table);
/* Whole lines about the table's bottleneck and its estimates. */
void put_advice(struct buffer *out, const struct report *report, const struct table *table);

#endif
