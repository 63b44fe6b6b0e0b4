// SPDX-License-Identifier: GPL-2.0-only
/* zenpmu ibs record: runs perf record with what every view needs, as far as this user may have it. */
#include <errno.h>
#include <getopt.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"
#include "base/text.h"
#include "record.h"
#include "base/sysfs.h"

#define IBS_OP SYSFS_PMUS "/ibs_op"
#define EXIT_NOT_FOUND 127
#define EXIT_SIGNAL_BASE 128

static const char usage[] =
	"Usage: zenpmu ibs record [OPTION...] -- COMMAND [ARGUMENT...]\n"
	"Record the IBS op samples of a command, and show their summary and the busiest\n"
	"functions. 'zenpmu ibs' can then ask the recording anything else.\n"
	"\n"
	"  -a, --all-cpus     record the whole machine while the command runs\n"
	"  -g, --stacks       record call stacks, for --folded and --pprof\n"
	"  -F, --rate N       take about N samples in a second, on each CPU\n"
	"  -o, --output FILE  instead of perf.data\n"
	"  -h, --help         show this text\n";

static const struct option long_options[] = {
	{ "all-cpus", no_argument, NULL, 'a' },	  { "stacks", no_argument, NULL, 'g' },
	{ "rate", required_argument, NULL, 'F' }, { "output", required_argument, NULL, 'o' },
	{ "help", no_argument, NULL, 'h' },	  { .name = NULL },
};

void record_options__parse(struct record_options *options, int argc, char **argv)
{
	int option;

	*options = (struct record_options){ .path = "perf.data" };
	while ((option = getopt_long(argc, argv, "+agF:o:h", long_options, NULL)) != -1) {
		switch (option) {
		case 'a':
			options->all_cpus = true;
			break;
		case 'g':
			options->stacks = true;
			break;
		case 'F':
			options->rate =
				interned("%ld", parse_option_number("--rate", optarg, 1, 1000000));
			break;
		case 'o':
			options->path = optarg;
			break;
		case 'h':
			fputs(usage, stdout);
			finish_output();
			exit(EXIT_SUCCESS);
		default:
			errx(EXIT_USAGE, "try 'zenpmu ibs record --help'");
		}
	}
	options->command = argv + optind;
	if (!*options->command)
		errx(EXIT_USAGE,
		     "name the command to record, such as: zenpmu ibs record -a -- sleep 10");
	if (!strcmp(options->path, "-"))
		errx(EXIT_USAGE, "--output takes a file");
}

/* Asks the kernel, since capabilities, security modules and a sysctl all have a say. */
static bool may_profile(bool kernel, pid_t pid, int cpu)
{
	struct perf_event_attr attr = { .size = sizeof(attr),
					.type = PERF_TYPE_SOFTWARE,
					.config = PERF_COUNT_SW_DUMMY,
					.sample_type = kernel ? PERF_SAMPLE_PHYS_ADDR : 0,
					.exclude_kernel = !kernel };

	return !close(syscall(SYS_perf_event_open, &attr, pid, cpu, -1, 0));
}

struct words {
	const char **all;
	size_t count;
};

/* Up to a NULL. */
static void add_words(struct words *words, const char *const *more)
{
	while (*more)
		*append(words->all, words->count) = *more++;
}

#define ADD_WORDS(words, ...) add_words(words, (const char *[]){ __VA_ARGS__, NULL })

static const char **perf_command(const struct record_options *options)
{
	const bool privileged = may_profile(true, 0, -1);
	struct words words = { 0 };

	if (access(IBS_OP, F_OK))
		errx(EXIT_FAILURE,
		     "this machine has no IBS: it takes an AMD processor, and most hypervisors hide it");
	if (options->all_cpus ? !may_profile(true, -1, sched_getcpu()) : !may_profile(false, 0, -1))
		errx(EXIT_FAILURE, "you may not record this: it takes CAP_PERFMON, or a lower %s",
		     "kernel.perf_event_paranoid");
	if (!privileged && access(IBS_OP "/format/swfilt", F_OK))
		errx(EXIT_FAILURE, "on this kernel and processor, IBS takes CAP_PERFMON");

	/* Counting ops instead of cycles gives each op the same chance. */
	ADD_WORDS(&words, "perf", "record", "--output", options->path, "--raw-samples", "--data",
		  "--sample-cpu", "--timestamp", "--buildid-mmap", "--event",
		  privileged ? "ibs_op/cnt_ctl=1/" : "ibs_op/cnt_ctl=1,swfilt=1/u");
	if (options->all_cpus)
		ADD_WORDS(&words, "--all-cpus", "--all-cgroups");
	if (options->stacks)
		ADD_WORDS(&words, "-g");
	if (options->rate)
		ADD_WORDS(&words, "--freq", options->rate);
	ADD_WORDS(&words, "--");
	add_words(&words, (const char *const *)options->command);
	*append(words.all, words.count) = NULL;
	return words.all;
}

__attribute__((noreturn)) static void become_perf(const char **command)
{
	const char *chosen = getenv("PERF");

	execvp(chosen ?: "zenpmu-perf", (char **)command);
	if (!chosen && errno == ENOENT)
		execvp("perf", (char **)command);
	warn("cannot run %s", chosen ?: "zenpmu-perf or perf");
	_exit(EXIT_NOT_FOUND);
}

static pid_t perf;

static void pass_on(int number)
{
	kill(perf, number);
}

static bool is_same_time(struct timespec a, struct timespec b)
{
	return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

int record(const struct record_options *options)
{
	const char **command = perf_command(options);
	struct stat before = { 0 }, after;
	int status;

	stat(options->path, &before);
	perf = fork();
	if (perf < 0)
		err(EXIT_FAILURE, "cannot start perf");
	if (!perf)
		become_perf(command);
	/* Ctrl-C reaches perf too, which then finishes the recording. */
	signal(SIGINT, SIG_IGN);
	signal(SIGTERM, pass_on);
	waitpid(perf, &status, 0);
	signal(SIGINT, SIG_DFL);
	signal(SIGTERM, SIG_DFL);
	free(command);

	/* perf's status is the command's, so only the file tells whether it has recorded. */
	if (stat(options->path, &after) || !after.st_size ||
	    is_same_time(before.st_mtim, after.st_mtim))
		errx(EXIT_FAILURE, "perf has recorded nothing");
	return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNAL_BASE + WTERMSIG(status);
}
