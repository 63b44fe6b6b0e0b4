// SPDX-License-Identifier: GPL-2.0-only
#include <limits.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/util.h"
#include "keys.h"
#include "overview.h"

#define ESCAPE 27
#define DELETE 127
#define CONTROL(letter) ((letter) - '@')

static void go_to_top(struct screen *screen)
{
	screen->first_line = screen->cursor = 0;
	free(screen->held_name);
	screen->held_name = NULL;
}

static void leave_workload(struct screen *screen)
{
	free(screen->focus.id);
	free(screen->focus.name);
	screen->focus.id = screen->focus.name = NULL;
}

static void drop_focus(struct screen *screen)
{
	leave_workload(screen);
	screen->focus = (struct focus){ .origin = VIEWS, .ccx = NOWHERE };
}

static void find_tables(struct screen *screen)
{
	int count;

	free(screen->tables);
	screen->tables = lay_out(&screen->monitor->plan, &count);
	screen->table_count = 0;
	for (int i = 0; i < count; i++) {
		if ((int)screen->tables[i].view == screen->view)
			screen->tables[screen->table_count++] = screen->tables[i];
	}
	if (screen->view == VIEW_OVERVIEW) {
		screen->tables[0] = overview_table(&screen->monitor->plan);
		screen->table_count = 1;
	}
}

/* At first it is the figure of --sort, or else the first that can change. */
static int first_column(const struct screen *screen)
{
	int found = 0;

	for (int column = table_of(screen)->count; column--;) {
		if (!strcmp(figure_at(screen, column)->key, screen->monitor->options.sort ?: ""))
			return column;
		found = figure_at(screen, column)->is_constant ? found : column;
	}
	return found;
}

void show_view(struct screen *screen, int view)
{
	screen->table = view == screen->view && !screen->help ? screen->table + 1 : 0;
	screen->view = view;
	screen->help = false;
	go_to_top(screen);
	find_tables(screen);
	screen->table %= screen->table_count ?: 1;
	while ((screen->focus.ccx != NOWHERE || screen->is_typing) &&
	       screen->table < screen->table_count - 1 && table_of(screen)->domain != CGROUP)
		screen->table++;
	if (!screen->table_count)
		return;
	if (screen->column[view] == NO_COLUMN)
		screen->column[view] = first_column(screen);
	screen->column[view] %= table_of(screen)->count;
}

static int switch_to(struct screen *screen, int view)
{
	drop_focus(screen);
	return view;
}

static void step_column(struct screen *screen, int step)
{
	if (!screen->table_count)
		return;
	screen->column[screen->view] =
		(screen->column[screen->view] + table_of(screen)->count + step) %
		table_of(screen)->count;
	if (!label_width(table_of(screen)))
		go_to_top(screen);
}

/* A view without a cursor only scrolls. */
static void step_lines(struct screen *screen, int step)
{
	if (!screen->selected || abs(step) > 1)
		screen->first_line += step;
	screen->cursor += screen->selected ? step : 0;
	screen->has_moved = screen->selected;
}

static int go_in(struct screen *screen)
{
	const struct row *row = screen->selected;
	struct focus *focus = &screen->focus;

	if (!can_go_in(screen))
		return SAME_VIEW;
	if (focus->origin == VIEWS)
		focus->origin = screen->view;
	go_to_top(screen);
	if (!row->tenant) {
		focus->ccx = row->id;
		return VIEW_LOAD;
	}
	focus->id = xstrdup(row->name);
	focus->name = xstrdup(name_to_show(row));
	return SAME_VIEW;
}

static int go_back(struct screen *screen)
{
	struct focus focus = screen->focus;

	go_to_top(screen);
	if (screen->help) {
		screen->help = false;
	} else if (focus.id) {
		screen->held_name = xstrdup(focus.id);
		screen->held_id = NOWHERE;
		leave_workload(screen);
		if (focus.ccx == NOWHERE)
			drop_focus(screen);
	} else if (*screen->search) {
		*screen->search = '\0';
	} else if (focus.origin != VIEWS) {
		return switch_to(screen, focus.origin);
	}
	return SAME_VIEW;
}

static int start_search(struct screen *screen)
{
	screen->is_typing = true;
	leave_workload(screen);
	if (screen->table_count && !label_width(table_of(screen)) && !screen->help)
		return SAME_VIEW;
	return switch_to(screen, VIEW_LOAD);
}

static bool is_backspace(int key)
{
	return key == KEY_BACKSPACE || key == DELETE || key == CONTROL('H');
}

static void type(struct screen *screen, int key)
{
	size_t length = strlen(screen->search);

	if (key == ESCAPE)
		length = 0;
	else if (is_backspace(key))
		while (length && (screen->search[--length] & 0xc0) == 0x80)
			continue;
	else if (key >= ' ' && key <= UCHAR_MAX && length < SEARCH_SIZE - 1)
		screen->search[length++] = key;
	screen->search[length] = '\0';
	screen->is_typing = key != ESCAPE && key != '\n' && key != KEY_ENTER;
	go_to_top(screen);
}

static void change_setting(struct screen *screen, int key)
{
	switch (key) {
	case KEY_LEFT:
	case KEY_RIGHT:
		step_column(screen, key == KEY_LEFT ? -1 : 1);
		break;
	case KEY_UP:
	case KEY_DOWN:
		step_lines(screen, key == KEY_UP ? -1 : 1);
		break;
	case KEY_PPAGE:
	case KEY_NPAGE:
		step_lines(screen, key == KEY_PPAGE ? -screen->page_lines : screen->page_lines);
		break;
	case KEY_HOME:
		go_to_top(screen);
		break;
	case KEY_END:
		step_lines(screen, SHRT_MAX);
		break;
	case 'e':
		screen->shows_errors = !screen->shows_errors;
		break;
	case 'g':
		screen->grid = !screen->grid;
		break;
	case 's':
		screen->sorted = !screen->sorted;
		go_to_top(screen);
		break;
	case ' ':
		screen->paused = !screen->paused;
		break;
	case '+':
		screen->interval_ns = MIN(screen->interval_ns * 2, MAX_INTERVAL_MS * NS_PER_MS);
		break;
	case '-':
		screen->interval_ns = MAX(screen->interval_ns / 2, MIN_INTERVAL_MS * NS_PER_MS);
		break;
	case '?':
	case 'h':
		screen->help = !screen->help;
		screen->first_line = 0;
		break;
	case CONTROL('L'):
		clearok(curscr, true);
		break;
	}
}

int press(struct screen *screen, int key)
{
	if (key == ERR || key == KEY_RESIZE)
		return SAME_VIEW;
	if (screen->is_typing) {
		type(screen, key);
		return SAME_VIEW;
	}
	for (int view = 0; view < screen->view_count; view++) {
		if (key == views[view].key)
			return switch_to(screen, view);
	}
	if (key == '\t')
		return switch_to(screen, (screen->view + 1) % screen->view_count);
	if (key == '\n' || key == KEY_ENTER)
		return go_in(screen);
	if (key == ESCAPE || is_backspace(key))
		return go_back(screen);
	if (key == '/')
		return start_search(screen);
	change_setting(screen, key);
	return key == 'q' ? QUIT : SAME_VIEW;
}
