// SPDX-License-Identifier: GPL-2.0-only
#include <sys/param.h>

#include "base/array.h"
#include "base/decimal.h"
#include "named.h"
#include "output/places.h"
#include "standouts.h"

#define LEAST_NAME_WIDTH 15
#define PLACES_WIDTH 6
#define WIDEST_PLACES 24
#define WIDEST_BAR 40
#define LEAST_BAR_WIDTH 6
/* For the mark of a row that stands out. */
#define MARGIN 2

struct columns {
	int name, places, bar;
	double highest;
};

static bool has_text(const struct row *row, const char *text)
{
	return strcasestr(name_to_show(row), text) || strcasestr(row->name, text);
}

static bool is_part(const struct row *row)
{
	return row->tenant && row->tenant->standing == PART_OF_LAST;
}

/* A workload is also found by one of its parts. */
static bool is_found(const struct row *row, const struct row *end, const char *text)
{
	for (const struct row *part = row + 1; !is_part(row) && part < end && is_part(part);
	     part++) {
		if (has_text(part, text))
			return true;
	}
	return has_text(row, text);
}

static const struct row **choose_rows(const struct screen *screen, int *count)
{
	enum domain domain = table_of(screen)->domain;
	const struct row *row = past(screen, 0)->rows[domain], *whole = row;
	const struct row **rows = new_array(past(screen, 0)->counts[domain], sizeof(*rows));
	const struct focus *focus = &screen->focus;

	*count = 0;
	for (int left = past(screen, 0)->counts[domain]; left; left--, row++) {
		whole = is_part(row) ? whole : row;
		if (row->tenant &&
		    (focus->id ? !is_part(row) || strcmp(whole->name, focus->id) : is_part(row)))
			continue;
		if (row->tenant && focus->ccx != NOWHERE && !has_run_on(row->tenant, focus->ccx))
			continue;
		if (focus->id || is_found(row, row + left, screen->search))
			rows[(*count)++] = row;
	}
	sort_rows(screen, rows, *count);
	return rows;
}

/* The line above the table has the name of a part's whole. */
static const char *short_name(const struct screen *screen, const struct row *row)
{
	const char *name = name_to_show(row), *whole = screen->focus.name;

	if (!is_part(row) || strncmp(name, whole, strlen(whole)) ||
	    !strchr("/", name[strlen(whole)]))
		return name;
	return name[strlen(whole)] ? name + strlen(whole) + 1 : "(its own tasks)";
}

static const char *places_of(const struct screen *screen, const struct row *row)
{
	int ccx = screen->focus.ccx;

	if (ccx == NOWHERE)
		put_ccx_list(pen_buffer(), row->tenant, ",");
	else
		put_number(pen_buffer(), row->tenant->cpus_on[ccx], 2);
	return pen_take();
}

static struct columns share_room(const struct screen *screen, const struct row **rows, int count)
{
	const struct table *table = table_of(screen);
	bool has_places = table->domain == CGROUP &&
			  (table->view == VIEW_LOAD || table->view == VIEW_OVERVIEW);
	struct columns columns = { .name = LEAST_NAME_WIDTH,
				   .places = has_places ? PLACES_WIDTH : 0 };
	int room = COLS - 1 - MARGIN - table->width - (has_places ? 1 + PLACES_WIDTH : 0), more;

	for (int i = 0; i < count; i++) {
		columns.name =
			MAX(columns.name, MIN(width_of(short_name(screen, rows[i])), room - 1));
		columns.highest = MAX(columns.highest, number_of(screen, table->domain, rows[i]));
	}
	/* So that the columns mostly hold still while rows come and go. */
	columns.name =
		MAX(MIN(roundup(columns.name + 1, CELL_WIDTH), room), MIN(room, LEAST_NAME_WIDTH));
	columns.name = MAX(columns.name, LEAST_NAME_WIDTH - MARGIN);
	room -= columns.name;
	more = has_places ? MIN(MAX(room / 3, 0), WIDEST_PLACES - PLACES_WIDTH) : 0;
	columns.places += more;
	columns.bar = room - more > LEAST_BAR_WIDTH ? MIN(room - more - 1, WIDEST_BAR) : 0;
	if (strchr(chosen_figure(screen)->unit, '%'))
		columns.highest = 100;
	return columns;
}

static void draw_headings(const struct screen *screen, const struct columns *columns, int y)
{
	const struct table *table = table_of(screen);
	const struct focus *focus = &screen->focus;
	int x = MARGIN + columns->name;

	move(y, MARGIN);
	draw(stdscr, A_BOLD, focus->id ? "Part" : domain_types[table->domain]->heading);
	for (int column = 0; column < table->count; column++) {
		draw_heading(screen, column, y, x);
		x += cell_width(figure_at(screen, column));
	}
	if (!columns->places || x + PLACES_WIDTH >= COLS)
		return;
	move(y, x + 1);
	draw(stdscr, A_BOLD, focus->ccx == NOWHERE ? "CCXs" : "CPUs");
	move(y + 1, x + 1);
	draw(stdscr, A_BOLD, focus->ccx == NOWHERE ? "" : "there");
	if (columns->bar) {
		move(y, x + 2 + columns->places);
		draw(stdscr, A_BOLD, chosen_figure(screen)->heading);
	}
}

static void draw_row(WINDOW *body, const struct screen *screen, const struct columns *columns,
		     const struct row *row)
{
	const struct table *table = table_of(screen);
	bool stands_out = row->tenant && is_memory_hog(past(screen, 0), row);
	attr_t style = stands_out ? styles.alarm : A_NORMAL;
	int end = MARGIN + columns->name;

	draw(body, style, stands_out ? "! " : "  ");
	draw_fitted(body, style | (row == screen->selected ? A_REVERSE : 0),
		    short_name(screen, row), columns->name);
	for (int column = 0; column < table->count; column++) {
		end += cell_width(figure_at(screen, column));
		draw_cell(body, screen, column, table->domain, row, end);
	}
	if (end + PLACES_WIDTH >= COLS)
		return;
	wmove(body, getcury(body), MAX(end, getcurx(body)) + 1);
	if (columns->places) {
		draw_fitted(body, A_NORMAL, places_of(screen, row), columns->places);
		draw(body, A_NORMAL, " ");
	}
	draw_bar(body, styles.graph,
		 number_of(screen, table->domain, row) / (columns->highest ?: 1), columns->bar);
}

int draw_named_table(WINDOW *body, struct screen *screen, int y)
{
	int count;
	const struct row **rows = choose_rows(screen, &count);
	struct columns columns = share_room(screen, rows, count);

	draw_headings(screen, &columns, y);
	if (table_of(screen)->domain == CGROUP)
		place_cursor(screen, rows, count);
	for (int i = 0; i < count; i++) {
		wmove(body, i, 0);
		draw_row(body, screen, &columns, rows[i]);
	}
	if (!count)
		draw(body, A_NORMAL,
		     *screen->search && !screen->focus.id
			     ? "  Nothing that has run has this in its name or path."
			     : "  Nothing has run here in this interval.");
	free(rows);
	return count ?: 1;
}
