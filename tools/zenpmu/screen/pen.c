// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <sys/param.h>
#include <wchar.h>

#include "pen.h"

#define LEVELS 8
#define ESCAPE_DELAY_MS 50
#define GAP ".."

enum { PAIR_GRAPH = 1, PAIR_MISSING, PAIR_ALARM };

static const char *const block_levels[LEVELS] = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
static const char *const ascii_levels[LEVELS] = { "_", ".", ",", "-", "=", "+", "%", "#" };
static const char *const *levels = ascii_levels;
static const char *bar = "|";
static struct buffer text;

struct styles styles = { .alarm = A_BOLD };

static void close_screen(void)
{
	endwin();
}

void pen_open(void)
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
	nodelay(stdscr, true);
	set_escdelay(ESCAPE_DELAY_MS);
	curs_set(0);
	if ((no_color && *no_color) || !has_colors())
		return;
	start_color();
	use_default_colors();
	init_pair(PAIR_GRAPH, COLOR_CYAN, -1);
	init_pair(PAIR_MISSING, COLOR_YELLOW, -1);
	init_pair(PAIR_ALARM, COLOR_RED, -1);
	styles = (struct styles){ COLOR_PAIR(PAIR_GRAPH), COLOR_PAIR(PAIR_MISSING),
				  COLOR_PAIR(PAIR_ALARM) | A_BOLD };
}

struct buffer *pen_buffer(void)
{
	return &text;
}

const char *pen_take(void)
{
	put_bytes(&text, "", 1);
	text.length = 0;
	return text.text;
}

int room_at(WINDOW *window)
{
	return COLS - 1 - getcurx(window);
}

/* Returns its size in bytes. A byte that the locale does not know is shown as a question mark. */
static int next_character(const char *string, int *columns, bool *is_known)
{
	wchar_t character;
	int size = mbrtowc(&character, string, strnlen(string, MB_CUR_MAX), &(mbstate_t){ 0 });

	*is_known = size > 0 && wcwidth(character) > 0;
	*columns = *is_known ? wcwidth(character) : 1;
	return MAX(size, 1);
}

int width_of(const char *string)
{
	int width = 0, columns;
	bool is_known;

	for (; *string; width += columns)
		string += next_character(string, &columns, &is_known);
	return width;
}

static void draw_up_to(WINDOW *window, attr_t style, const char *string, int room)
{
	room = MIN(room, room_at(window));
	wattr_on(window, style, NULL);
	for (int size, columns; *string; string += size, room -= columns) {
		bool is_known;

		size = next_character(string, &columns, &is_known);
		if (columns > room)
			break;
		waddnstr(window, is_known ? string : "?", size);
	}
	wattr_off(window, style, NULL);
}

void draw(WINDOW *window, attr_t style, const char *string)
{
	draw_up_to(window, style, string, COLS);
}

void draw_fitted(WINDOW *window, attr_t style, const char *string, int width)
{
	int end = getcurx(window) + MIN(width, room_at(window)), rest = width_of(string), columns;
	bool is_known;

	if (rest > end - getcurx(window)) {
		draw_up_to(window, style, string,
			   (end - getcurx(window) - (int)strlen(GAP) + 1) / 2);
		draw_up_to(window, style, GAP, end - getcurx(window));
		for (; rest > end - getcurx(window) && *string; rest -= columns)
			string += next_character(string, &columns, &is_known);
	}
	draw(window, style, string);
	while (getcurx(window) < end)
		draw(window, style, " ");
}

void draw_bar(WINDOW *window, attr_t style, double share, int width)
{
	for (int i = 0; i < width; i++)
		draw(window, style, i + 0.5 <= share * width ? bar : " ");
}

void draw_level(WINDOW *window, double share)
{
	draw(window, styles.graph, share < 0 ? " " : levels[(int)MIN(share * LEVELS, LEVELS - 1)]);
}
