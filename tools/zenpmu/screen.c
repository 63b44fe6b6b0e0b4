// SPDX-License-Identifier: GPL-2.0-only
/* Draws top's screen: a title, a view that scrolls, and the totals and notes below it. */
#define NCURSES_NOMACROS
#include <curses.h>
#include <err.h>
#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "screen.h"
#include "table.h"
#include "util.h"

#define MIN_COLUMNS 60
#define MIN_LINES 10
#define HEADING_LINES 3
#define GRID_CELL_WIDTH 26
#define LEVELS 8
#define HELP_LINES 64

enum { PAIR_GRAPH = 1, PAIR_MISSING };

static const char *const block_levels[LEVELS] = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
static const char *const ascii_levels[LEVELS] = { "_", ".", ",", "-", "=", "+", "%", "#" };
static const char *const *levels = ascii_levels;
static const char *bar = "|";
static attr_t graph_style, missing_style;

static const char keys[] = "1 2 3 4, Tab       CCXs, memory controllers, sockets, topology\n"
			   "Left, Right        choose the figure for bars, history and sorting\n"
			   "Up, Down, PgUp, PgDn, Home, End    scroll\n"
			   "g                  grid: that figure alone, for many domains at once\n"
			   "s                  sort by it, highest first\n"
			   "+ -                double or halve the interval\n"
			   "Space              pause\n"
			   "? h                this help\n"
			   "q                  quit\n\n";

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

static void put(WINDOW *window, attr_t style, const char *text)
{
	wattr_on(window, style, NULL);
	waddstr(window, text);
	wattr_off(window, style, NULL);
}

static const struct report *past(const struct screen *screen, int age)
{
	return age < MIN(screen->taken, HISTORY)
		       ? &screen->history[(screen->taken - 1 - age) % HISTORY]
		       : NULL;
}

static enum figure_id chosen(const struct screen *screen)
{
	return tables[screen->view].columns[screen->column[screen->view]];
}

/* Of the chosen figure; negative if there is none. */
static double number_at(const struct screen *screen, int age, enum domain domain, int index)
{
	const struct report *report = past(screen, age);
	const struct value *value;

	if (!report || index >= report->counts[domain] || !domain_has(domain, chosen(screen)))
		return -1;
	value = &report->rows[domain][index].values[chosen(screen)];
	return value->missing ? -1 : value->number;
}

/* The rows share one scale, so that they can be compared. */
static double full_scale(const struct screen *screen, enum domain domain)
{
	double highest = 0;

	if (!strcmp(figure_of(chosen(screen), 0)->unit, "%"))
		return 100;
	for (int age = 0; past(screen, age); age++) {
		for (int i = 0; i < past(screen, age)->counts[domain]; i++)
			highest = MAX(highest, number_at(screen, age, domain, i));
	}
	return highest ?: 1;
}

static void draw_bar(WINDOW *window, double share, int width)
{
	for (int i = 0; i < width; i++)
		put(window, graph_style, i + 0.5 <= share * width ? bar : " ");
}

static void draw_cell(WINDOW *window, const struct report *report, enum domain domain, int index,
		      enum figure_id id)
{
	const struct row *row = &report->rows[domain][index];
	char text[TEXT_SIZE];

	table_cell(text, report, domain, row, id);
	put(window, row->values[id].missing ? missing_style : A_NORMAL, text);
}

/* The last column stays empty, so that no line wraps. */
static int graph_width(const struct screen *screen)
{
	return COLS - 1 - LABEL_WIDTH - tables[screen->view].count * CELL_WIDTH;
}

static int bar_width(const struct screen *screen)
{
	return graph_width(screen) * 2 / 5;
}

static void draw_row(WINDOW *window, const struct screen *screen, enum domain domain, int index,
		     double scale, bool in_grid)
{
	const struct table *table = &tables[screen->view];
	double share = number_at(screen, 0, domain, index) / scale;
	const struct report *report = past(screen, 0);
	char text[TEXT_SIZE];

	table_label(text, domain, &report->rows[domain][index]);
	waddstr(window, text);
	if (in_grid) {
		draw_cell(window, report, domain, index, chosen(screen));
		draw_bar(window, share, GRID_CELL_WIDTH - LABEL_WIDTH - CELL_WIDTH - 1);
		return;
	}
	for (int column = 0; column < table->count; column++)
		draw_cell(window, report, domain, index, table->columns[column]);
	draw_bar(window, share, bar_width(screen));
	waddch(window, ' ');
	for (int age = MIN(graph_width(screen) - bar_width(screen) - 1, HISTORY); age-- > 0;) {
		share = number_at(screen, age, domain, index) / scale;
		put(window, graph_style,
		    share < 0 ? " " : levels[(int)MIN(share * LEVELS, LEVELS - 1)]);
	}
}

static int compare_rows(const void *left, const void *right, void *context)
{
	const struct screen *screen = context;
	int a = *(const int *)left, b = *(const int *)right;
	double lead = number_at(screen, 0, (enum domain)screen->view, a) -
		      number_at(screen, 0, (enum domain)screen->view, b);

	return lead ? (lead < 0) - (lead > 0) : a - b;
}

static int draw_rows(WINDOW *body, struct screen *screen)
{
	enum domain domain = (enum domain)screen->view;
	int count = past(screen, 0)->counts[domain];
	int lines = screen->grid ? howmany(count, COLS / GRID_CELL_WIDTH) : count;
	int *order = new_array(count, sizeof(*order));
	double scale = full_scale(screen, domain);

	for (int i = 0; i < count; i++)
		order[i] = i;
	if (screen->sorted)
		qsort_r(order, count, sizeof(*order), compare_rows, screen);
	for (int i = 0; i < count; i++) {
		wmove(body, i % lines, i / lines * GRID_CELL_WIDTH);
		draw_row(body, screen, domain, order[i], scale, screen->grid);
	}
	free(order);
	return lines;
}

static void draw_headings(const struct screen *screen)
{
	const struct table *table = &tables[screen->view];
	int generation = screen->monitor->processor.generation;
	const struct figure *figure = figure_of(chosen(screen), generation);

	attron(A_BOLD);
	if (screen->grid) {
		mvprintw(1, 0, "%s", figure->help);
		for (int x = 0; x + GRID_CELL_WIDTH <= COLS; x += GRID_CELL_WIDTH)
			mvprintw(2, x, "%-*s%*s", LABEL_WIDTH, table->heading, CELL_WIDTH - 1,
				 *figure->unit ? figure->unit : figure->heading);
		attroff(A_BOLD);
		return;
	}
	mvaddstr(1, 0, table->heading);
	for (int column = 0; column < table->count; column++) {
		const struct figure *shown = figure_of(table->columns[column], generation);
		int x = LABEL_WIDTH + column * CELL_WIDTH;

		if (shown == figure)
			attron(A_REVERSE);
		mvprintw(1, x, "%*s", CELL_WIDTH - 1, shown->heading);
		mvprintw(2, x, "%*s", CELL_WIDTH - 1, shown->unit);
		attroff(A_REVERSE);
	}
	if (bar_width(screen) >= CELL_WIDTH - 1) {
		mvaddstr(1, COLS - 1 - graph_width(screen), figure->heading);
		mvprintw(2, COLS - 1 - graph_width(screen), "%-*s history", bar_width(screen),
			 "now");
	}
	attroff(A_BOLD);
}

/* Works upwards from the line of keys, and returns the highest line that it used. */
static int draw_totals_and_notes(const struct screen *screen)
{
	int y = LINES - 1, highest = MAX(LINES * 2 / 3, HEADING_LINES + 2);
	struct notes notes = {};

	table_note(&notes, past(screen, 0), (enum domain)screen->view);
	if (notes.scaled)
		mvaddnstr(--y, 0, SCALED_NOTE, COLS - 1);
	for (enum reason why = REASONS - 1; why > PRESENT && y > highest; why--) {
		if (!notes.missing[why])
			continue;
		move(--y, 0);
		put(stdscr, missing_style, reasons[why].word);
		printw(": %.*s", COLS - CELL_WIDTH - 2, reasons[why].sentence);
	}
	move(--y, 0);
	attron(A_BOLD);
	draw_row(stdscr, screen, MACHINE, 0, full_scale(screen, MACHINE), screen->grid);
	attroff(A_BOLD);
	return y;
}

static void draw_umcs(WINDOW *body, const struct topology *topology, int socket)
{
	const struct umc *umcs = topology->umcs;

	for (int first = 0, last; first < topology->umc_count; first = last + 1) {
		for (last = first; last + 1 < topology->umc_count; last++) {
			if (umcs[last + 1].owner != umcs[first].owner)
				break;
		}
		if (umcs[first].socket != socket)
			continue;
		wprintw(body, "  UMC %d", umcs[first].number);
		if (last > first)
			wprintw(body, "-%d", umcs[last].number);
		wprintw(body, ", on the die of CPU %d\n", umcs[first].owner);
	}
}

static void draw_node(WINDOW *body, const struct topology *topology, struct ccx place)
{
	bool named = false;

	for (int ccx = 0; ccx < topology->ccx_count; ccx++) {
		char *cpus;

		if (topology->ccxs[ccx].socket != place.socket ||
		    topology->ccxs[ccx].node != place.node)
			continue;
		if (!named)
			wprintw(body, "  NUMA node %d\n", place.node);
		named = true;
		cpus = topology_cpu_list(topology, ccx);
		wprintw(body, "    CCX %-3d CPUs %s\n", ccx, *cpus ? cpus : "offline");
		free(cpus);
	}
}

static void draw_topology(WINDOW *body, const struct monitor *monitor)
{
	const struct topology *topology = &monitor->topology;
	int last_node = 0;

	for (int ccx = 0; ccx < topology->ccx_count; ccx++)
		last_node = MAX(last_node, topology->ccxs[ccx].node);
	for (int socket = 0; socket < topology->socket_count; socket++) {
		if (!topology_has_socket(topology, socket))
			continue;
		wattr_on(body, A_BOLD, NULL);
		wprintw(body, "Socket %d\n", socket);
		wattr_off(body, A_BOLD, NULL);
		draw_umcs(body, topology, socket);
		for (int node = 0; node <= last_node; node++)
			draw_node(body, topology, (struct ccx){ socket, node });
	}
	if (!topology->umc_count)
		wprintw(body, "No UMCs: %s\n", reasons[monitor->no_umcs].sentence);
}

static void draw_help(WINDOW *body, int generation)
{
	waddstr(body, keys);
	for (enum figure_id id = 0; id < FIGURES; id++) {
		const struct figure *figure = figure_of(id, generation);

		wprintw(body, "%-8s %-9s %s\n", figure->heading, figure->unit, figure->help);
	}
}

static void draw_title(const struct screen *screen)
{
	static const char *const tabs[VIEWS] = { " 1 CCX ", " 2 UMC ", " 3 Socket ",
						 " 4 Topology " };
	int generation = screen->monitor->processor.generation;

	move(0, 0);
	put(stdscr, A_BOLD, "zenpmu ");
	for (enum view view = 0; view < VIEWS; view++)
		put(stdscr, view == screen->view && !screen->help ? A_REVERSE : A_NORMAL,
		    tabs[view]);
	if (generation)
		printw(" Zen %d,", generation);
	if (screen->paused)
		put(stdscr, A_BOLD, " paused");
	else
		printw(" %g s", (double)screen->interval_ns / NS_PER_S);
}

void screen_draw(struct screen *screen)
{
	const struct topology *topology = &screen->monitor->topology;
	int top = 1, bottom = LINES - 1, lines;
	WINDOW *body;

	erase();
	if (COLS < MIN_COLUMNS || LINES < MIN_LINES) {
		printw("Too small: needs %dx%d", MIN_COLUMNS, MIN_LINES);
		refresh();
		return;
	}
	body = need(newpad(HELP_LINES + 3 * topology->ccx_count + topology->umc_count +
				   topology->socket_count,
			   COLS));
	draw_title(screen);
	if (screen->help) {
		draw_help(body, screen->monitor->processor.generation);
		lines = getcury(body);
	} else if (screen->view == VIEW_TOPOLOGY) {
		draw_topology(body, screen->monitor);
		lines = getcury(body);
	} else if (!screen->taken) {
		waddstr(body, "Counting...");
		lines = 1;
	} else {
		draw_headings(screen);
		top = HEADING_LINES;
		bottom = draw_totals_and_notes(screen);
		lines = draw_rows(body, screen);
	}
	screen->page_lines = bottom - top;
	screen->first_line = MAX(MIN(screen->first_line, lines - screen->page_lines), 0);
	if (lines)
		copywin(body, stdscr, screen->first_line, 0, top, 0,
			top + MIN(lines, screen->page_lines) - 1, COLS - 1, false);
	delwin(body);
	mvaddstr(LINES - 1, 0, "q quit  ? help  arrows move  g grid  s sort");
	if (lines > screen->page_lines)
		printw("  %d-%d of %d", screen->first_line + 1,
		       screen->first_line + screen->page_lines, lines);
	refresh();
}
