// SPDX-License-Identifier: GPL-2.0-only
/* A process: the threads that it has at the start, and whatever they start. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/util.h"
#include "monitor.h"

struct process {
	/* It stays set, since the pid may be used again. */
	bool has_ended;
};

static int is_thread(const struct dirent *entry)
{
	return *entry->d_name != '.';
}

static void add_process(struct monitor *monitor, int pid)
{
	struct unit *unit = add_unit(monitor, PROCESS, pid, NOWHERE);
	char *directory = formatted("/proc/%d/task", pid);
	struct dirent **threads = NULL;
	int count = scandir(directory, &threads, is_thread, NULL);

	unit->state = new_array(1, sizeof(struct process));
	for (int i = 0; i < count; i++) {
		add_site(monitor, unit, PMU_CORE,
			 (struct target){ ONE_THREAD, atoi(threads[i]->d_name), NOWHERE });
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
static void mark_if_gone(const struct monitor *monitor, struct unit *unit)
{
	struct process *process = unit->state;
	bool has_run = false;

	for (int i = 0; i < unit->site_count; i++) {
		for (int set = 0; set < sets_on(&monitor->plan, PMU_CORE); set++)
			has_run |= unit->sites[i].groups[set].gained.enabled_ns > 0;
	}
	process->has_ended |= !unit->site_count || !exists(unit->id);
	unit->missing = process->has_ended && !has_run ? GONE : PRESENT;
}

static void follow(struct monitor *monitor)
{
	for (int i = monitor->unit_counts[PROCESS]; i < monitor->wishes.pid_count; i++)
		add_process(monitor, monitor->wishes.pids[i]);
	for (int i = 0; i < monitor->unit_counts[PROCESS]; i++)
		mark_if_gone(monitor, &monitor->units[PROCESS][i]);
}

const struct domain_type process_domain = { "process", "Process", BIT(PROCESS), .follow = follow };
