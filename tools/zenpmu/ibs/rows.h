/* SPDX-License-Identifier: GPL-2.0-only */
/* One row for each sample, as CSV or as a line of JSON. */
#ifndef ZENPMU_IBS_ROWS_H
#define ZENPMU_IBS_ROWS_H

#include "column.h"

struct row_cell {
	const char *name;
	const struct column *units[NR_UNITS]; /* NULL where the unit lacks it */
};

struct rows {
	bool json;
	struct row_cell *cells;
	size_t nr_cells;
};

/* Prints the heading. Without @names, rows have every column. */
void rows__start(struct rows *rows, const struct columns units[NR_UNITS], const struct names *names,
		 bool json);
void rows__print(const struct rows *rows, const struct sample *sample);
void rows__free(struct rows *rows);

#endif
