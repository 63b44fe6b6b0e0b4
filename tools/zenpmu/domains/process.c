// SPDX-License-Identifier: GPL-2.0-only
/* A process: the threads that it has at the start, and whatever they start. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/util.h"
#include "counting/tallies.h"
#include "monitor.h"

struct process {
	/* It stays set, since the pid may be used again. */
	bool has_ended;
};

static int is_thread(const struct dirent *entry)
{
	return *entry->d_name != '.';
}

static void add_threads(struct monitor *monitor, struct unit *unit, int pid)
{
	char *directory = formatted("/proc/%d/task", pid);
	struct dirent **threads = NULL;
	int count = scandir(directory, &threads, is_thread, NULL);

	for (int i = 0; i < count; i++) {
		unit_add_source(unit,
				counting_add_thread(&monitor->counting, atoi(threads[i]->d_name)));
		free(threads[i]);
	}
	free(threads);
	free(directory);
}

static bool exists(int pid)
{
	char *directory = formatted("/proc/%d", pid);
	int fd = open(directory, O_PATH | O_CLOEXEC);
	bool is_absent = fd < 0 && errno == ENOENT;

	if (fd >= 0)
		close(fd);
	free(directory);
	return !is_absent;
}

/* What it has started is still counted, so it is gone only in a period in which none of that ran. */
static void mark_if_gone(struct unit *unit)
{
	struct process *process = unit->state;
	bool has_run = false;

	for (int i = 0; i < unit->source_count; i++)
		has_run |= source_has_run(unit->sources[i]);
	process->has_ended |= !unit->source_count || !exists(unit->id);
	unit->missing = process->has_ended && !has_run ? GONE : PRESENT;
}

static void follow(struct monitor *monitor)
{
	const struct monitor_options *options = &monitor->options;
	struct unit *unit = NULL;

	for (int i = monitor->unit_counts[PROCESS] ? options->pid_count : 0; i < options->pid_count;
	     i++) {
		if (!unit || !options->joins_processes) {
			unit = add_unit(monitor, PROCESS, options->pids[i], NOWHERE);
			unit->state = new_array(1, sizeof(struct process));
		}
		add_threads(monitor, unit, options->pids[i]);
	}
	for (int i = 0; i < monitor->unit_counts[PROCESS]; i++)
		mark_if_gone(&monitor->units[PROCESS][i]);
}

const struct domain_type process_domain = {
	.name = "process",
	.heading = "Process",
	.feeds = BIT(PROCESS),
	.follow = follow,
};
