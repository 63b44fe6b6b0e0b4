// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"
#include "base/buffer.h"
#include "base/text.h"
#include "ibs/perf-program.h"
#include "sampler.h"
#include "workloads/cgroup-tree.h"

/* Odd rates do not keep step with timers. */
#define USUAL_RATE_HZ 3999
#define LEAST_RATE_HZ 99
/* Over all CPUs. Ten seconds of that are a recording of some 200 MB. */
#define MACHINE_RATE_HZ 100000
#define OPS_PER_FETCH 4

static bool takes_all_tasks(const struct profile_options *options)
{
	return options->scope == OF_WORKLOAD || options->scope == OF_MACHINE;
}

void sampler_choose(struct sampler *sampler, const struct profile_options *options)
{
	bool all_tasks = takes_all_tasks(options);
	int shared_rate_hz =
		MAX(MACHINE_RATE_HZ / sysconf(_SC_NPROCESSORS_ONLN), LEAST_RATE_HZ) | 1;

	require_right_to_sample(all_tasks);
	if (options->scope == OF_WORKLOAD)
		require_whole_cgroup_tree();
	*sampler = (struct sampler){
		.has_ibs = can_sample_with("ibs_op", all_tasks),
		.only_user_code = !may_sample_kernel(),
		.rate_hz = options->rate_hz
				   ?: all_tasks ? MIN(shared_rate_hz, USUAL_RATE_HZ)
						: USUAL_RATE_HZ,
		.known.paths = NO_NOTES,
	};
	sampler->has_fetches = sampler->has_ibs && can_sample_with("ibs_fetch", all_tasks);
}

/* Counting cycles makes the shares those of time. The clock would also sample idle CPUs. */
static void add_events(struct words *words, const struct sampler *sampler, bool all_tasks)
{
	const char *filter = sampler->only_user_code ? ",swfilt=1/u" : "/";

	if (!sampler->has_ibs) {
		ADD_WORDS(words, "--event",
			  sampler->only_user_code ? "cpu-clock:u"
			  : all_tasks		  ? "cpu-clock:I"
						  : "cpu-clock");
		return;
	}
	ADD_WORDS(words, "--raw-samples", "--data", "--event",
		  interned("ibs_op/cnt_ctl=0%s", filter));
	if (sampler->has_fetches)
		ADD_WORDS(words, "--event",
			  interned("ibs_fetch/rand_en=1,freq=%d%s",
				   sampler->rate_hz / OPS_PER_FETCH | 1, filter));
}

/* Ctrl-C is for the command and for us, and perf has to outlast both. */
__attribute__((noreturn)) static void run_perf(const struct sampler *sampler,
					       const struct profile_options *options,
					       const char *pids, int log, const int fds[2])
{
	struct words words = {};
	sigset_t none;

	setsid();
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
	dup2(log, STDOUT_FILENO);
	dup2(log, STDERR_FILENO);
	/* The clock is that of now_ns(), by which samples go to their runs. */
	ADD_WORDS(&words, "perf", "record", "--output", sampler->recording, "-g", "--sample-cpu",
		  "--timestamp", "--clockid", "monotonic_raw", "--buildid-mmap", "--max-size",
		  interned("%dG", LARGEST_RECORDING_GIB), "--freq",
		  interned("%d", sampler->rate_hz), "--control",
		  interned("fd:%d,%d", dup(fds[0]), dup(fds[1])));
	add_events(&words, sampler, !pids);
	if (sampler->only_user_code)
		ADD_WORDS(&words, "--user-callchains");
	if (pids)
		ADD_WORDS(&words, "--pid", pids);
	else
		ADD_WORDS(&words, "--all-cpus");
	if (options->scope == OF_WORKLOAD)
		ADD_WORDS(&words, "--all-cgroups");
	*append(words.all, words.count) = NULL;
	become_perf(words.all);
}

static void show_log(const struct sampler *sampler)
{
	FILE *log = fopen(sampler->log, "re");
	char line[BUFSIZ];

	while (log && fgets(line, sizeof(line), log))
		fputs(line, stderr);
	if (log)
		fclose(log);
}

static const char *pid_list(const int *pids, int count)
{
	struct buffer list = {};

	for (int i = 0; i < count; i++) {
		put_number(&list, pids[i], 0);
		put_bytes(&list, i + 1 < count ? "," : "", 1);
	}
	return list.text;
}

void sampler_start(struct sampler *sampler, const struct profile_options *options, const int *pids,
		   int pid_count)
{
	static const char greeting[] = "enable\n";
	int commands[2], answers[2], log;
	char answer[sizeof("ack\n")];

	sampler->recording = interned("%s/" RECORDING_FILE, options->directory);
	sampler->log = interned("%s/" PERF_LOG_FILE, options->directory);
	log = open(sampler->log, O_WRONLY | O_CLOEXEC);
	if (options->scope == OF_WORKLOAD)
		keep_cgroups(&sampler->known);
	if (log < 0 || pipe2(commands, O_CLOEXEC) || pipe2(answers, O_CLOEXEC) ||
	    write(commands[1], greeting, strlen(greeting)) < 0)
		err(EXIT_FAILURE, "cannot start perf");
	sampler->perf = fork();
	if (sampler->perf < 0)
		err(EXIT_FAILURE, "cannot start perf");
	if (!sampler->perf)
		run_perf(sampler, options, pid_list(pids, pid_count), log,
			 (int[]){ commands[0], answers[1] });
	sampler->commands = commands[1];
	close(commands[0]);
	close(answers[1]);
	close(log);
	if (read(answers[0], answer, sizeof(answer)) <= 0) {
		waitpid(sampler->perf, NULL, 0);
		show_log(sampler);
		errx(EXIT_FAILURE, "perf could not start to sample");
	}
	close(answers[0]);
}

bool sampler_is_full(const struct sampler *sampler)
{
	struct stat status;

	return !stat(sampler->recording, &status) && status.st_size >> 30 >= LARGEST_RECORDING_GIB;
}

/* perf ends by the signal that it was sent, once it has finished its file. */
void sampler_stop(struct sampler *sampler)
{
	int status;

	kill(sampler->perf, SIGTERM);
	waitpid(sampler->perf, &status, 0);
	close(sampler->commands);
	status = exit_status_of(status);
	if (status && status != EXIT_SIGNAL_BASE + SIGTERM) {
		show_log(sampler);
		warnx("perf has failed, so samples may be missing");
	}
}

void sampler_complete(struct sampler *sampler, const struct profile_options *options)
{
	complete_recording(sampler->recording, &sampler->known, &options->workload,
			   options->scope == OF_WORKLOAD);
}
