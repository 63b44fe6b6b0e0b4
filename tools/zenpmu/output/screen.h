/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_OUTPUT_SCREEN_H
#define ZENPMU_OUTPUT_SCREEN_H

#include "layout.h"

#define HISTORY 120
#define VIEWS 11

/* What one key shows. */
struct view {
	char key;
	const char *tab;
	/* The topology has no page. Views that count the same pages share their history. */
	unsigned int pages, counted_pages;
};

extern const struct view views[VIEWS];

struct screen {
	const struct monitor *monitor;
	/* A ring of the last reports, of @taken in all. */
	struct report history[HISTORY];
	long taken;
	int64_t interval_ns;
	/* An index into views[], and how many of them are on offer. */
	int view, view_count;
	/* The tables of the view, and the one that is shown. */
	struct table *tables;
	int table, table_count;
	/* For each view, the column that is graphed and sorted by. */
	int column[VIEWS];
	/* Drawing keeps @first_line within the view, and sets @page_lines. */
	int first_line, page_lines;
	bool help, grid, sorted, paused;
};

void screen_open(void);
void screen_draw(struct screen *screen);

#endif
