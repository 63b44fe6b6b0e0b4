// SPDX-License-Identifier: GPL-2.0-only
/* zenpmu top: takes reports and keys, and has the screen drawn. */
#include <err.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/util.h"
#include "commands.h"
#include "monitor-options.h"
#include "nothing-to-count.h"
#include "screen/keys.h"
#include "screen/pen.h"

/* Nobody wants to look at an empty screen for a whole interval. */
#define FIRST_PERIOD_NS (250 * NS_PER_MS)

static const char usage[] =
	"Usage: zenpmu top [OPTION...]\n"
	"\n"
	"Shows the figures live, first as an overview. Keys switch between the views.\n"
	"\n"
	"  -I, --interval MS    update every MS milliseconds, 10 to 86400000 (1000)\n";

static struct monitor_options options;
static struct monitor monitor;
static volatile sig_atomic_t quitting;

static void quit(int signal)
{
	quitting = signal;
}

static int64_t parse_options(int argc, char **argv)
{
	static const struct option own[] = {
		{ "interval", required_argument, NULL, 'I' },
		{ "help", no_argument, NULL, 'h' },
		{},
	};
	int64_t interval_ns = NS_PER_S;
	const struct option *all_options = with_monitor_options(own);
	int option;

	while ((option = getopt_long(argc, argv, "I:h" MONITOR_LETTERS, all_options, NULL)) != -1) {
		if (option == 'I') {
			interval_ns = parse_interval_ns(optarg);
		} else if (option == 'h') {
			exit_with_usage(
				usage, false,
				"Press ? for the keys and q to quit. NO_COLOR turns colour off. See zenpmu-top(1).\n");
		} else if (!take_monitor_option(&options, option, optarg)) {
			errx(EXIT_USAGE, "see 'zenpmu top --help'");
		}
	}
	if (optind < argc)
		errx(EXIT_USAGE, "unexpected argument; see 'zenpmu top --help'");
	options.share_percent = 100;
	if (!options.views && !chosen_scopes(&options) && !options.sort && !options.unfolding) {
		options.views = BIT(VIEW_OVERVIEW);
		return interval_ns;
	}
	/* The screen scrolls, so it has room for all. */
	if (!options.top_cgroups && !options.cgroup_count && (options.sort || options.unfolding))
		options.top_cgroups = MAX_WORKLOADS;
	complete_monitor_options(&options, interval_ns);
	return interval_ns;
}

/* Only the view's figures are counted, so that they get the counters to themselves. */
static void count_for(struct screen *screen, enum view_id view)
{
	struct monitor_options own = options;

	own.views = BIT(view) & DEFAULT_VIEWS || view == VIEW_TOPOLOGY ? DEFAULT_VIEWS : BIT(view);
	if (own.views == monitor.plan.views)
		return;
	if (own.views != BIT(VIEW_METRICS))
		own.metric_count = 0;
	/* The overview is about the whole machine. */
	if (view == VIEW_OVERVIEW)
		own = (struct monitor_options){ .views = own.views,
						.share_percent = own.share_percent,
						.sort = own.sort };
	if (view == VIEW_OVERVIEW || (view == VIEW_LOAD && !chosen_scopes(&own)))
		own.top_cgroups = MAX_WORKLOADS;
	own.unfolding = own.unfolding ?: WORKLOADS_AND_PARTS;
	if (monitor.plan.views)
		monitor_close(&monitor);
	monitor_open(&monitor, &own, MIN(screen->interval_ns, FIRST_PERIOD_NS));
	screen->taken = 0;
	screen->paused = false;
}

static void show(struct screen *screen, int view)
{
	count_for(screen, view);
	show_view(screen, view);
}

static void show_first(struct screen *screen)
{
	int view = 0;

	screen->view_count = options.metric_count ? VIEWS : VIEWS - 1;
	for (int i = 0; i < VIEWS; i++)
		screen->column[i] = NO_COLUMN;
	while (!(BIT(view) & options.views))
		view++;
	show(screen, view);
}

/* Nothing draws the history of workloads, of which there may be thousands. */
static void take_report(struct screen *screen)
{
	if (screen->taken)
		report_drop_rows(&screen->history[(screen->taken - 1) % HISTORY], CGROUP);
	report_take(&screen->history[screen->taken++ % HISTORY], &monitor);
}

int cmd_top(int argc, char **argv)
{
	struct sigaction action = { .sa_handler = quit };
	static struct screen screen = { .monitor = &monitor,
					.view = SAME_VIEW,
					.focus = { .origin = VIEWS, .ccx = NOWHERE } };
	int64_t deadline_ns = 0;
	int key = ERR, view;

	screen.interval_ns = parse_options(argc, argv);
	if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
		errx(EXIT_FAILURE, "top needs a terminal; use 'zenpmu stat' for files and pipes");
	sigaction(SIGINT, &action, NULL);
	sigaction(SIGQUIT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
	sigaction(SIGHUP, &action, NULL);
	show_first(&screen);
	exit_if_nothing_to_count(&monitor, MIN(screen.interval_ns, FIRST_PERIOD_NS));
	pen_open();

	/* After a hangup the descriptor is no terminal, and can always be read. */
	while (!quitting && isatty(STDIN_FILENO)) {
		if (!screen.taken)
			deadline_ns = monitor.counting.period_started_ns +
				      MIN(screen.interval_ns, FIRST_PERIOD_NS);
		if (now_ns() >= deadline_ns) {
			if (screen.paused)
				monitor_end_period(&monitor);
			else
				take_report(&screen);
			monitor_start_period(&monitor, screen.interval_ns);
			deadline_ns = next_deadline_ns(deadline_ns, screen.interval_ns);
		}
		screen_draw(&screen);
		/* ncurses may have read further keys along with the last. */
		if (key == ERR)
			monitor_wait(&monitor, deadline_ns, STDIN_FILENO);
		key = getch();
		view = press(&screen, key);
		if (view == QUIT)
			break;
		if (view != SAME_VIEW)
			show(&screen, view);
		deadline_ns =
			MIN(deadline_ns, monitor.counting.period_started_ns + screen.interval_ns);
	}
	return EXIT_SUCCESS;
}
