// SPDX-License-Identifier: GPL-2.0-only
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "base/sysfs.h"
#include "descendants.h"

struct process {
	int pid, parent;
};

static struct process *list_processes(int *count)
{
	struct dirent **entries = NULL;
	int entry_count = scandir("/proc", &entries, is_subdirectory, NULL);
	struct process *all = NULL;

	*count = 0;
	for (int i = 0; i < entry_count; i++) {
		struct process process = { .pid = atoi(entries[i]->d_name) };
		char *line = process.pid ? sysfs_read("/proc/%d/stat", process.pid) : NULL, state;

		if (line &&
		    sscanf(strrchr(line, ')') ?: "", ") %c %d", &state, &process.parent) == 2 &&
		    state != 'Z')
			*append(all, *count) = process;
		free(line);
		free(entries[i]);
	}
	free(entries);
	return all;
}

int *descendants_of(int pid, int *count)
{
	int total, *found = NULL;
	struct process *all = list_processes(&total);

	*count = 0;
	for (int done = -1; done < *count && *count < total; done++) {
		for (int i = 0; i < total; i++) {
			if (all[i].parent == (done < 0 ? pid : found[done]))
				*append(found, *count) = all[i].pid;
		}
	}
	free(all);
	return found;
}

int signal_descendants(int pid, int signal)
{
	int count, *found = descendants_of(pid, &count);

	for (int i = 0; i < count; i++)
		kill(found[i], signal);
	free(found);
	return count;
}
