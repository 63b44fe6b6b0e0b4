// SPDX-License-Identifier: GPL-2.0-only
/* Opens and reads perf groups. */
#include <errno.h>
#include <linux/perf_event.h>
#include <stddef.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "group.h"

/* Events leave these for sysfs, HSMP and the output. */
#define RESERVED_FDS 8

void group_close(struct group *group, enum reason why)
{
	while (group->count) {
		int i = --group->count;

		if (group->pages[i])
			munmap(group->pages[i], getpagesize());
		else
			close(group->fds[i]);
		group->pages[i] = NULL;
	}
	group->missing = why;
	group->interrupted = true;
}

static enum reason reason_for(int error, bool is_leader)
{
	switch (error) {
	case EACCES:
	case EPERM:
		return NO_PERMISSION;
	case EMFILE:
	case ENFILE:
		return NO_DESCRIPTORS;
	case ENODEV:
		return OFFLINE;
	case ENOENT:
		return NO_PMU;
	case EINVAL:
		return is_leader ? REFUSED : NO_COUNTERS;
	default:
		return REFUSED;
	}
}

/* A mapping keeps an event alive as a descriptor does, and the leader reads it. */
static void trade_fd_for_page(struct group *group, int i)
{
	void *page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, group->fds[i], 0);

	if (page == MAP_FAILED)
		return;
	group->pages[i] = page;
	close(group->fds[i]);
}

void group_open(struct group *group, const struct encoding *encoding, int cpu, bool spare_fds)
{
	group->was_missing = group->missing;
	group->cpu = cpu;
	group->missing = encoding->missing ?: cpu < 0 ? OFFLINE : PRESENT;
	group->last = (struct reading){};
	group->interrupted = true;
	if (group->missing)
		return;

	for (int i = 0; i < encoding->count; i++) {
		/* No exclude bit is set: uncore PMUs refuse them all. */
		struct perf_event_attr attr = {
			.type = encoding->type,
			.size = PERF_ATTR_SIZE_VER0,
			.config = encoding->configs[i],
			.disabled = !i,
			.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED |
				       PERF_FORMAT_TOTAL_TIME_RUNNING,
		};

		group->fds[i] = syscall(SYS_perf_event_open, &attr, -1, cpu, i ? group->fds[0] : -1,
					PERF_FLAG_FD_CLOEXEC);
		if (group->fds[i] < 0) {
			group_close(group, reason_for(errno, !i));
			return;
		}
		group->count++;
		if (i && spare_fds)
			trade_fd_for_page(group, i);
	}
	if (group->fds[0] + RESERVED_FDS + GROUP_MAX > sysconf(_SC_OPEN_MAX))
		group_close(group, NO_DESCRIPTORS);
	else if (ioctl(group->fds[0], PERF_EVENT_IOC_ENABLE, 0))
		group_close(group, REFUSED);
}

void group_read(struct group *group)
{
	ssize_t size = offsetof(struct reading, values) + group->count * sizeof(uint64_t);
	struct reading now = {};

	if (!group->count)
		return;
	/* An ended group has fallen apart, and its clock stands still. It never starts again. */
	if (read(group->fds[0], &now, sizeof(now)) != size ||
	    now.enabled_ns <= group->last.enabled_ns || now.running_ns < group->last.running_ns) {
		group_close(group, OFFLINE);
		return;
	}
	group->gained.enabled_ns += now.enabled_ns - group->last.enabled_ns;
	group->gained.running_ns += now.running_ns - group->last.running_ns;
	for (int i = 0; i < group->count; i++)
		group->gained.values[i] += now.values[i] - group->last.values[i];
	group->last = now;
}

void group_start_period(struct group *group)
{
	group->gained = (struct reading){};
	group->interrupted = !group->count;
}
