// SPDX-License-Identifier: GPL-2.0-only
#include <sys/param.h>

#include "base/array.h"
#include "cells.h"

double number_of(const struct screen *screen, enum domain domain, const struct row *row)
{
	int index = table_of(screen)->columns[screen->column[screen->view]];
	const struct item *item = &screen->monitor->plan.items[index];

	if (!row || !(item->domains & BIT(domain)))
		return -1;
	/* An uncertain rate still tells the large from the small. */
	if (row->values[index].is_withheld && item->figure.counter_name && domain == CGROUP)
		return row->values[index].number;
	return row->values[index].missing ? -1 : row->values[index].number;
}

static bool follows_text(WINDOW *window)
{
	int y = getcury(window), x = getcurx(window);
	bool has_text = x && (mvwinch(window, y, x - 1) & A_CHARTEXT) != ' ';

	wmove(window, y, x);
	return has_text;
}

void draw_cell(WINDOW *window, const struct screen *screen, int column, enum domain domain,
	       const struct row *row, int end)
{
	const struct plan *plan = &screen->monitor->plan;
	bool is_missing = row->values[table_of(screen)->columns[column]].missing;
	const char *text;
	int start;

	if (screen->shows_errors)
		put_error_cell(pen_buffer(), plan, table_of(screen), column, row);
	else
		put_cell(pen_buffer(), plan, table_of(screen), column, domain, row);
	text = pen_take();
	text += strspn(text, " ");
	start = MAX(end - (int)strlen(text), getcurx(window) + follows_text(window));
	/* A number that lacks its last digits would be a wrong one. */
	if (start + (int)strcspn(text, " ") >= COLS)
		return;
	wmove(window, getcury(window), start);
	draw(window, is_missing ? styles.missing : *text == '>' ? styles.alarm : A_NORMAL, text);
}

void draw_heading(const struct screen *screen, int column, int y, int x)
{
	const struct figure *figure = figure_at(screen, column);
	int width = cell_width(figure);

	if (x + width > COLS)
		return;
	attrset(A_BOLD | (figure == chosen_figure(screen) ? A_REVERSE : 0));
	mvprintw(y, x, "%*s", width - 1, figure->heading);
	mvprintw(y + 1, x, "%*s", width - 1, figure->unit);
	attrset(A_NORMAL);
}

static bool is_held(const struct screen *screen, const struct row *row)
{
	return row->id == screen->held_id && !strcmp(row->name ?: "", screen->held_name);
}

void place_cursor(struct screen *screen, const struct row *const *rows, int count)
{
	for (int i = 0; screen->held_name && !screen->has_moved && i < count; i++) {
		if (is_held(screen, rows[i]))
			screen->cursor = i;
	}
	screen->cursor = MAX(MIN(screen->cursor, count - 1), 0);
	screen->selected = count ? rows[screen->cursor] : NULL;
	if (screen->has_moved && count) {
		free(screen->held_name);
		screen->held_name = xstrdup(screen->selected->name ?: "");
		screen->held_id = screen->selected->id;
	}
	screen->has_moved = false;
	screen->first_line = MIN(MAX(screen->first_line, screen->cursor - screen->page_lines + 1),
				 screen->cursor);
}

static bool is_remainder(const struct row *row)
{
	return row->tenant && row->tenant->standing == REMAINDER;
}

static int compare_rows(const void *left, const void *right, void *screen)
{
	const struct row *a = *(const struct row *const *)left,
			 *b = *(const struct row *const *)right;
	enum domain domain = table_of(screen)->domain;

	return COMPARE(is_remainder(a), is_remainder(b))
		       ?: COMPARE(number_of(screen, domain, b), number_of(screen, domain, a)) ?: COMPARE(a, b);
}

void sort_rows(const struct screen *screen, const struct row **rows, int count)
{
	qsort_r(rows, count, sizeof(*rows), compare_rows, (void *)screen);
}
