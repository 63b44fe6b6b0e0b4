// SPDX-License-Identifier: GPL-2.0-only
/* Draws top's screen: a title, a view that scrolls, and the totals and notes below it. */
#include <err.h>
#include <langinfo.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/util.h"
#include "screen-text.h"
#include "screen.h"

#define MIN_COLUMNS 60
#define MIN_LINES 10
#define HEADING_LINES 3
#define GRID_CELL_WIDTH 26
#define LEVELS 8
#define HELP_LINES 64
/* What the title keeps free for the generation and the interval. */
#define STATUS_WIDTH 18

enum { PAIR_GRAPH = 1, PAIR_MISSING };

static const char *const block_levels[LEVELS] = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
static const char *const ascii_levels[LEVELS] = { "_", ".", ",", "-", "=", "+", "%", "#" };
static const char *const *levels = ascii_levels;
static const char *bar = "|";
static attr_t graph_style, missing_style;

const struct view views[VIEWS] = {
	{ '1', "CCX", BIT(PAGE_CCX), DEFAULT_PAGES },
	{ '2', "UMC", BIT(PAGE_UMC), DEFAULT_PAGES },
	{ '3', "Socket", BIT(PAGE_SOCKET), DEFAULT_PAGES },
	{ '4', "Topology", 0, DEFAULT_PAGES },
	{ '5', "Top-down", BIT(PAGE_LEVEL_1) | BIT(PAGE_LEVEL_2),
	  BIT(PAGE_LEVEL_1) | BIT(PAGE_LEVEL_2) },
	{ '6', "Fills", BIT(PAGE_FILLS), BIT(PAGE_FILLS) },
	{ '7', "Fabric", BIT(PAGE_FABRIC), BIT(PAGE_FABRIC) },
	{ '8', "Power", BIT(PAGE_POWER), BIT(PAGE_POWER) },
	{ '9', "Resctrl", BIT(PAGE_RESCTRL), BIT(PAGE_RESCTRL) },
	{ '0', "Containers", BIT(PAGE_LOAD), BIT(PAGE_LOAD) },
	{ 'm', "Metrics", BIT(PAGE_METRICS), BIT(PAGE_METRICS) },
};

/* Holds a cell or a note on its way to the screen. */
static struct buffer text;

static void close_screen(void)
{
	endwin();
}

void screen_open(void)
{
	const char *no_color = getenv("NO_COLOR");

	setlocale(LC_CTYPE, "");
	if (!strcmp(nl_langinfo(CODESET), "UTF-8")) {
		levels = block_levels;
		bar = "■";
	}
	if (!newterm(NULL, stdout, stdin))
		errx(EXIT_FAILURE, "unknown terminal type '%s': set TERM", getenv("TERM") ?: "");
	atexit(close_screen);
	if (!tigetstr("cup"))
		errx(EXIT_FAILURE, "this terminal cannot move its cursor; use 'zenpmu stat'");
	cbreak();
	noecho();
	keypad(stdscr, true);
	curs_set(0);
	if ((no_color && *no_color) || !has_colors())
		return;
	start_color();
	use_default_colors();
	init_pair(PAIR_GRAPH, COLOR_CYAN, -1);
	init_pair(PAIR_MISSING, COLOR_YELLOW, -1);
	graph_style = COLOR_PAIR(PAIR_GRAPH);
	missing_style = COLOR_PAIR(PAIR_MISSING);
}

static void draw(WINDOW *window, attr_t style, const char *string)
{
	wattr_on(window, style, NULL);
	waddstr(window, string);
	wattr_off(window, style, NULL);
}

static const struct report *past(const struct screen *screen, int age)
{
	return age < MIN(screen->taken, HISTORY)
		       ? &screen->history[(screen->taken - 1 - age) % HISTORY]
		       : NULL;
}

static const char *take_text(void)
{
	put_bytes(&text, "", 1);
	text.length = 0;
	return text.text;
}

static const struct table *table_of(const struct screen *screen)
{
	return &screen->tables[screen->table];
}

static const struct figure *figure_at(const struct screen *screen, int column)
{
	return &screen->monitor->plan.items[table_of(screen)->columns[column]].figure;
}

/* Of the chosen figure; negative if there is none. */
static double number_of(const struct screen *screen, enum domain domain, const struct row *row)
{
	int item = table_of(screen)->columns[screen->column[screen->view]];

	if (!row || !(screen->monitor->plan.items[item].domains & BIT(domain)) ||
	    row->values[item].missing)
		return -1;
	return row->values[item].number;
}

/* @index is that of the newest report. */
static double number_at(const struct screen *screen, int age, enum domain domain, int index)
{
	const struct row *row = &past(screen, 0)->rows[domain][index];

	return past(screen, age) ? number_of(screen, domain,
					     report_find(past(screen, age), domain, row, index))
				 : -1;
}

/* The rows share one scale, so that they can be compared. */
static double full_scale(const struct screen *screen, enum domain domain)
{
	double highest = 0;

	if (strchr(figure_at(screen, screen->column[screen->view])->unit, '%'))
		return 100;
	for (int age = 0; past(screen, age); age++) {
		for (int i = 0; i < past(screen, age)->counts[domain]; i++)
			highest = MAX(highest, number_of(screen, domain,
							 &past(screen, age)->rows[domain][i]));
	}
	return highest ?: 1;
}

static void draw_bar(WINDOW *window, double share, int width)
{
	for (int i = 0; i < width; i++)
		draw(window, graph_style, i + 0.5 <= share * width ? bar : " ");
}

/* The last column stays empty, so that no line wraps. */
static int room_at(WINDOW *window)
{
	return COLS - 1 - getcurx(window);
}

static void draw_cell(WINDOW *window, const struct screen *screen, int column, enum domain domain,
		      const struct row *row)
{
	bool missing = row->values[table_of(screen)->columns[column]].missing;

	put_cell(&text, &screen->monitor->plan, table_of(screen), column, domain, row);
	text.length = MIN((int)text.length, room_at(window));
	draw(window, missing ? missing_style : A_NORMAL, take_text());
}

/* Containers' names differ at the end. No character takes more columns than bytes. */
static void draw_name(WINDOW *window, const char *name)
{
	int excess = strlen(name) + 1 - room_at(window);

	if (room_at(window) < 4)
		return;
	waddstr(window, excess > 0 ? " .." : " ");
	for (name += excess > 0 ? excess + 2 : 0; (*name & 0xc0) == 0x80; name++)
		continue;
	waddstr(window, name);
}

static int graph_width(const struct screen *screen)
{
	return COLS - 1 - table_of(screen)->width;
}

static int bar_width(const struct screen *screen)
{
	return graph_width(screen) * 2 / 5;
}

/* Names and metrics are too wide for a grid. */
static bool shows_grid(const struct screen *screen)
{
	return screen->grid && label_width(table_of(screen)) &&
	       table_of(screen)->page != PAGE_METRICS;
}

static void draw_row(WINDOW *window, const struct screen *screen, enum domain domain, int index,
		     double scale)
{
	const struct table *table = table_of(screen);
	const struct row *row = &past(screen, 0)->rows[domain][index];
	double share = number_of(screen, domain, row) / scale;

	put_label(&text, table, domain, row);
	waddstr(window, take_text());
	if (shows_grid(screen)) {
		draw_cell(window, screen, screen->column[screen->view], domain, row);
		draw_bar(window, share, GRID_CELL_WIDTH - LABEL_WIDTH - CELL_WIDTH - 1);
		return;
	}
	for (int column = 0; column < table->count; column++)
		draw_cell(window, screen, column, domain, row);
	if (!label_width(table)) {
		draw_name(window, row->name);
		return;
	}
	draw_bar(window, share, MIN(bar_width(screen), room_at(window)));
	if (room_at(window) > 0)
		waddch(window, ' ');
	for (int age = MIN(room_at(window), HISTORY); age-- > 0;) {
		share = number_at(screen, age, domain, index) / scale;
		draw(window, graph_style,
		     share < 0 ? " " : levels[(int)MIN(share * LEVELS, LEVELS - 1)]);
	}
}

static int compare_rows(const void *left, const void *right, void *context)
{
	const struct screen *screen = context;
	enum domain domain = table_of(screen)->domain;
	const struct row *rows = past(screen, 0)->rows[domain];
	int a = *(const int *)left, b = *(const int *)right;
	double lead = number_of(screen, domain, &rows[a]) - number_of(screen, domain, &rows[b]);

	return lead ? (lead < 0) - (lead > 0) : a - b;
}

static int draw_rows(WINDOW *body, struct screen *screen)
{
	enum domain domain = table_of(screen)->domain;
	int count = past(screen, 0)->counts[domain];
	int lines = shows_grid(screen) ? howmany(count, COLS / GRID_CELL_WIDTH) : count;
	int *order = new_array(count, sizeof(*order));
	double scale = full_scale(screen, domain);

	for (int i = 0; i < count; i++)
		order[i] = i;
	/* Cgroups come and go, and have no order of their own. */
	if (screen->sorted || domain == CGROUP)
		qsort_r(order, count, sizeof(*order), compare_rows, screen);
	for (int i = 0; i < count; i++) {
		wmove(body, i % lines, i / lines * GRID_CELL_WIDTH);
		draw_row(body, screen, domain, order[i], scale);
	}
	free(order);
	return lines;
}

static void draw_headings(const struct screen *screen)
{
	const struct table *table = table_of(screen);
	const struct figure *chosen = figure_at(screen, screen->column[screen->view]);
	const char *heading = domain_types[table->domain]->heading;
	int x = label_width(table);

	attron(A_BOLD);
	if (shows_grid(screen)) {
		mvaddnstr(1, 0, chosen->help, COLS);
		for (x = 0; x + GRID_CELL_WIDTH <= COLS; x += GRID_CELL_WIDTH)
			mvprintw(2, x, "%-*s%*s", LABEL_WIDTH, heading, CELL_WIDTH - 1,
				 *chosen->unit ? chosen->unit : chosen->heading);
		attroff(A_BOLD);
		return;
	}
	mvaddstr(1, x ? 0 : table->width + 1, heading);
	for (int column = 0; column < table->count; column++) {
		const struct figure *figure = figure_at(screen, column);
		int width = cell_width(figure);

		if (x + width > COLS)
			break;
		if (figure == chosen)
			attron(A_REVERSE);
		mvprintw(1, x, "%*s", width - 1, figure->heading);
		mvprintw(2, x, "%*s", width - 1, figure->unit);
		attroff(A_REVERSE);
		x += width;
	}
	if (label_width(table) && bar_width(screen) >= CELL_WIDTH - 1) {
		mvaddnstr(1, x, chosen->heading, graph_width(screen));
		mvprintw(2, x, "%-*s history", bar_width(screen), "now");
	}
	attroff(A_BOLD);
}

/* These work upwards from @y, and return the highest line that they used. */
static int draw_advice(const struct screen *screen, int y, int highest)
{
	char *lines;

	put_advice(&text, past(screen, 0), table_of(screen));
	lines = (char *)take_text();
	for (char *end; (end = strrchr(lines, '\n')) && y > highest;) {
		*end = '\0';
		end = strrchr(lines, '\n');
		mvaddnstr(--y, 0, end ? end + 1 : lines, COLS);
	}
	return y;
}

static int draw_total_and_notes(const struct screen *screen, int y)
{
	int highest = MAX(LINES * 2 / 3, HEADING_LINES + 2);
	const struct table *table = table_of(screen);
	struct notes notes = {};

	note_table(&notes, past(screen, 0), table);
	if (notes.scaled)
		mvaddnstr(--y, 0, SCALED_NOTE, COLS - 1);
	for (enum reason why = REASONS - 1; why > PRESENT && y > highest; why--) {
		if (!notes.missing[why])
			continue;
		move(--y, 0);
		draw(stdscr, missing_style, reasons[why].word);
		printw(": %.*s", COLS - CELL_WIDTH - 2, reasons[why].sentence);
	}
	y = draw_advice(screen, y, highest);
	if (table->total == DOMAINS)
		return y;
	move(--y, 0);
	attron(A_BOLD);
	draw_row(stdscr, screen, table->total, 0, full_scale(screen, table->total));
	attroff(A_BOLD);
	return y;
}

/* The view's own tab has its name, and so have as many of the others as fit. */
static void draw_title(const struct screen *screen)
{
	int generation = screen->monitor->processor.generation;
	int room = COLS - STATUS_WIDTH - strlen("zenpmu") - 2 * screen->view_count - 1 -
		   strlen(views[screen->view].tab);

	move(0, 0);
	draw(stdscr, A_BOLD, "zenpmu");
	for (int view = 0; view < screen->view_count; view++) {
		bool is_shown = view == screen->view;

		put_bytes(&text, &views[view].key, 1);
		room -= is_shown ? 0 : 2 + strlen(views[view].tab);
		if (is_shown || room >= 0)
			put(&text, " ", views[view].tab);
		addch(' ');
		draw(stdscr, is_shown && !screen->help ? A_REVERSE : A_NORMAL, take_text());
		if (is_shown || room >= 0)
			addch(' ');
	}
	if (generation)
		printw(" Zen %d,", generation);
	if (screen->paused)
		draw(stdscr, A_BOLD, " paused");
	else
		printw(" %g s", (double)screen->interval_ns / NS_PER_S);
}

static int most_lines(const struct screen *screen)
{
	int lines = HELP_LINES + 3 * screen->monitor->topology.ccx_count;

	for (enum domain domain = 0; domain < DOMAINS; domain++)
		lines += screen->monitor->unit_counts[domain] +
			 (screen->taken ? past(screen, 0)->counts[domain] : 0);
	return lines;
}

void screen_draw(struct screen *screen)
{
	int top = 1, bottom = LINES - 1, lines;
	WINDOW *body;

	erase();
	if (COLS < MIN_COLUMNS || LINES < MIN_LINES) {
		printw("Too small: needs %dx%d", MIN_COLUMNS, MIN_LINES);
		refresh();
		return;
	}
	body = need(newpad(MIN(most_lines(screen), SHRT_MAX), COLS));
	draw_title(screen);
	if (screen->help) {
		draw_help(body, &screen->monitor->plan);
		lines = getcury(body);
	} else if (!views[screen->view].pages) {
		draw_topology(body, screen->monitor);
		lines = getcury(body);
	} else if (!screen->taken || !screen->table_count) {
		waddstr(body, screen->table_count
				      ? "Counting..."
				      : "These figures cannot be counted for this scope.");
		lines = 1;
	} else {
		draw_headings(screen);
		top = HEADING_LINES;
		bottom = draw_total_and_notes(screen, bottom);
		lines = draw_rows(body, screen);
	}
	screen->page_lines = bottom - top;
	screen->first_line = MAX(MIN(screen->first_line, lines - screen->page_lines), 0);
	if (lines)
		copywin(body, stdscr, screen->first_line, 0, top, 0,
			top + MIN(lines, screen->page_lines) - 1, COLS - 1, false);
	delwin(body);
	mvaddstr(LINES - 1, 0, "q quit  ? help  arrows move  g grid  s sort");
	if (screen->table_count > 1 && !screen->help)
		printw("  %c next", views[screen->view].key);
	if (lines > screen->page_lines)
		printw("  %d-%d of %d", screen->first_line + 1,
		       screen->first_line + screen->page_lines, lines);
	refresh();
}
