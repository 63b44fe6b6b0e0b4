// SPDX-License-Identifier: GPL-2.0-only
#include <getopt.h>

#include "base/array.h"
#include "base/arguments.h"
#include "base/text.h"
#include "options.h"
#include "record-options.h"

static const char usage[] =
	"Usage: zenpmu ibs record [OPTION...] -- COMMAND [ARGUMENT...]\n"
	"       zenpmu ibs record [OPTION...] -a|-C LIST|-p PIDS|-G NAME [-- COMMAND]\n"
	"Record IBS op samples, and show the busiest functions. 'zenpmu ibs' can then ask\n"
	"the recording anything else. In the second form, the recording ends with the\n"
	"command, such as 'sleep 10', or with Ctrl-C.\n"
	"\n"
	"  -a, --all-cpus     record the whole machine\n"
	"  -C, --cpus LIST    record these CPUs, as in 0-3,8\n"
	"  -p, --pid PIDS     record these processes\n"
	"  -G, --cgroup NAME  record this workload: its name, the start of its id, a\n"
	"                     wildcard, or the path of a cgroup; may be repeated\n"
	"      --shares OF    ops, which suits the fields of ops and is the default, or time\n"
	"      --only-l3-misses\n"
	"                     sample only ops that miss the L3 cache; Zen 4 and later\n"
	"  -g, --stacks       record call stacks, for --folded and --pprof\n"
	"  -F, --rate N       take about N samples in a second, on each CPU\n"
	"  -o, --output FILE  instead of perf.data\n"
	"  -h, --help         show this text\n";

enum { OPTION_SHARES = 256, OPTION_L3_MISSES };

static const struct option long_options[] = {
	{ "all-cpus", no_argument, NULL, 'a' },
	{ "cpus", required_argument, NULL, 'C' },
	{ "pid", required_argument, NULL, 'p' },
	{ "cgroup", required_argument, NULL, 'G' },
	{ "shares", required_argument, NULL, OPTION_SHARES },
	{ "only-l3-misses", no_argument, NULL, OPTION_L3_MISSES },
	{ "stacks", no_argument, NULL, 'g' },
	{ "rate", required_argument, NULL, 'F' },
	{ "output", required_argument, NULL, 'o' },
	{ "help", no_argument, NULL, 'h' },
	{ .name = NULL },
};

static void add_pids(struct record_options *options, const char *typed)
{
	for (char *rest = strdupa(optarg); rest;)
		options->pids = interned("%s%s%d", options->pids ?: "", options->pids ? "," : "",
					 parse_pid(typed, strsep(&rest, ",")));
}

static void apply(struct record_options *options, int option, const char *typed)
{
	switch (option) {
	case 'a':
		options->all_cpus = true;
		break;
	case 'C':
		options->cpus = parse_cpu_list(typed, optarg);
		break;
	case 'p':
		add_pids(options, typed);
		break;
	case 'G':
		*append(options->cgroups, options->nr_cgroups) = choose_cgroups(optarg);
		break;
	case OPTION_SHARES:
		options->by_time = !strcmp(optarg, "time");
		if (!options->by_time && strcmp(optarg, "ops"))
			errx(EXIT_USAGE, "%s takes ops or time, not '%s'", typed,
			     printable(optarg));
		break;
	case OPTION_L3_MISSES:
		options->only_l3_misses = true;
		break;
	case 'g':
		options->stacks = true;
		break;
	case 'F':
		options->rate = interned("%ld", parse_option_number(typed, optarg, 1, 1000000));
		break;
	case 'o':
		options->path = optarg;
		if (!strcmp(optarg, "-"))
			errx(EXIT_USAGE, "%s takes a file", typed);
		break;
	case 'h':
		fputs(usage, stdout);
		finish_output();
		exit(EXIT_SUCCESS);
	default:
		errx(EXIT_USAGE, "try 'zenpmu ibs record --help'");
	}
}

void record_options_parse(struct record_options *options, int argc, char **argv)
{
	const char *typed;
	int option;

	*options = (struct record_options){ .path = DEFAULT_RECORDING };
	while ((option = next_option(argc, argv, "+aC:p:G:gF:o:h", long_options, &typed)) != -1)
		apply(options, option, typed);
	options->command = argv + optind;
	if (options->pids && records_cpus(options))
		errx(EXIT_USAGE, "-p does not go with -a, -C or -G");
	if (!*options->command && !options->pids && !records_cpus(options))
		errx(EXIT_USAGE,
		     "name the command to record, or give -p, -G, -C or -a: see 'zenpmu ibs record --help'");
}
