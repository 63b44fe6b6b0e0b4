/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_TABLE_H
#define ZENPMU_TABLE_H

#include <stdio.h>

#include "report.h"

#define LABEL_WIDTH 8
#define CELL_WIDTH 8
#define MAX_COLUMNS 6
#define TEXT_SIZE 32
#define SCALED_NOTE "*: scaled up, because it was counted for only a part of the time"

/* The columns that top and stat show for a domain. */
struct table {
	const char *heading;
	int count;
	enum figure_id columns[MAX_COLUMNS];
};

/* What a legend has to explain. */
struct notes {
	bool missing[REASONS], scaled;
};

extern const struct table tables[MACHINE];

void table_label(char *text, enum domain domain, const struct row *row);
void table_cell(char *text, const struct report *report, enum domain domain, const struct row *row,
		enum figure_id id);
void table_note(struct notes *notes, const struct report *report, enum domain domain);
void table_print(FILE *out, const struct report *report);

#endif
