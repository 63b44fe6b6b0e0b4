/* SPDX-License-Identifier: GPL-2.0-only */
/* What the tables of numbered rows and those of named ones share. */
#ifndef ZENPMU_SCREEN_CELLS_H
#define ZENPMU_SCREEN_CELLS_H

#include "pen.h"
#include "screen.h"

/* Of the chosen figure; negative if there is none. */
double number_of(const struct screen *screen, enum domain domain, const struct row *row);
/* It is to end before column @end, but never touches the cell before it. */
void draw_cell(WINDOW *window, const struct screen *screen, int column, enum domain domain,
	       const struct row *row, int end);
/* On line @y and the next. */
void draw_heading(const struct screen *screen, int column, int y, int x);
/* @rows are those of the view, in their order. It sets the cursor, and scrolls to it. */
void place_cursor(struct screen *screen, const struct row *const *rows, int count);
/* Sorts by the chosen figure, the highest first. */
void sort_rows(const struct screen *screen, const struct row **rows, int count);

#endif
