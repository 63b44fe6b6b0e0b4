// SPDX-License-Identifier: GPL-2.0-only
/* zenpmu top: takes reports and keys, and has the screen drawn. */
#define NCURSES_NOMACROS
#include <curses.h>
#include <err.h>
#include <getopt.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "commands.h"
#include "screen.h"
#include "table.h"
#include "util.h"

/* Nobody wants to look at an empty screen for a whole interval. */
#define FIRST_PERIOD_NS (250 * NS_PER_MS)

static const char usage[] =
	"Usage: zenpmu top [OPTION...]\n"
	"\n"
	"Shows the L3, core and memory figures live, by CCX, memory controller and socket.\n"
	"\n"
	"  -I, --interval MS  update every MS milliseconds, 10 to 86400000 (1000)\n"
	"  -h, --help         show this text\n"
	"\n"
	"Press ? for the keys and q to quit. NO_COLOR turns colour off. See zenpmu-top(1).\n";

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
	int option;

	while ((option = getopt_long(argc, argv, "I:h", options, NULL)) == 'I')
		interval_ns = parse_interval_ns(optarg);
	if (option == 'h') {
		fputs(usage, stdout);
		exit(EXIT_SUCCESS);
	}
	if (option != -1 || optind < argc)
		errx(EXIT_USAGE, "unexpected argument; see 'zenpmu top --help'");
	return interval_ns;
}

static void show(struct screen *screen, enum view view)
{
	screen->view = view % VIEWS;
	screen->help = false;
	screen->first_line = 0;
}

static void step_column(struct screen *screen, int step)
{
	int count;

	if (screen->view == VIEW_TOPOLOGY)
		return;
	count = tables[screen->view].count;
	screen->column[screen->view] = (screen->column[screen->view] + count + step) % count;
}

static void press(struct screen *screen, int key)
{
	switch (key) {
	case '1' ... '0' + VIEWS:
		show(screen, key - '1');
		break;
	case '\t':
		show(screen, screen->view + 1);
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
	static struct monitor monitor;
	static struct screen screen = { .monitor = &monitor };
	int64_t deadline_ns;

	screen.interval_ns = parse_options(argc, argv);
	if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
		errx(EXIT_FAILURE, "top needs a terminal; use 'zenpmu stat' for files and pipes");
	sigaction(SIGINT, &action, NULL);
	sigaction(SIGQUIT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
	sigaction(SIGHUP, &action, NULL);
	screen_open();
	monitor_open(&monitor);

	deadline_ns = monitor.started_ns + MIN(screen.interval_ns, FIRST_PERIOD_NS);
	/* After a hangup the descriptor is no terminal, and getch() no longer waits. */
	while (!quitting && isatty(STDIN_FILENO)) {
		int key;

		if (now_ns() >= deadline_ns) {
			if (screen.paused) {
				monitor_poll(&monitor);
				monitor_start_period(&monitor);
			} else {
				report_take(&screen.history[screen.taken++ % HISTORY], &monitor);
			}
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
