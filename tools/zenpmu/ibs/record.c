// SPDX-License-Identifier: GPL-2.0-only
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"
#include "base/text.h"
#include "keep.h"
#include "perf-program.h"
#include "record.h"
#include "workloads/cgroup-tree.h"

static const char **perf_command(const struct record_options *options)
{
	const bool privileged = may_sample_kernel();
	struct words words = { 0 };

	if (access(IBS_OP, F_OK))
		errx(EXIT_FAILURE, "this machine shows no IBS; 'zenpmu doctor' says why");
	require_right_to_sample(records_cpus(options));
	if (!privileged && access(IBS_OP "/format/swfilt", F_OK))
		errx(EXIT_FAILURE, "on this kernel and processor, IBS takes CAP_PERFMON");

	/* Counting ops instead of cycles gives each op the same chance. */
	ADD_WORDS(&words, "perf", "record", "--output", options->path, "--raw-samples", "--data",
		  "--sample-cpu", "--timestamp", "--buildid-mmap", "--event",
		  interned("ibs_op/cnt_ctl=%d%s%s", !options->by_time,
			   options->only_l3_misses ? ",l3missonly=1" : "",
			   privileged ? "/" : ",swfilt=1/u"));
	/* A cgroup gets no event of its own: closing one makes some 6.6 kernels corrupt memory. */
	if (records_cpus(options))
		ADD_WORDS(&words,
			  options->cpus ? interned("--cpu=%s", options->cpus) : "--all-cpus",
			  "--all-cgroups");
	if (options->pids)
		ADD_WORDS(&words, "--pid", options->pids);
	if (options->stacks)
		ADD_WORDS(&words, "-g");
	/* Newer kernels refuse the kernel's part, where older ones leave it out. */
	if (options->stacks && !privileged)
		ADD_WORDS(&words, "--user-callchains");
	if (options->rate)
		ADD_WORDS(&words, "--freq", options->rate);
	ADD_WORDS(&words, "--");
	add_words(&words, (const char *const *)options->command);
	*append(words.all, words.count) = NULL;
	return words.all;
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

static int run_perf(const struct record_options *options)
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
	return exit_status_of(status);
}

int record(const struct record_options *options)
{
	struct known_cgroups known = { .paths = NO_NOTES };
	int status;

	if (options->nr_cgroups)
		require_whole_cgroup_tree();
	if (records_cpus(options))
		keep_cgroups(&known);
	status = run_perf(options);
	complete_recording(options->path, &known, options->cgroups, options->nr_cgroups);
	/* Without a command, Ctrl-C is the usual end. */
	return !*options->command && status == EXIT_SIGNAL_BASE + SIGINT ? EXIT_SUCCESS : status;
}
