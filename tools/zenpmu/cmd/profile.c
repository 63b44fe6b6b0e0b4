// SPDX-License-Identifier: GPL-2.0-only
/* zenpmu profile: measures, judges, and writes the profile and its page. */
#include <err.h>
#include <stdlib.h>
#include <time.h>

#include "base/arguments.h"
#include "base/buffer.h"
#include "base/text.h"
#include "commands.h"
#include "profile/files.h"
#include "profile/measure.h"
#include "profile/page.h"
#include "profile/samples.h"
#include "profile/summary.h"
#include "profile/verdict.h"

#define DEFAULT_DURATION_NS (10 * NS_PER_S)
#define LONGEST_S 86400
#define HIGHEST_RATE_HZ 100000
#define SCOPE_BYTES 1000

static const char usage[] =
	"Usage: zenpmu profile [OPTION...] -- COMMAND [ARGUMENT...]\n"
	"       zenpmu profile [OPTION...] -p PID | -G WORKLOAD | -a | --from FILE\n"
	"\n"
	"Counts and samples in one run, and says what holds the program up, and where.\n"
	"It writes report.html and profile.json, which 'zenpmu diff' can compare.\n"
	"\n"
	"  -p, --pid PID          profile this process, with what it starts\n"
	"  -G, --cgroup WORKLOAD  profile this pod, container, virtual machine, unit or cgroup\n"
	"  -a, --all-cpus         profile the whole machine\n"
	"      --from FILE        make the profile of an earlier recording, without counts\n"
	"      --seconds N        of each run; 10, or for as long as the command runs\n"
	"      --repeat N         make up to 50 runs, by which 'zenpmu diff' judges the noise\n"
	"  -F, --rate N           take about N samples in a second, on each CPU\n"
	"  -o, --output DIR       instead of a new profile-DATE-TIME\n"
	"  -h, --help             show this text\n"
	"\n"
	"The exit status is that of COMMAND. See zenpmu-profile(1).\n";

enum { OPTION_FROM = 256, OPTION_SECONDS, OPTION_REPEAT };

static const struct option long_options[] = {
	{ "pid", required_argument, NULL, 'p' },
	{ "cgroup", required_argument, NULL, 'G' },
	{ "all-cpus", no_argument, NULL, 'a' },
	{ "from", required_argument, NULL, OPTION_FROM },
	{ "seconds", required_argument, NULL, OPTION_SECONDS },
	{ "repeat", required_argument, NULL, OPTION_REPEAT },
	{ "rate", required_argument, NULL, 'F' },
	{ "output", required_argument, NULL, 'o' },
	{ "help", no_argument, NULL, 'h' },
	{},
};

static void set_scope(struct profile_options *options, enum scope scope)
{
	if (options->scope != NO_SCOPE)
		errx(EXIT_USAGE,
		     "give only one of a command, -p, -G, -a and --from; --seconds sets the time");
	options->scope = scope;
}

static void take_option(struct profile_options *options, int option, const char *typed)
{
	switch (option) {
	case 'p':
		set_scope(options, OF_PROCESS);
		options->pid = parse_pid(typed, optarg);
		break;
	case 'G':
		set_scope(options, OF_WORKLOAD);
		options->workload = choose_one_cgroup(optarg);
		break;
	case 'a':
		set_scope(options, OF_MACHINE);
		break;
	case OPTION_FROM:
		set_scope(options, OF_RECORDING);
		options->recording = optarg;
		break;
	case OPTION_SECONDS:
		options->duration_ns = parse_positive(typed, optarg, LONGEST_S) * NS_PER_S + 1;
		break;
	case OPTION_REPEAT:
		options->runs = parse_option_number(typed, optarg, 1, MOST_RUNS);
		break;
	case 'F':
		options->rate_hz = parse_option_number(typed, optarg, 1, HIGHEST_RATE_HZ);
		break;
	case 'o':
		options->directory = optarg;
		break;
	case 'h':
		fputs(usage, stdout);
		finish_output();
		exit(EXIT_SUCCESS);
	default:
		errx(EXIT_USAGE, "see 'zenpmu profile --help'");
	}
}

static struct profile_options parse_options(int argc, char **argv)
{
	struct profile_options options = { .scope = NO_SCOPE, .runs = 1 };
	const char *typed;
	int option;

	while ((option = next_option(argc, argv, "+p:G:aF:o:h", long_options, &typed)) != -1)
		take_option(&options, option, typed);
	options.command = argv + optind;
	if (*options.command)
		set_scope(&options, OF_COMMAND);
	if (options.scope == NO_SCOPE)
		errx(EXIT_USAGE,
		     "name the command to profile, or give -p, -G or -a; see 'zenpmu profile --help'");
	if (options.scope == OF_RECORDING &&
	    (options.duration_ns || options.runs > 1 || options.rate_hz))
		errx(EXIT_USAGE, "--from does not go with --seconds, --repeat or --rate");
	if (options.scope != OF_COMMAND && !options.duration_ns)
		options.duration_ns = DEFAULT_DURATION_NS;
	return options;
}

static const char *scope_text(const struct profile_options *options)
{
	struct buffer text = {};

	if (options->scope == OF_PROCESS)
		return interned("process %d", options->pid);
	if (options->scope == OF_WORKLOAD)
		return options->workload.name ?: printable(options->workload.path);
	if (options->scope != OF_COMMAND)
		return printable(options->recording ?: "the whole machine");
	for (char **word = options->command; *word && text.length < SCOPE_BYTES; word++)
		put(&text, text.length ? " " : "", shell_word(strndupa(*word, SCOPE_BYTES)));
	put_bytes(&text, "", 1);
	return brief(intern_and_free(text.text), SCOPE_BYTES);
}

static json_t *new_profile(const struct profile_options *options)
{
	static const char *const kinds[] = { [OF_COMMAND] = "command",
					     [OF_PROCESS] = "process",
					     [OF_WORKLOAD] = "workload",
					     [OF_MACHINE] = "machine",
					     [OF_RECORDING] = "recording" };
	char now[sizeof("2000-12-31T23:59:59Z")];

	strftime(now, sizeof(now), "%FT%TZ", gmtime(&(time_t){ time(NULL) }));
	return json_pack("{s:s, s:i, s:s, s:{s:s, s:s}}", "format", PROFILE_FORMAT, "version",
			 PROFILE_VERSION, "created", now, "scope", "kind", kinds[options->scope],
			 "text", scope_text(options));
}

int cmd_profile(int argc, char **argv)
{
	static struct profile_options options;
	static struct sampler sampler;
	static struct runs runs;
	static json_t *profile;

	options = parse_options(argc, argv);
	profile = new_profile(&options);
	if (options.scope != OF_RECORDING)
		sampler_choose(&sampler, &options);
	options.directory = claim_directory(options.directory);
	if (options.scope == OF_RECORDING) {
		runs.count = 1;
		describe_samples(profile, options.recording, &runs, false);
	} else {
		measure(&options, &sampler, &runs, profile);
		keep_directory();
		if (sampler_is_full(&sampler))
			warnx("sampling has stopped at %d GiB, so the functions are those of the time before; lower --rate",
			      LARGEST_RECORDING_GIB);
		sampler_complete(&sampler, &options);
		describe_samples(profile, sampler.recording, &runs, sampler.only_user_code);
		json_object_set_new(member(profile, "sampling"), "rate_hz",
				    json_integer(sampler.rate_hz));
	}
	json_object_set_new(profile, "was_cut_short", json_boolean(runs.was_interrupted));
	json_object_set_new(profile, "was_timed", json_boolean(runs.was_timed));
	json_object_set_new(profile, "status", json_integer(runs.status));
	judge_profile(profile);
	save_profile(profile, options.directory);
	write_profile_page(interned("%s/" PAGE_FILE, options.directory), profile);
	print_summary(profile, options.directory);
	finish_output();
	return runs.status;
}
