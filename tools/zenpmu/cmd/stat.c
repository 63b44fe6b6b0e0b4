// SPDX-License-Identifier: GPL-2.0-only
/* zenpmu stat: reports at intervals, or around a command. */
#include <err.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/util.h"
#include "commands.h"
#include "output/output.h"
#include "monitor-options.h"
#include "nothing-to-count.h"

/* After a signal, how long a report may wait for its reader. */
#define PATIENCE_S 2
#define OUTLIVED_NS NS_PER_S

static const char usage[] =
	"Usage: zenpmu stat [OPTION...] [[--] COMMAND [ARGUMENT...]]\n"
	"\n"
	"Prints the L3, core and memory figures of the whole machine, or those that you choose:\n"
	"every second until it is interrupted, or once for the time that COMMAND runs.\n"
	"\n"
	"  -I, --interval MS    report every MS milliseconds, 10 to 86400000\n"
	"  -n, --count N        stop after N reports; not with a command\n"
	"  -f, --format FORMAT  table (the default), csv, json or prometheus\n"
	"  -o, --output FILE    write to FILE; prometheus replaces it atomically each time\n";

struct stat_run {
	int64_t interval_ns;
	long count;
	const char *format, *path;
	char **command;
	int status;
	sigset_t enders;
	/* For those and SIGCHLD. */
	int signal_fd;
	struct monitor_options options;
	struct monitor monitor;
};

static pid_t child;
static volatile sig_atomic_t last_signal, stalled_status;
static int64_t signalled_ns;

static void parse_options(struct stat_run *run, int argc, char **argv)
{
	static const struct option own[] = {
		{ "interval", required_argument, NULL, 'I' },
		{ "count", required_argument, NULL, 'n' },
		{ "format", required_argument, NULL, 'f' },
		{ "output", required_argument, NULL, 'o' },
		{ "help", no_argument, NULL, 'h' },
		{ "share", required_argument, NULL, OPTION_SHARE },
		{},
	};
	const struct option *all_options = with_monitor_options(own);
	int option;

	while ((option = getopt_long(argc, argv, "+I:n:f:o:h" MONITOR_LETTERS, all_options,
				     NULL)) != -1) {
		switch (option) {
		case 'I':
			run->interval_ns = parse_interval_ns(optarg);
			break;
		case 'n':
			run->count = parse_option_number("--count", optarg, 1, INT_MAX);
			break;
		case 'f':
			run->format = optarg;
			break;
		case 'o':
			run->path = optarg;
			break;
		case 'h':
			exit_with_usage(
				usage, true,
				"The exit status is that of COMMAND. See zenpmu-stat(1).\n");
		default:
			if (!take_monitor_option(&run->options, option, optarg))
				errx(EXIT_USAGE, "see 'zenpmu stat --help'");
		}
	}
	run->command = optind < argc ? argv + optind : NULL;
	if (run->command && run->count)
		errx(EXIT_USAGE, "--count cannot be used with a command");
	if (!run->command && !run->interval_ns)
		run->interval_ns = NS_PER_S;
	run->options.command = run->command;
	complete_monitor_options(&run->options, run->interval_ns);
}

/* Ctrl-C has reached the command already. A hangup may go to us alone. */
static void take_signal(int number, int code)
{
	last_signal = number;
	signalled_ns = now_ns();
	if (child && (number != SIGINT || code != SI_KERNEL))
		kill(child, number);
}

static void on_signal_while_writing(int number, siginfo_t *info, void *context)
{
	(void)context;
	take_signal(number, info->si_code);
	alarm(PATIENCE_S);
}

static void on_stalled_reader(int number)
{
	(void)number;
	_exit(stalled_status ?: EXIT_SIGNAL_BASE + last_signal);
}

/* A signal that the caller ignores, as nohup does, stays ignored. */
static void block_signals(struct stat_run *run, sigset_t *before)
{
	static const int enders[] = { SIGINT, SIGTERM, SIGHUP };
	const struct sigaction handler = { .sa_sigaction = on_signal_while_writing,
					   .sa_flags = SA_SIGINFO | SA_RESTART };
	struct sigaction action;
	sigset_t blocked;

	sigemptyset(&run->enders);
	for (size_t i = 0; i < COUNT_OF(enders); i++) {
		if (!sigaction(enders[i], NULL, &action) && action.sa_handler != SIG_IGN)
			sigaddset(&run->enders, enders[i]);
	}
	blocked = run->enders;
	sigaddset(&blocked, SIGCHLD);
	run->signal_fd = signalfd(-1, &blocked, SFD_NONBLOCK | SFD_CLOEXEC);
	if (run->signal_fd < 0)
		err(EXIT_FAILURE, "signalfd");
	/* The command outlives a reader such as head. */
	if (run->command)
		sigaddset(&blocked, SIGPIPE);
	sigprocmask(SIG_BLOCK, &blocked, before);

	signal(SIGCHLD, SIG_DFL);
	signal(SIGALRM, on_stalled_reader);
	for (size_t i = 0; i < COUNT_OF(enders); i++) {
		if (sigismember(&run->enders, enders[i]))
			sigaction(enders[i], &handler, NULL);
	}
}

static bool write_report(const struct stat_run *run, struct output *output,
			 const struct report *report)
{
	bool written;

	alarm(last_signal ? PATIENCE_S : 0);
	sigprocmask(SIG_UNBLOCK, &run->enders, NULL);
	written = output_write(output, report);
	sigprocmask(SIG_BLOCK, &run->enders, NULL);
	alarm(0);
	/* Whether that signal ends the run is up to the command. */
	if (child)
		last_signal = 0;
	return written;
}

/* The command gets the descriptor limit and the signal mask that it would have had without us. */
static void start_command(struct stat_run *run, const sigset_t *mask)
{
	struct rlimit raised;
	posix_spawnattr_t attributes;
	int error;

	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, mask);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
	prlimit(0, RLIMIT_NOFILE, &run->monitor.counting.fd_limit, &raised);
	error = posix_spawnp(&child, *run->command, NULL, &attributes, run->command, environ);
	setrlimit(RLIMIT_NOFILE, &raised);
	posix_spawnattr_destroy(&attributes);
	if (error) {
		errno = error;
		err(error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, "cannot run %s",
		    *run->command);
	}
}

static bool follows_processes(const struct stat_run *run)
{
	return run->options.pid_count && !run->command;
}

static bool has_a_process(const struct monitor_options *options)
{
	for (int i = 0; i < options->pid_count; i++) {
		if (!kill(options->pids[i], 0) || errno != ESRCH)
			return true;
	}
	return false;
}

/* Returns false if the run ends first. */
static bool wait_until(struct stat_run *run, int64_t deadline_ns)
{
	while (now_ns() < deadline_ns) {
		int64_t wake_ns = deadline_ns;
		struct signalfd_siginfo info;
		int status;

		if (follows_processes(run)) {
			if (!has_a_process(&run->options))
				return false;
			wake_ns = MIN(wake_ns, now_ns() + NS_PER_S);
		}
		monitor_wait(&run->monitor, wake_ns, run->signal_fd);
		if (read(run->signal_fd, &info, sizeof(info)) < 0)
			continue;
		if (info.ssi_signo != SIGCHLD) {
			take_signal(info.ssi_signo, info.ssi_code);
			if (!child)
				return false;
		} else if (child && waitpid(child, &status, WNOHANG) > 0) {
			child = 0;
			run->status = exit_status_of(status);
			stalled_status = run->status;
			/* A signal that the command has outlived is no reason to lose the report. */
			if (now_ns() - signalled_ns > OUTLIVED_NS)
				last_signal = 0;
			return false;
		}
	}
	return true;
}

int cmd_stat(int argc, char **argv)
{
	static struct stat_run run = { .format = "table" };
	static struct report report;
	struct output output;
	int64_t deadline_ns;
	sigset_t mask;
	bool goes_on;

	parse_options(&run, argc, argv);
	output_open(&output, run.format, run.path);
	block_signals(&run, &mask);
	monitor_open(&run.monitor, &run.options, run.interval_ns);
	exit_if_nothing_to_count(&run.monitor, run.interval_ns);
	if (run.command)
		start_command(&run, &mask);

	deadline_ns =
		run.interval_ns ? run.monitor.counting.started_ns + run.interval_ns : INT64_MAX;
	for (long reports = 1;; reports++) {
		goes_on = wait_until(&run, deadline_ns);
		report_take(&report, &run.monitor);
		monitor_start_period(&run.monitor, run.interval_ns);
		if (!write_report(&run, &output, &report))
			break;
		if (!goes_on || last_signal || reports == run.count)
			return run.status;
		deadline_ns = next_deadline_ns(deadline_ns, run.interval_ns);
	}
	/* A full disk is no reason to abandon the command. */
	if (child)
		wait_until(&run, INT64_MAX);
	return run.status ?: !output.reader_has_left;
}
