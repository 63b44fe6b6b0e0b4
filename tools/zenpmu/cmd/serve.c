// SPDX-License-Identifier: GPL-2.0-only
/* zenpmu serve: counts at its own pace, and gives Prometheus the newest report. */
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/rights.h"
#include "base/util.h"
#include "commands.h"
#include "output/formats.h"
#include "output/http.h"
#include "monitor-options.h"

#define DEFAULT_INTERVAL_NS (15 * NS_PER_S)
#define DEFAULT_MOST_COUNTED 500
/* So that a scrape soon after the start finds figures. */
#define FIRST_PERIOD_NS (2 * NS_PER_S)

static const char usage[] =
	"Usage: zenpmu serve [OPTION...]\n"
	"\n"
	"Serves the figures to Prometheus over HTTP, at /metrics.\n"
	"\n"
	"      --listen ADDRESS IPV4:PORT, [IPV6]:PORT or PORT (" DEFAULT_HOST ":" DEFAULT_PORT
	")\n"
	"  -I, --interval MS    report every MS milliseconds, 10 to 86400000 (15000)\n"
	"      --max-workloads N\n"
	"                       keep counters for up to N workloads, and sum up the rest (500)\n";

enum { OPTION_LISTEN = FIRST_OWN_OPTION, OPTION_MAX_WORKLOADS };

struct service {
	const char *address;
	int64_t interval_ns;
	struct monitor_options options;
};

static void parse_options(struct service *service, int argc, char **argv)
{
	static const struct option own[] = {
		{ "listen", required_argument, NULL, OPTION_LISTEN },
		{ "max-workloads", required_argument, NULL, OPTION_MAX_WORKLOADS },
		{ "interval", required_argument, NULL, 'I' },
		{ "help", no_argument, NULL, 'h' },
		{ "share", required_argument, NULL, OPTION_SHARE },
		{},
	};
	const struct option *all_options = with_monitor_options(own);
	int option;

	while ((option = getopt_long(argc, argv, "I:h" MONITOR_LETTERS, all_options, NULL)) != -1) {
		if (option == OPTION_LISTEN)
			service->address = optarg;
		else if (option == OPTION_MAX_WORKLOADS)
			service->options.most_counted =
				parse_option_number("--max-workloads", optarg, 1, MAX_WORKLOADS);
		else if (option == 'I')
			service->interval_ns = parse_interval_ns(optarg);
		else if (option == 'h')
			exit_with_usage(usage, true, "See zenpmu-serve(1).\n");
		else if (!take_monitor_option(&service->options, option, optarg))
			errx(EXIT_USAGE, "see 'zenpmu serve --help'");
	}
	if (optind < argc)
		errx(EXIT_USAGE, "unexpected argument; see 'zenpmu serve --help'");
	complete_monitor_options(&service->options, service->interval_ns);
}

/* Returns false if a signal, or the server's death, comes first. */
static bool wait_until(struct monitor *monitor, int64_t deadline_ns, int signal_fd)
{
	struct signalfd_siginfo info;

	do {
		monitor_wait(monitor, deadline_ns, signal_fd);
		if (read(signal_fd, &info, sizeof(info)) > 0 &&
		    (info.ssi_signo != SIGCHLD || !http_is_running()))
			return false;
	} while (now_ns() < deadline_ns);
	return true;
}

int cmd_serve(int argc, char **argv)
{
	static struct service service = { .address = DEFAULT_PORT,
					  .interval_ns = DEFAULT_INTERVAL_NS,
					  .options.most_counted = DEFAULT_MOST_COUNTED };
	static struct monitor monitor;
	static struct report reports[2];
	static struct buffer page;
	int64_t period_ns, deadline_ns;
	sigset_t enders;
	int signal_fd;

	parse_options(&service, argc, argv);
	/* The server inherits the mask, and ends when we do. */
	sigemptyset(&enders);
	sigaddset(&enders, SIGINT);
	sigaddset(&enders, SIGTERM);
	sigaddset(&enders, SIGCHLD);
	sigaction(SIGCHLD, &(struct sigaction){ .sa_flags = SA_NOCLDSTOP }, NULL);
	sigprocmask(SIG_BLOCK, &enders, NULL);
	signal_fd = signalfd(-1, &enders, SFD_NONBLOCK | SFD_CLOEXEC);
	if (signal_fd < 0)
		err(EXIT_FAILURE, "signalfd");
	signal(SIGPIPE, SIG_IGN);
	http_start(service.address);
	drop_needless_admin_right();

	period_ns = MIN(service.interval_ns, FIRST_PERIOD_NS);
	monitor_open(&monitor, &service.options, period_ns);
	deadline_ns = monitor.counting.started_ns + period_ns;
	for (bool turn = false; wait_until(&monitor, deadline_ns, signal_fd); turn = !turn) {
		report_take(&reports[turn], &monitor);
		monitor_start_period(&monitor, service.interval_ns);
		report_sum(&reports[turn], &reports[!turn]);
		page.length = 0;
		put_prometheus(&page, &reports[turn]);
		http_publish(&page);
		deadline_ns = next_deadline_ns(deadline_ns, service.interval_ns);
	}
	if (!http_stop())
		errx(EXIT_FAILURE, "the HTTP server has died");
	return EXIT_SUCCESS;
}
