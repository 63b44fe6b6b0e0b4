// SPDX-License-Identifier: GPL-2.0-only
/* zenpmu serve: counts at its own pace, and gives Prometheus the newest report. */
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/util.h"
#include "commands.h"
#include "output/formats.h"
#include "output/http.h"
#include "wishes.h"

#define DEFAULT_INTERVAL_NS (15 * NS_PER_S)
/* So that a scrape soon after the start finds figures. */
#define FIRST_PERIOD_NS (2 * NS_PER_S)

static const char usage[] =
	"Usage: zenpmu serve [OPTION...]\n"
	"\n"
	"Serves the figures to Prometheus over HTTP, at /metrics.\n"
	"\n"
	"      --listen ADDRESS IPV4:PORT, [IPV6]:PORT or PORT (" DEFAULT_HOST ":" DEFAULT_PORT
	")\n"
	"  -I, --interval MS    report every MS milliseconds, 10 to 86400000 (15000)\n" WISH_USAGE
		SHARE_USAGE "  -h, --help           show this text\n"
	"\n"
	"See zenpmu-serve(1).\n";

struct service {
	const char *address;
	int64_t interval_ns;
	struct wishes wishes;
};

static void parse_options(struct service *service, int argc, char **argv)
{
	static const struct option options[] = {
		{ "listen", required_argument, NULL, FIRST_OWN_OPTION },
		{ "interval", required_argument, NULL, 'I' },
		{ "help", no_argument, NULL, 'h' },
		{ "share", required_argument, NULL, OPTION_SHARE },
		{},
	};
	const struct option *all_options = with_wish_options(options);
	int option;

	while ((option = getopt_long(argc, argv, "I:h" WISH_LETTERS, all_options, NULL)) != -1) {
		if (option == FIRST_OWN_OPTION) {
			service->address = optarg;
		} else if (option == 'I') {
			service->interval_ns = parse_interval_ns(optarg);
		} else if (option == 'h') {
			fputs(usage, stdout);
			exit(EXIT_SUCCESS);
		} else if (!take_wish(&service->wishes, option, optarg)) {
			errx(EXIT_USAGE, "see 'zenpmu serve --help'");
		}
	}
	if (optind < argc)
		errx(EXIT_USAGE, "unexpected argument; see 'zenpmu serve --help'");
	complete_wishes(&service->wishes, service->interval_ns);
}

/* Returns false if one of @enders comes first. */
static bool wait_until(struct monitor *monitor, int64_t deadline_ns, const sigset_t *enders)
{
	do {
		int64_t ns = monitor_tend(monitor, deadline_ns);

		if (sigtimedwait(enders, NULL, &(struct timespec){ ns / NS_PER_S, ns % NS_PER_S }) >
		    0)
			return false;
	} while (now_ns() < deadline_ns);
	return true;
}

int cmd_serve(int argc, char **argv)
{
	static struct service service = { DEFAULT_PORT, .interval_ns = DEFAULT_INTERVAL_NS };
	static struct monitor monitor;
	static struct report reports[2];
	static struct buffer page;
	int64_t period_ns, deadline_ns;
	sigset_t enders;

	parse_options(&service, argc, argv);
	/* The server's thread inherits the mask. */
	sigemptyset(&enders);
	sigaddset(&enders, SIGINT);
	sigaddset(&enders, SIGTERM);
	sigprocmask(SIG_BLOCK, &enders, NULL);
	signal(SIGPIPE, SIG_IGN);
	http_start(service.address);

	period_ns = MIN(service.interval_ns, FIRST_PERIOD_NS);
	monitor_open(&monitor, &service.wishes, period_ns);
	deadline_ns = monitor.started_ns + period_ns;
	for (bool turn = false; wait_until(&monitor, deadline_ns, &enders); turn = !turn) {
		report_take(&reports[turn], &monitor);
		monitor_start_period(&monitor, service.interval_ns);
		report_sum(&reports[turn], &reports[!turn]);
		page.length = 0;
		put_prometheus(&page, &reports[turn]);
		http_publish(&page);
		deadline_ns = next_deadline_ns(deadline_ns, service.interval_ns);
	}
	return EXIT_SUCCESS;
}
