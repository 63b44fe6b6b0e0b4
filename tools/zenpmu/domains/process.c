// SPDX-License-Identifier: GPL-2.0-only
/* A process: the threads that it has at the start, and whatever they start. */
#include <dirent.h>
#include <stdlib.h>

#include "base/util.h"
#include "monitor.h"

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

	if (count < 1)
		unit->missing = GONE;
	for (int i = 0; i < count; i++) {
		add_site(monitor, unit, PMU_CORE,
			 (struct target){ ONE_THREAD, atoi(threads[i]->d_name), NOWHERE });
		free(threads[i]);
	}
	free(threads);
	free(directory);
}

static void follow(struct monitor *monitor)
{
	for (int i = monitor->unit_counts[PROCESS]; i < monitor->wishes.pid_count; i++)
		add_process(monitor, monitor->wishes.pids[i]);
}

const struct domain_type process_domain = { "process", "Process", BIT(PROCESS), .follow = follow };
