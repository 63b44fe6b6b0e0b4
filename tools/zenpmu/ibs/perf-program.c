// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/array.h"
#include "perf-program.h"

#define TRIAL_PERIOD 65536
#define CONFIG2_FILTERS_IN_SOFTWARE 1

void add_words(struct words *words, const char *const *more)
{
	while (*more)
		*append(words->all, words->count) = *more++;
}

/* Asks the kernel, since capabilities, security modules and a sysctl all have a say. */
static bool opens(struct perf_event_attr attr, bool all_tasks)
{
	attr.size = sizeof(attr);
	attr.disabled = true;
	return !close(syscall(SYS_perf_event_open, &attr, all_tasks ? -1 : 0,
			      all_tasks ? sched_getcpu() : -1, -1, 0));
}

static bool may_sample(bool kernel, bool all_tasks)
{
	return opens((struct perf_event_attr){ .type = PERF_TYPE_SOFTWARE,
					       .config = PERF_COUNT_SW_DUMMY,
					       .sample_type = kernel ? PERF_SAMPLE_PHYS_ADDR : 0,
					       .exclude_kernel = !kernel },
		     all_tasks);
}

bool may_sample_kernel(void)
{
	return may_sample(true, false);
}

void require_right_to_sample(bool all_tasks)
{
	if (!may_sample(all_tasks, all_tasks))
		errx(EXIT_FAILURE, "you may not record this: it takes CAP_PERFMON, or a lower %s",
		     "kernel.perf_event_paranoid");
}

bool can_sample_with(const char *pmu, bool all_tasks)
{
	int type = take_first(sysfs_read(SYSFS_PMUS "/%s/type", pmu));
	bool only_user = !may_sample_kernel();

	return type >= 0 &&
	       opens((struct perf_event_attr){ .type = type,
					       .sample_period = TRIAL_PERIOD,
					       .sample_type = PERF_SAMPLE_RAW,
					       .exclude_kernel = only_user,
					       .config2 = only_user ? CONFIG2_FILTERS_IN_SOFTWARE
								    : 0 },
		     all_tasks);
}

void become_perf(const char **command)
{
	const char *chosen = getenv("PERF");

	execvp(chosen ?: "zenpmu-perf", (char **)command);
	if (!chosen && errno == ENOENT)
		execvp("perf", (char **)command);
	warn("cannot run %s", chosen ?: "zenpmu-perf or perf");
	_exit(EXIT_NOT_FOUND);
}
