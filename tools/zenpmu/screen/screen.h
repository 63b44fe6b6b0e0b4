/* SPDX-License-Identifier: GPL-2.0-only */
/* What top shows, and what its keys have chosen. Drawing keeps the positions within the view. */
#ifndef ZENPMU_SCREEN_SCREEN_H
#define ZENPMU_SCREEN_SCREEN_H

#include "output/layout.h"

#define HISTORY 120
#define SEARCH_SIZE 64
#define NO_COLUMN (-1)

/* Where Enter has led. */
struct focus {
	/* The view that it was first pressed in, or VIEWS. */
	enum view_id origin;
	/* Only what has run on this CCX is shown, unless it is NOWHERE. */
	int ccx;
	/* The id and name of the workload whose parts are shown, or NULL. They are to be freed. */
	char *id, *name;
};

struct screen {
	const struct monitor *monitor;
	/* A ring of the last reports, of @taken in all. Only the newest has workloads. */
	struct report history[HISTORY];
	long taken;
	int64_t interval_ns;
	/* An index into views[], and how many of them are on offer. */
	int view, view_count;
	/* The tables of the view, and the one that is shown. */
	struct table *tables;
	int table, table_count;
	/* For each view, the column that is graphed and sorted by. It is chosen when the view is first shown. */
	int column[VIEWS];
	int first_line, page_lines;
	/* The line that Enter acts on, and its row. That is NULL if the view has no cursor. */
	int cursor;
	const struct row *selected;
	/* Once the cursor has been moved, it stays on the row with these when the order changes. */
	char *held_name;
	int held_id;
	struct focus focus;
	char search[SEARCH_SIZE];
	bool help, grid, sorted, paused, shows_errors, is_typing, has_moved;
};

/* NULL if there is none so old. */
static inline const struct report *past(const struct screen *screen, int age)
{
	return age < screen->taken && age < HISTORY
		       ? &screen->history[(screen->taken - 1 - age) % HISTORY]
		       : NULL;
}

static inline const struct table *table_of(const struct screen *screen)
{
	return &screen->tables[screen->table];
}

static inline const struct figure *figure_at(const struct screen *screen, int column)
{
	return &screen->monitor->plan.items[table_of(screen)->columns[column]].figure;
}

static inline const struct figure *chosen_figure(const struct screen *screen)
{
	return figure_at(screen, screen->column[screen->view]);
}

/* Whether Enter leads anywhere. */
static inline bool can_go_in(const struct screen *screen)
{
	const struct row *row = screen->selected;

	return row && (!row->tenant || (row->tenant->standing == SHOWN &&
					screen->monitor->options.unfolding != ONLY_PARTS));
}

void screen_draw(struct screen *screen);

#endif
