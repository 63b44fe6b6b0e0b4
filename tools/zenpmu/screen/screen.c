// SPDX-License-Identifier: GPL-2.0-only
/* Draws top's screen: the tabs, a view that scrolls, and the totals and notes below it. */
#include <limits.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/util.h"
#include "named.h"
#include "numbered.h"
#include "overview.h"
#include "texts.h"

#define MIN_COLUMNS 60
#define MIN_LINES 10
#define HEADING_LINES 2
#define HELP_LINES 80
/* What the overview leaves for its workloads, with their headings. */
#define LEAST_TABLE_LINES 5

/* It goes to the next line if it does not fit. */
static void draw_tab(attr_t style)
{
	const char *text = pen_take();

	if (room_at(stdscr) < (int)strlen(text))
		move(getcury(stdscr) + 1, 0);
	draw(stdscr, style, text);
	draw(stdscr, A_NORMAL, "  ");
}

/* Returns the first line below them. */
static int draw_tabs(const struct screen *screen)
{
	int generation = screen->monitor->processor.generation;
	char interval[32];

	move(0, 0);
	draw(stdscr, A_BOLD, COLS > MIN_COLUMNS + CELL_WIDTH ? "zenpmu  " : "");
	for (int view = 0; view < screen->view_count; view++) {
		put_bytes(pen_buffer(), &views[view].key, 1);
		put(pen_buffer(), " ", views[view].tab);
		draw_tab(view == screen->view && !screen->help ? A_REVERSE : A_NORMAL);
	}
	if (generation && room_at(stdscr) > (int)strlen("Zen 5, paused")) {
		put(pen_buffer(), "Zen ");
		put_number(pen_buffer(), generation, 0);
		put(pen_buffer(), ", ");
	}
	snprintf(interval, sizeof(interval), "%g s", (double)screen->interval_ns / NS_PER_S);
	put(pen_buffer(), screen->paused ? "paused" : interval);
	if (room_at(stdscr) > (int)pen_buffer()->length)
		move(getcury(stdscr), COLS - 1 - pen_buffer()->length);
	draw_tab(screen->paused ? A_BOLD : A_NORMAL);
	return getcury(stdscr) + 1;
}

static void draw_line(int y, attr_t style, const char *text)
{
	move(y, 0);
	draw(stdscr, style, text);
}

/* These work upwards from @y, and return the highest line that they used. */
static int draw_advice(const struct screen *screen, int y, int highest)
{
	char *lines;

	put_advice(pen_buffer(), past(screen, 0), table_of(screen));
	lines = (char *)pen_take();
	for (char *end; (end = strrchr(lines, '\n')) && y > highest;) {
		*end = '\0';
		end = strrchr(lines, '\n');
		draw_line(--y, A_NORMAL, end ? end + 1 : lines);
	}
	return y;
}

static int draw_total_and_notes(const struct screen *screen, struct notes *notes, int top, int y)
{
	const struct table *table = table_of(screen);
	int highest = MAX(LINES * 2 / 3, top + 2);

	note_table(notes, past(screen, 0), table);
	if (screen->shows_errors && y > highest)
		draw_line(--y, A_NORMAL,
			  "These are the errors of the estimates. Press e for the figures.");
	else if (notes->scaled && y > highest)
		draw_line(--y, A_NORMAL, SCALED_NOTE "; e shows its error");
	for (enum reason why = REASONS - 1; why > PRESENT && y > highest; why--) {
		if (!notes->missing[why])
			continue;
		draw_line(--y, styles.missing, reasons[why].word);
		draw(stdscr, A_NORMAL, ": ");
		draw(stdscr, A_NORMAL, reasons[why].sentence);
	}
	if (table->view != VIEW_OVERVIEW)
		y = draw_advice(screen, y, highest);
	if (table->total != DOMAINS)
		draw_total(screen, --y);
	return y;
}

static int draw_focus(const struct screen *screen, int y)
{
	const struct focus *focus = &screen->focus;

	if (focus->ccx == NOWHERE && !focus->id)
		return y;
	draw_line(y, A_NORMAL, focus->id ? "Parts" : "Workloads");
	if (focus->ccx != NOWHERE)
		printw(" on CCX %d", focus->ccx);
	if (focus->id) {
		draw(stdscr, A_NORMAL, " of ");
		draw_fitted(stdscr, A_BOLD, focus->name, COLS);
	} else {
		draw(stdscr, A_NORMAL, ". Their figures are those of all CCXs together.");
	}
	return y + 1;
}

/* Moves @top to the first line of the rows, and returns how many lines they have. */
static int draw_table(WINDOW *body, struct screen *screen, int *top)
{
	struct notes notes = {};
	int y = draw_focus(screen, *top);

	if (screen->view == VIEW_OVERVIEW && !screen->focus.id)
		y = draw_overview(screen, y + (LINES > 2 * MIN_LINES),
				  LINES - 1 - LEAST_TABLE_LINES, &notes);
	*top = y + HEADING_LINES;
	screen->page_lines = draw_total_and_notes(screen, &notes, *top, LINES - 1) - *top;
	if (!label_width(table_of(screen)))
		return draw_named_table(body, screen, y);
	draw_numbered_headings(screen, y);
	return draw_numbered_rows(body, screen);
}

static int most_lines(const struct screen *screen)
{
	int lines = HELP_LINES + 3 * screen->monitor->topology.ccx_count;

	for (enum domain domain = 0; domain < DOMAINS; domain++)
		lines += screen->monitor->unit_counts[domain] +
			 (screen->taken ? past(screen, 0)->counts[domain] : 0);
	return lines;
}

static void draw_hint(const char *text)
{
	if ((int)strlen(text) <= room_at(stdscr))
		draw(stdscr, A_NORMAL, text);
}

static void draw_last_line(const struct screen *screen, int lines)
{
	bool is_numbered = screen->table_count && label_width(table_of(screen));
	bool has_room = COLS - MIN_COLUMNS >= 2 * CELL_WIDTH;
	char hint[64];

	draw_line(LINES - 1, A_NORMAL, screen->is_typing ? "Search: " : "q quit  ? help  / search");
	if (*screen->search && !screen->is_typing)
		draw(stdscr, A_NORMAL, ": ");
	draw(stdscr, A_BOLD, screen->search);
	if (screen->is_typing) {
		draw(stdscr, A_REVERSE, " ");
		draw_hint("  Enter keeps it, Esc ends it");
		return;
	}
	if (can_go_in(screen))
		draw_hint(screen->selected->tenant ? "  Enter parts" : "  Enter workloads");
	if (screen->focus.origin != VIEWS || *screen->search)
		draw_hint("  Esc back");
	snprintf(hint, sizeof(hint), "  %c next", views[screen->view].key);
	if (screen->table_count > 1 && !screen->help)
		draw_hint(hint);
	if (has_room && !screen->help && screen->table_count)
		draw_hint(is_numbered ? "  g grid  s sort" : "  Left/Right sort");
	snprintf(hint, sizeof(hint), "  %d-%d of %d", screen->first_line + 1,
		 screen->first_line + screen->page_lines, lines);
	if (lines > screen->page_lines)
		draw_hint(hint);
}

void screen_draw(struct screen *screen)
{
	WINDOW *body;
	int top, lines;

	erase();
	screen->selected = NULL;
	if (COLS < MIN_COLUMNS || LINES < MIN_LINES) {
		printw("Too small: needs %dx%d", MIN_COLUMNS, MIN_LINES);
		refresh();
		return;
	}
	body = check_allocation(newpad(MIN(most_lines(screen), SHRT_MAX), COLS));
	top = draw_tabs(screen);
	screen->page_lines = LINES - 1 - top;
	if (screen->help) {
		draw_help(body, &screen->monitor->plan);
		lines = getcury(body);
	} else if (screen->view == VIEW_TOPOLOGY) {
		draw_topology(body, screen->monitor);
		lines = getcury(body);
	} else if (!screen->taken || !screen->table_count) {
		waddstr(body, screen->table_count
				      ? "Counting..."
				      : "These figures cannot be counted for this scope.");
		lines = 1;
	} else {
		lines = draw_table(body, screen, &top);
	}
	screen->first_line = MAX(MIN(screen->first_line, lines - screen->page_lines), 0);
	if (lines && screen->page_lines > 0)
		copywin(body, stdscr, screen->first_line, 0, top, 0,
			top + MIN(lines, screen->page_lines) - 1, COLS - 1, false);
	delwin(body);
	draw_last_line(screen, lines);
	refresh();
}
