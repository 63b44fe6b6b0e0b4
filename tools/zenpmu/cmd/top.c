// SPDX-License-Identifier: GPL-2.0-only
/* zenpmu top: takes reports and keys, and has the screen drawn. */
#define NCURSES_NOMACROS
#include <curses.h>
#include <err.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/util.h"
#include "commands.h"
#include "output/screen.h"
#include "wishes.h"

/* Nobody wants to look at an empty screen for a whole interval. */
#define FIRST_PERIOD_NS (250 * NS_PER_MS)
#define DEFAULT_TOP_CGROUPS 10

static const char usage[] =
	"Usage: zenpmu top [OPTION...]\n"
	"\n"
	"Shows the figures live. Keys switch between the views, and --show picks the first.\n"
	"\n"
	"  -I, --interval MS    update every MS milliseconds, 10 to 86400000 (1000)\n" WISH_USAGE
	"  -h, --help           show this text\n"
	"\n"
	"Press ? for the keys and q to quit. NO_COLOR turns colour off. See zenpmu-top(1).\n";

static struct wishes wishes;
static struct monitor monitor;
static volatile sig_atomic_t quitting;

static void quit(int signal)
{
	quitting = signal;
}

static int64_t parse_options(int argc, char **argv)
{
	static const struct option options[] = {
		{ "interval", required_argument, NULL, 'I' },
		{ "help", no_argument, NULL, 'h' },
		{},
	};
	int64_t interval_ns = NS_PER_S;
	const struct option *all_options = with_wish_options(options);
	int option;

	while ((option = getopt_long(argc, argv, "I:h" WISH_LETTERS, all_options, NULL)) != -1) {
		if (option == 'I') {
			interval_ns = parse_interval_ns(optarg);
		} else if (option == 'h') {
			fputs(usage, stdout);
			exit(EXIT_SUCCESS);
		} else if (!take_wish(&wishes, option, optarg)) {
			errx(EXIT_USAGE, "see 'zenpmu top --help'");
		}
	}
	if (optind < argc)
		errx(EXIT_USAGE, "unexpected argument; see 'zenpmu top --help'");
	wishes.share_percent = 100;
	complete_wishes(&wishes, interval_ns);
	return interval_ns;
}

/* Only the view's figures are counted, so that they get the counters to themselves. */
static void count_for(struct screen *screen, const struct view *view)
{
	struct wishes own = wishes;

	own.pages = view->counted_pages;
	if (own.pages == monitor.plan.pages)
		return;
	if (own.pages != BIT(PAGE_METRICS))
		own.metric_count = 0;
	if (own.pages == BIT(PAGE_LOAD) && !wished_scopes(&own))
		own.top_cgroups = DEFAULT_TOP_CGROUPS;
	if (monitor.plan.pages)
		monitor_close(&monitor);
	monitor_open(&monitor, &own, screen->interval_ns);
	screen->taken = 0;
	screen->paused = false;
}

static void show(struct screen *screen, int view)
{
	int count;

	screen->table = view == screen->view && !screen->help ? screen->table + 1 : 0;
	screen->view = view;
	screen->help = false;
	screen->first_line = 0;
	count_for(screen, &views[view]);
	free(screen->tables);
	screen->tables = lay_out(&monitor.plan, &count);
	screen->table_count = 0;
	for (int i = 0; i < count; i++) {
		if (views[view].pages & BIT(screen->tables[i].page))
			screen->tables[screen->table_count++] = screen->tables[i];
	}
	screen->table %= screen->table_count ?: 1;
	if (screen->table_count)
		screen->column[view] %= screen->tables[screen->table].count;
}

static void show_first(struct screen *screen)
{
	int view = 0;

	screen->view_count = wishes.metric_count ? VIEWS : VIEWS - 1;
	while (!(views[view].pages & wishes.pages))
		view++;
	screen->view = -1;
	show(screen, view);
}

static void step_column(struct screen *screen, int step)
{
	int count = screen->table_count ? screen->tables[screen->table].count : 1;

	screen->column[screen->view] = (screen->column[screen->view] + count + step) % count;
}

static void press(struct screen *screen, int key)
{
	for (int view = 0; view < screen->view_count; view++) {
		if (key == views[view].key)
			show(screen, view);
	}
	switch (key) {
	case '\t':
		show(screen, (screen->view + 1) % screen->view_count);
		break;
	case KEY_LEFT:
	case KEY_RIGHT:
		step_column(screen, key == KEY_LEFT ? -1 : 1);
		break;
	case KEY_UP:
	case KEY_DOWN:
		screen->first_line += key == KEY_UP ? -1 : 1;
		break;
	case KEY_PPAGE:
	case KEY_NPAGE:
		screen->first_line += key == KEY_PPAGE ? -screen->page_lines : screen->page_lines;
		break;
	case KEY_HOME:
	case KEY_END:
		screen->first_line = key == KEY_HOME ? 0 : SHRT_MAX;
		break;
	case 'g':
		screen->grid = !screen->grid;
		break;
	case 's':
		screen->sorted = !screen->sorted;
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
	case 'L' - '@':
		clearok(curscr, true);
		break;
	}
}

int cmd_top(int argc, char **argv)
{
	struct sigaction action = { .sa_handler = quit };
	static struct screen screen = { .monitor = &monitor };
	int64_t deadline_ns = 0;

	screen.interval_ns = parse_options(argc, argv);
	if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
		errx(EXIT_FAILURE, "top needs a terminal; use 'zenpmu stat' for files and pipes");
	sigaction(SIGINT, &action, NULL);
	sigaction(SIGQUIT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
	sigaction(SIGHUP, &action, NULL);
	show_first(&screen);
	screen_open();

	/* After a hangup the descriptor is no terminal, and getch() no longer waits. */
	while (!quitting && isatty(STDIN_FILENO)) {
		int key;

		if (!screen.taken)
			deadline_ns = monitor.period_started_ns +
				      MIN(screen.interval_ns, FIRST_PERIOD_NS);
		if (now_ns() >= deadline_ns) {
			if (screen.paused)
				monitor_end_period(&monitor);
			else
				report_take(&screen.history[screen.taken++ % HISTORY], &monitor);
			monitor_start_period(&monitor, screen.interval_ns);
			deadline_ns = next_deadline_ns(deadline_ns, screen.interval_ns);
		}
		screen_draw(&screen);
		timeout(howmany(monitor_tend(&monitor, deadline_ns), NS_PER_MS));
		key = getch();
		if (key == 'q')
			break;
		press(&screen, key);
		deadline_ns = MIN(deadline_ns, monitor.period_started_ns + screen.interval_ns);
	}
	return EXIT_SUCCESS;
}
