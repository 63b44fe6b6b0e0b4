// SPDX-License-Identifier: GPL-2.0-only
/* Opens and reads perf groups. */
#include <errno.h>
#include <linux/perf_event.h>
#include <stddef.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "group.h"

/* Events leave these for sysfs, HSMP and the output. */
#define RESERVED_FDS 8
/* A group cannot be read while a new thread has only a part of it. */
#define READ_TRIES 10

void group_close(struct group *group, enum reason why)
{
	group->interrupted |= group->count > 0;
	while (group->count) {
		int i = --group->count;

		if (group->pages[i])
			munmap(group->pages[i], getpagesize());
		else
			close(group->fds[i]);
		group->pages[i] = NULL;
	}
	group->missing = why;
	group->is_on = false;
}

static enum reason reason_for(int error, bool is_leader, enum target_kind kind)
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
	case ESRCH:
		return GONE;
	case ENOENT:
		return kind == ONE_CGROUP ? NO_CGROUPS : NO_PMU;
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

static int open_event(const struct group *group, const struct encoding *encoding, int i)
{
	const struct target *target = &group->target;
	/* No exclude bit is set: uncore PMUs refuse them all. */
	struct perf_event_attr attr = {
		.type = encoding->types[i],
		.size = PERF_ATTR_SIZE_VER0,
		.config = encoding->configs[i],
		.disabled = !i,
		.pinned = !i && group->holding == PINNED,
		.inherit = target->kind == ONE_THREAD,
		.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED |
			       PERF_FORMAT_TOTAL_TIME_RUNNING,
	};

	return syscall(SYS_perf_event_open, &attr, target->kind == EVERY_TASK ? -1 : target->id,
		       target->cpu, i ? group->fds[0] : -1,
		       PERF_FLAG_FD_CLOEXEC |
			       (target->kind == ONE_CGROUP ? PERF_FLAG_PID_CGROUP : 0));
}

void group_open(struct group *group, const struct encoding *encoding, struct target target,
		enum holding holding, bool spare_fds)
{
	bool has_cpu = target.cpu >= 0 || target.kind == ONE_THREAD;

	group->was_missing = group->missing;
	group->target = target;
	group->holding = holding;
	group->missing = encoding->missing ?: has_cpu ? PRESENT : OFFLINE;
	group->last = (struct reading){};
	if (group->missing)
		return;

	for (int i = 0; i < encoding->count; i++) {
		group->fds[i] = open_event(group, encoding, i);
		if (group->fds[i] < 0) {
			group_close(group, reason_for(errno, !i, target.kind));
			return;
		}
		group->count++;
		if (i && spare_fds)
			trade_fd_for_page(group, i);
	}
	group->interrupted = true;
	if (group->fds[0] + RESERVED_FDS + group->count > sysconf(_SC_OPEN_MAX))
		group_close(group, NO_DESCRIPTORS);
	else if (holding != SLICED)
		group_switch(group, true);
}

/* Some drivers accept a group that is too large, and never run it. */
bool group_finds_counters(const struct encoding *encoding, int count, struct target target)
{
	struct encoding repeated = { .missing = encoding->missing, .count = count };
	struct group trial = {};
	struct reading reading;
	bool runs;

	for (int i = 0; i < count; i++) {
		repeated.types[i] = encoding->types[i % encoding->count];
		repeated.configs[i] = encoding->configs[i % encoding->count];
	}
	group_open(&trial, &repeated, target, PINNED, false);
	runs = trial.count && read(trial.fds[0], &reading, sizeof(reading)) > 0;
	group_close(&trial, PRESENT);
	return runs;
}

void group_switch(struct group *group, bool on)
{
	if (!group->count || group->is_on == on)
		return;
	group->is_on = on;
	group->has_news = true;
	if (ioctl(group->fds[0], on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0))
		group_close(group, REFUSED);
}

static enum reason read_counts(const struct group *group, struct reading *now)
{
	ssize_t size = offsetof(struct reading, values) + group->count * sizeof(uint64_t), got;
	int tries = READ_TRIES;

	do {
		got = read(group->fds[0], now, sizeof(*now));
	} while (got < 0 && errno == ECHILD && --tries);
	if (got < 0)
		return REFUSED;
	/* Other pinned events came first. */
	if (!got)
		return NOT_RUNNING;
	/* The group of a CPU that went offline has fallen apart, and never starts again. */
	if (got != size || now->running_ns < group->last.running_ns)
		return OFFLINE;
	/* The clock of a thread or cgroup also stands still while it sleeps. */
	if (now->enabled_ns <= group->last.enabled_ns && group->target.kind == EVERY_TASK)
		return OFFLINE;
	return PRESENT;
}

/*
 * Some kernels stop a cgroup's clock while its events count, and make up for it when the CPU next
 * switches to another cgroup. Going to that CPU would force this, but disturb its task.
 */
static bool counted_without_time(const struct group *group, const struct reading *now)
{
	return now->enabled_ns == group->last.enabled_ns &&
	       memcmp(now->values, group->last.values, sizeof(now->values));
}

void group_read(struct group *group)
{
	struct reading now = {};
	enum reason why;

	if (!group->count || !group->has_news)
		return;
	why = read_counts(group, &now);
	if (why) {
		group_close(group, why);
		return;
	}
	group->clock_stands = counted_without_time(group, &now);
	group->gained.enabled_ns += now.enabled_ns - group->last.enabled_ns;
	group->gained.running_ns += now.running_ns - group->last.running_ns;
	for (int i = 0; i < group->count; i++)
		group->gained.values[i] += now.values[i] - group->last.values[i];
	group->last = now;
	group->has_news = group->is_on;
}

void group_start_period(struct group *group)
{
	group->gained = (struct reading){};
	group->interrupted = false;
	group->was_missing = PRESENT;
	group->clock_stood = group->clock_stands && group->is_on;
	group->clock_stands = false;
}
