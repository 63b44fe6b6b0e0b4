// SPDX-License-Identifier: GPL-2.0-only
#include <sys/param.h>

#include "base/array.h"
#include "numbered.h"

#define GRID_CELL_WIDTH 26

/* @row is one of the newest report. */
static double number_at(const struct screen *screen, int age, enum domain domain,
			const struct row *row)
{
	int index = row - past(screen, 0)->rows[domain];

	return past(screen, age) ? number_of(screen, domain,
					     report_find(past(screen, age), domain, row, index))
				 : -1;
}

/* The rows share one scale, so that they can be compared. */
static double full_scale(const struct screen *screen, enum domain domain)
{
	double highest = 0;

	if (strchr(chosen_figure(screen)->unit, '%'))
		return 100;
	for (int age = 0; past(screen, age); age++) {
		for (int i = 0; i < past(screen, age)->counts[domain]; i++)
			highest = MAX(highest, number_of(screen, domain,
							 &past(screen, age)->rows[domain][i]));
	}
	return highest ?: 1;
}

static int graph_width(const struct screen *screen)
{
	return chosen_figure(screen)->is_constant ? 0 : COLS - 2 - table_of(screen)->width;
}

static int bar_width(const struct screen *screen)
{
	return graph_width(screen) * 2 / 5;
}

/* Metrics are too wide for a grid. */
static bool shows_grid(const struct screen *screen)
{
	return screen->grid && table_of(screen)->view != VIEW_METRICS;
}

static void draw_graphs(WINDOW *window, const struct screen *screen, enum domain domain,
			const struct row *row, double scale)
{
	int start = MAX(table_of(screen)->width, getcurx(window)) + 1;

	if (start >= COLS - 1 || graph_width(screen) <= 0)
		return;
	wmove(window, getcury(window), start);
	/* A total is its own scale, so its bar would always be full. */
	draw_bar(window, styles.graph,
		 domain == table_of(screen)->domain || scale == 100
			 ? number_of(screen, domain, row) / scale
			 : -1,
		 table_of(screen)->width + 1 + bar_width(screen) - start);
	draw(window, A_NORMAL, " ");
	for (int age = MIN(room_at(window), HISTORY); age-- > 0;)
		draw_level(window, number_at(screen, age, domain, row) / scale);
}

static void draw_row(WINDOW *window, const struct screen *screen, enum domain domain,
		     const struct row *row, double scale)
{
	const struct table *table = table_of(screen);
	int end = getcurx(window) + LABEL_WIDTH;

	put_label(pen_buffer(), table, domain, row);
	draw(window, row == screen->selected ? A_REVERSE : A_NORMAL, pen_take());
	if (shows_grid(screen)) {
		draw_cell(window, screen, screen->column[screen->view], domain, row,
			  end + CELL_WIDTH);
		draw(window, A_NORMAL, " ");
		if (!chosen_figure(screen)->is_constant)
			draw_bar(window, styles.graph, number_of(screen, domain, row) / scale,
				 GRID_CELL_WIDTH - LABEL_WIDTH - CELL_WIDTH - 3);
		return;
	}
	for (int column = 0; column < table->count; column++) {
		end += cell_width(figure_at(screen, column));
		draw_cell(window, screen, column, domain, row, end);
	}
	draw_graphs(window, screen, domain, row, scale);
}

int draw_numbered_rows(WINDOW *body, struct screen *screen)
{
	enum domain domain = table_of(screen)->domain;
	int count = past(screen, 0)->counts[domain];
	int lines = shows_grid(screen) ? howmany(count, COLS / GRID_CELL_WIDTH) : count;
	const struct row **rows = new_array(count, sizeof(*rows));
	double scale = full_scale(screen, domain);

	for (int i = 0; i < count; i++)
		rows[i] = &past(screen, 0)->rows[domain][i];
	if (screen->sorted)
		sort_rows(screen, rows, count);
	if (domain == CCX && !shows_grid(screen))
		place_cursor(screen, rows, count);
	for (int i = 0; i < count; i++) {
		wmove(body, i % lines, i / lines * GRID_CELL_WIDTH);
		draw_row(body, screen, domain, rows[i], scale);
	}
	free(rows);
	return lines;
}

void draw_total(const struct screen *screen, int y)
{
	enum domain domain = table_of(screen)->total;

	move(y, 0);
	attron(A_BOLD);
	draw_row(stdscr, screen, domain, past(screen, 0)->rows[domain], full_scale(screen, domain));
	attroff(A_BOLD);
}

void draw_numbered_headings(const struct screen *screen, int y)
{
	const struct table *table = table_of(screen);
	const struct figure *chosen = chosen_figure(screen);
	const char *heading = domain_types[table->domain]->heading;
	int x = LABEL_WIDTH;

	for (int column = 0; !shows_grid(screen) && column < table->count; column++) {
		draw_heading(screen, column, y, x);
		x += cell_width(figure_at(screen, column));
	}
	attron(A_BOLD);
	mvaddnstr(y, 0, shows_grid(screen) ? chosen->help : heading, COLS - 1);
	for (int left = 0; shows_grid(screen) && left + GRID_CELL_WIDTH <= COLS;
	     left += GRID_CELL_WIDTH)
		mvprintw(y + 1, left, "%-*s%*s", LABEL_WIDTH, heading, CELL_WIDTH - 1,
			 *chosen->unit ? chosen->unit : chosen->heading);
	if (!shows_grid(screen) && graph_width(screen) >= (int)strlen("now   history")) {
		mvaddnstr(y, x + 1, chosen->heading, graph_width(screen));
		mvprintw(y + 1, x + 1, "%-*s history", bar_width(screen), "now");
	}
	attroff(A_BOLD);
}
