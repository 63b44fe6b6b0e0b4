// SPDX-License-Identifier: GPL-2.0-only
/* zenpmu diff: compares two profiles. */
#include <err.h>
#include <libgen.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/arguments.h"
#include "base/text.h"
#include "commands.h"
#include "profile/comparison.h"
#include "profile/explanation.h"
#include "profile/files.h"
#include "profile/page.h"

#define EXIT_SLOWER 3
#define MOST_WORK 1e18
#define MOST_PERCENT 1e6
#define NO_LIMIT (-1)

static const char usage[] =
	"Usage: zenpmu diff [OPTION...] BEFORE AFTER\n"
	"\n"
	"Says what has changed between two profiles of 'zenpmu profile', where, and why.\n"
	"\n"
	"      --work N,M            divide by the units of work in a run of each, such as requests\n"
	"      --fail-above PERCENT  exit with 3 if it is slower by more than this, and than the noise\n"
	"  -o, --output FILE         write the page here, instead of to diff.html in AFTER\n"
	"  -h, --help                show this text\n"
	"\n"
	"See zenpmu-diff(1).\n";

enum { OPTION_WORK = 256, OPTION_FAIL_ABOVE };

static const struct option long_options[] = {
	{ "work", required_argument, NULL, OPTION_WORK },
	{ "fail-above", required_argument, NULL, OPTION_FAIL_ABOVE },
	{ "output", required_argument, NULL, 'o' },
	{ "help", no_argument, NULL, 'h' },
	{},
};

struct diff_options {
	struct side sides[SIDES];
	double limit_percent;
	const char *page;
};

static void take_work(struct side *sides, const char *typed)
{
	char *rest = strdupa(optarg);

	sides[BEFORE].work = parse_positive(typed, strsep(&rest, ","), MOST_WORK);
	if (!rest)
		errx(EXIT_USAGE, "%s takes two numbers, as in 1000,1200", typed);
	sides[AFTER].work = parse_positive(typed, rest, MOST_WORK);
}

static double parse_limit(const char *typed)
{
	char *number =
		strndupa(optarg, strlen(optarg) - (*optarg && optarg[strlen(optarg) - 1] == '%'));

	return strcmp(number, "0") ? parse_positive(typed, number, MOST_PERCENT) : 0;
}

static void parse_options(struct diff_options *options, int argc, char **argv)
{
	const char *typed;
	int option;

	while ((option = next_option(argc, argv, "o:h", long_options, &typed)) != -1) {
		if (option == OPTION_WORK) {
			take_work(options->sides, typed);
		} else if (option == OPTION_FAIL_ABOVE) {
			options->limit_percent = parse_limit(typed);
		} else if (option == 'o') {
			options->page = optarg;
		} else if (option == 'h') {
			fputs(usage, stdout);
			finish_output();
			exit(EXIT_SUCCESS);
		} else {
			errx(EXIT_USAGE, "see 'zenpmu diff --help'");
		}
	}
	if (argc - optind != SIDES)
		errx(EXIT_USAGE, "name two profiles; see 'zenpmu diff --help'");
	for (int side = 0; side < SIDES; side++)
		options->sides[side].path = argv[optind + side];
}

/* A profile may be root's, or in a store that can only be read. */
static const char *page_beside(const char *path)
{
	struct stat status;

	if (stat(path, &status) || !S_ISDIR(status.st_mode))
		path = dirname(strdupa(path));
	return interned("%s/diff.html", access(path, W_OK) ? "." : path);
}

/* The page takes the place of the file, which must not happen to a profile or a device. */
static void check_page(const char *path)
{
	const char *ending = strrchr(path, '.') ?: "";
	struct stat status;

	if (!lstat(path, &status) &&
	    (!S_ISREG(status.st_mode) || strncmp(ending, ".htm", strlen(".htm")) ||
	     !strcmp(basename(strdupa(path)), PAGE_FILE)))
		errx(EXIT_FAILURE, "will not replace %s: it is not the page of a comparison",
		     printable(path));
}

int cmd_diff(int argc, char **argv)
{
	static struct diff_options options = { .limit_percent = NO_LIMIT };
	static json_t *comparison;
	double slower_percent;

	parse_options(&options, argc, argv);
	for (int side = 0; side < SIDES; side++)
		options.sides[side].profile = load_profile(options.sides[side].path);
	options.page = options.page ?: page_beside(options.sides[AFTER].path);
	check_page(options.page);
	comparison = compare_profiles(options.sides);
	explain_comparison(comparison);
	print_comparison(comparison);
	write_diff_page(options.page, comparison);
	printf("\nReport:   %s\n", printable(options.page));
	finish_output();

	slower_percent = 100 * fmax(real_change(member(comparison, "cost")),
				    real_change(member(comparison, "elapsed")));
	if (options.limit_percent == NO_LIMIT || slower_percent <= options.limit_percent)
		return EXIT_SUCCESS;
	warnx("it is slower by %.1f%%, which is above the limit of %g%%", slower_percent,
	      options.limit_percent);
	return EXIT_SLOWER;
}
