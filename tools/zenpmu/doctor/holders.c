// SPDX-License-Identifier: GPL-2.0-only
/* The programs that have perf events open. The kernel does not say which of those take a counter. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/text.h"
#include "base/sysfs.h"
#include "examination.h"

#define PERF_EVENT "anon_inode:[perf_event]"

static int is_number(const struct dirent *entry)
{
	return *entry->d_name >= '0' && *entry->d_name <= '9';
}

/* Negative if the process is hidden from us. */
static int count_events(int pid)
{
	char *directory = formatted("/proc/%d/fd", pid), target[sizeof(PERF_EVENT)];
	struct dirent **entries = NULL;
	int count = scandir(directory, &entries, is_number, NULL);
	int events = count < 0 && errno == EACCES ? -1 : 0;

	for (int i = 0; i < count; i++) {
		char *link = formatted("%s/%s", directory, entries[i]->d_name);

		events += readlink(link, target, sizeof(target)) == strlen(PERF_EVENT) &&
			  !memcmp(target, PERF_EVENT, strlen(PERF_EVENT));
		free(link);
		free(entries[i]);
	}
	free(entries);
	free(directory);
	return events;
}

static int by_falling_events(const void *left, const void *right)
{
	const struct holder *a = left, *b = right;

	return COMPARE(b->events, a->events) ?: COMPARE(a->pid, b->pid);
}

void find_holders(struct examination *examination)
{
	struct dirent **entries = NULL;
	int count = scandir("/proc/", &entries, is_number, NULL);

	examination->sees_all_programs = true;
	for (int i = 0; i < count; i++) {
		int pid = atoi(entries[i]->d_name), events = count_events(pid);
		char *name = events > 0 ? sysfs_read("/proc/%d/comm", pid) : NULL;

		examination->sees_all_programs &= events >= 0;
		if (name)
			*append(examination->holders, examination->holder_count) =
				(struct holder){ pid, events, printable(name) };
		free(name);
		free(entries[i]);
	}
	free(entries);
	sort_array(examination->holders, examination->holder_count, by_falling_events);
	examination->has_watchdog = take_first(sysfs_read("/proc/sys/kernel/nmi_watchdog")) > 0;
}
