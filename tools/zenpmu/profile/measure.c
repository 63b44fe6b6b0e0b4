// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/param.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/array.h"
#include "base/sysfs.h"
#include "base/text.h"
#include "counts.h"
#include "descendants.h"
#include "host.h"
#include "measure.h"
#include "runner.h"

/* A short run needs many slices. A long one gets longer periods, which cost less and keep it small. */
#define FIRST_PERIOD_NS (200 * NS_PER_MS)
#define PERIODS_OF_ONE_LENGTH 25
/* From SIGTERM to SIGKILL. */
#define GRACE_NS (5 * NS_PER_S)
#define POLL_US 10000

/* Each further event of the cores would take slices from the others. */
static const char *const figure_keys[] = {
	CPUS_KEY,
	"cpu_percent",
	"ops_m_per_s",
	"ipc",
	"busy_mhz",
	READS_KEY,
	"frontend_bound_percent",
	"backend_bound_percent",
	"bad_speculation_percent",
	"retiring_percent",
	"smt_contention_percent",
	"backend_memory_percent",
	"backend_core_percent",
	"mispredicts_percent",
	"restarts_percent",
	"l3_latency_ns",
	"read_mb_per_s",
	"write_mb_per_s",
	"peak_mb_per_s",
	"of_peak_percent",
	"package_watts",
	NULL,
};

struct session {
	const struct profile_options *options;
	struct runs *runs;
	struct runner runner;
	struct monitor monitor;
	struct counts counts;
	int64_t period_ns, periods;
	/* The second can be read if a signal has come or the command has ended. */
	int signals, news;
	/* The runner, or the chosen process and those below it. */
	int *pids, pid_count;
};

/* A signal that the caller ignores, as nohup does, stays ignored. */
static void watch_for_news(struct session *session)
{
	static const int enders[] = { SIGINT, SIGTERM, SIGHUP };
	struct epoll_event readable = { .events = EPOLLIN };
	struct sigaction action;
	sigset_t blocked;

	sigemptyset(&blocked);
	for (size_t i = 0; i < COUNT_OF(enders); i++) {
		if (!sigaction(enders[i], NULL, &action) && action.sa_handler != SIG_IGN)
			sigaddset(&blocked, enders[i]);
	}
	sigprocmask(SIG_BLOCK, &blocked, NULL);
	session->signals = signalfd(-1, &blocked, SFD_NONBLOCK | SFD_CLOEXEC);
	session->news = epoll_create1(EPOLL_CLOEXEC);
	if (epoll_ctl(session->news, EPOLL_CTL_ADD, session->signals, &readable) ||
	    (session->runner.pid &&
	     epoll_ctl(session->news, EPOLL_CTL_ADD, session->runner.news, &readable)))
		err(EXIT_FAILURE, "cannot wait for signals");
}

/* Ctrl-C has reached the command already, unless that has a process group of its own. */
static void take_signals(struct session *session)
{
	struct signalfd_siginfo info;

	while (read(session->signals, &info, sizeof(info)) > 0) {
		session->runs->was_interrupted = true;
		if (session->runner.command &&
		    (info.ssi_signo != SIGINT || info.ssi_code != SI_KERNEL ||
		     getpgid(session->runner.command) != getpgrp()))
			kill(session->runner.command, info.ssi_signo);
	}
}

static void open_monitor(struct session *session, const struct sampler *sampler)
{
	static const enum domain domains[] = { [OF_COMMAND] = PROCESS,
					       [OF_PROCESS] = PROCESS,
					       [OF_WORKLOAD] = CGROUP,
					       [OF_MACHINE] = MACHINE };
	struct monitor_options options = {
		.views = BIT(VIEW_OVERVIEW) | BIT(VIEW_TOPDOWN) |
			 BIT(session->options->scope == OF_MACHINE ? VIEW_CCX : VIEW_LOAD),
		.keys = figure_keys,
		.pids = session->pids,
		.pid_count = session->pid_count,
		.joins_processes = true,
		.only_user_code = sampler->only_user_code,
		.cgroups = (struct choice *)&session->options->workload,
		.cgroup_count = session->options->scope == OF_WORKLOAD,
		.share_percent = 100,
	};

	session->counts.domain = domains[session->options->scope];
	monitor_open(&session->monitor, &options, FIRST_PERIOD_NS);
	session->period_ns =
		MAX(FIRST_PERIOD_NS, schedule_least_period_ns(&session->monitor.counting.schedule));
	monitor_start_period(&session->monitor, session->period_ns);
}

static void end_period(struct session *session, struct run *run)
{
	struct report report = {};

	report_take(&report, &session->monitor);
	run->cpu_s += counts_add(&session->counts, &report);
	report_free(&report);
	if (++session->periods % PERIODS_OF_ONE_LENGTH == 0)
		session->period_ns *= 2;
	monitor_start_period(&session->monitor, session->period_ns);
}

struct ticks {
	double user, kernel;
};

/* Returns false if the process has ended. Its times include those of its children that have. */
static bool add_ticks(struct ticks *sum, int pid)
{
	char *line = sysfs_read("/proc/%d/stat", pid), state = 'Z';
	double own[2], children[2];

	if (line && sscanf(strrchr(line, ')') ?: "",
			   ") %c %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %lf %lf %lf %lf", &state,
			   own, own + 1, children, children + 1) == 5) {
		sum->user += own[0] + children[0];
		sum->kernel += own[1] + children[1];
	}
	free(line);
	return state != 'Z';
}

/* Returns false, and leaves @ticks, once the chosen process has ended. */
static bool read_ticks(const struct session *session, struct ticks *ticks)
{
	struct ticks sum = {};

	for (int i = 0; i < session->pid_count; i++) {
		if (!add_ticks(&sum, session->pids[i]) && !i)
			return false;
	}
	*ticks = sum;
	return true;
}

static void show_progress(const struct session *session, const struct run *run, bool is_last)
{
	if (session->runner.pid || !isatty(STDERR_FILENO))
		return;
	fprintf(stderr, "\r%.0f of %.0f s%s", (double)(now_ns() - run->start_ns) / NS_PER_S,
		(double)session->options->duration_ns / NS_PER_S, is_last ? "\n" : "");
}

/* Returns at the end of a period, at @end_ns, or when there is news. */
static void count_until(struct session *session, struct run *run, int64_t end_ns)
{
	int64_t period_end_ns = session->monitor.counting.period_started_ns + session->period_ns;

	monitor_wait(&session->monitor, MIN(period_end_ns, end_ns), session->news);
	take_signals(session);
	if (now_ns() >= period_end_ns && now_ns() < end_ns) {
		end_period(session, run);
		show_progress(session, run, false);
	}
}

static double seconds_of(struct timeval time)
{
	return time.tv_sec + time.tv_usec / 1e6;
}

static bool has_ended(const struct runner *runner)
{
	return poll(&(struct pollfd){ .fd = runner->news, .events = POLLIN }, 1, 0) > 0;
}

/* What a wrapper has started would otherwise go on, and be charged to the next run. */
static void end_command(const struct runner *runner)
{
	int64_t deadline_ns = now_ns() + GRACE_NS;

	signal_descendants(runner->pid, SIGTERM);
	while (signal_descendants(runner->pid, now_ns() < deadline_ns ? 0 : SIGKILL) &&
	       now_ns() < deadline_ns + GRACE_NS)
		usleep(POLL_US);
}

static void run_command(struct session *session, struct run *run)
{
	int64_t end_ns = session->options->duration_ns
				 ? run->start_ns + session->options->duration_ns
				 : INT64_MAX;
	struct runs *runs = session->runs;
	struct rusage usage;
	bool is_timed;
	double used_s;

	errno = runner_start(&session->runner);
	if (errno)
		err(errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, "cannot run %s",
		    printable(*session->options->command));
	while (!has_ended(&session->runner) && now_ns() < end_ns)
		count_until(session, run, end_ns);
	run->end_ns = now_ns();
	is_timed = !has_ended(&session->runner);
	end_period(session, run);
	if (is_timed) {
		end_command(&session->runner);
		monitor_end_period(&session->monitor);
		monitor_start_period(&session->monitor, session->period_ns);
	}
	runs->status = runner_finish(&session->runner, &usage);
	runs->status = is_timed ? EXIT_SUCCESS : runs->status;
	runs->was_timed |= is_timed;
	used_s = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
	run->cpu_s = run->cpu_s ?: used_s;
	run->kernel_s = used_s ? run->cpu_s * (seconds_of(usage.ru_stime) / used_s) : 0;
}

static void watch_scope(struct session *session, struct run *run)
{
	int64_t end_ns = run->start_ns + session->options->duration_ns;
	struct ticks first = {}, last;
	double kernel;

	read_ticks(session, &first);
	last = first;
	while (now_ns() < end_ns && !session->runs->was_interrupted) {
		count_until(session, run, end_ns);
		session->runs->was_interrupted |= !read_ticks(session, &last);
	}
	end_period(session, run);
	run->end_ns = session->monitor.counting.period_started_ns;
	show_progress(session, run, true);
	kernel = last.kernel - first.kernel;
	if (kernel > 0)
		run->kernel_s = run->cpu_s * (kernel / (kernel + MAX(last.user - first.user, 0)));
}

/* A run that was cut short would spoil the mean of whole ones. */
static void make_runs(struct session *session, const struct sampler *sampler)
{
	const struct profile_options *options = session->options;
	struct runs *runs = session->runs;

	while (runs->count < options->runs && !runs->was_interrupted && !runs->status) {
		struct run *run = &runs->all[runs->count++];

		if (options->runs > 1)
			warnx("run %d of %d", runs->count, options->runs);
		run->start_ns = options->scope == OF_COMMAND
					? now_ns()
					: session->monitor.counting.period_started_ns;
		if (options->scope == OF_COMMAND)
			run_command(session, run);
		else
			watch_scope(session, run);
		take_signals(session);
		runs->was_interrupted |= sampler_is_full(sampler);
	}
	if (runs->count > 1 && (runs->was_interrupted || runs->status))
		runs->count--;
}

/* A server's workers are often there before we come. */
static void find_processes(struct session *session)
{
	int pid = session->runner.pid ?: session->options->pid, count = 0;
	int *below = session->options->pid ? descendants_of(pid, &count) : NULL;

	if (pid)
		*append(session->pids, session->pid_count) = pid;
	for (int i = 0; i < count; i++) {
		if (below[i] != getpid())
			*append(session->pids, session->pid_count) = below[i];
	}
	free(below);
}

static void map_sockets(struct runs *runs, const struct monitor *monitor)
{
	runs->cpu_count = monitor->topology.cpu_count;
	runs->socket_count = monitor->unit_counts[SOCKET];
	runs->socket_of = new_array(runs->cpu_count, sizeof(*runs->socket_of));
	for (int cpu = 0; cpu < runs->cpu_count; cpu++) {
		for (int i = 0; i < runs->socket_count; i++) {
			if (monitor->units[SOCKET][i].id ==
			    topology_socket_of(&monitor->topology, cpu))
				runs->socket_of[cpu] = i;
		}
	}
}

void measure(const struct profile_options *options, struct sampler *sampler, struct runs *runs,
	     json_t *profile)
{
	static struct session session;

	session = (struct session){ .options = options, .runs = runs };
	if (options->scope == OF_COMMAND)
		runner_open(&session.runner, options->command);
	find_processes(&session);
	watch_for_news(&session);
	sampler_start(sampler, options, session.pids, session.pid_count);
	open_monitor(&session, sampler);
	take_signals(&session);
	if (!runs->was_interrupted)
		warnx("profiling; Ctrl-C ends it early, and keeps what it has");
	make_runs(&session, sampler);

	sampler_stop(sampler);
	if (session.runner.pid)
		runner_close(&session.runner);
	if (!runs->count)
		exit(EXIT_SIGNAL_BASE + SIGINT);
	json_object_set_new(profile, "host", describe_host(&session.monitor));
	counts_finish(&session.counts, profile);
	map_sockets(runs, &session.monitor);
	monitor_close(&session.monitor);
}
