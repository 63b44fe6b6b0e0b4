// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/sysfs.h"
#include "base/util.h"
#include "group.h"
#include "ring.h"

/* Events leave these for sysfs, HSMP and the output. */
#define RESERVED_FDS 8
/* Of the mappings that a process may have, they leave this part to malloc() and the rings. */
#define RESERVED_MAPPINGS_DIVISOR 8
#define USUAL_MAX_MAPPINGS 65530
/* A group cannot be read while a new thread has only a part of it. */
#define READ_TRIES 10
#define PROBE_ON_NS NS_PER_MS
#define PROBE_OFF_NS (86400 * NS_PER_S)

static int mapped_pages;

/* The siblings go first: Linux 6.6 leaves those of an offline CPU pointing at their leader. */
void group_close(struct group *group, enum reason why)
{
	while (group->fd_count) {
		int i = --group->fd_count;

		if (group->pages[i]) {
			munmap(group->pages[i], getpagesize());
			mapped_pages--;
		} else {
			close(group->fds[i]);
		}
		group->pages[i] = NULL;
	}
	group->missing = why;
}

static enum reason reason_for(int error, bool is_first)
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
		return NO_PMU;
	case EINVAL:
		return is_first ? REFUSED : NO_COUNTERS;
	default:
		return REFUSED;
	}
}

static bool may_map_a_page(void)
{
	static int most;

	if (!most)
		most = take_first(sysfs_read("/proc/sys/vm/max_map_count"));
	if (most < 0)
		most = USUAL_MAX_MAPPINGS;
	return mapped_pages < most - most / RESERVED_MAPPINGS_DIVISOR;
}

/* A mapping keeps an event alive as a descriptor does, and the leader reads it. */
static void trade_fd_for_page(struct group *group, int i)
{
	void *page;

	if (!may_map_a_page())
		return;
	page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, group->fds[i], 0);
	if (page == MAP_FAILED)
		return;
	mapped_pages++;
	group->pages[i] = page;
	close(group->fds[i]);
}

static struct perf_event_attr software_event(uint64_t config, uint64_t period)
{
	return (struct perf_event_attr){
		.type = PERF_TYPE_SOFTWARE,
		.config = config,
		.sample_period = period,
		.sample_type = period ? RING_SAMPLE_TYPE : 0,
	};
}

/*
 * The event for switches between cgroups would be cheaper, but misses those between the idle task
 * and the rest of the root. A task that moves itself out of the root would take all that time along.
 */
static struct perf_event_attr leader_for(struct group_options options)
{
	struct perf_event_attr attr = software_event(PERF_COUNT_SW_CONTEXT_SWITCHES, 1);

	if (!options.records_switches)
		return software_event(PERF_COUNT_SW_DUMMY, 0);
	/* The kernel tells of new cgroups only an event that asks for other news as well. */
	attr.cgroup = attr.ksymbol = options.has_probe;
	return attr;
}

static int open_event(const struct group *group, struct perf_event_attr attr,
		      struct group_options options)
{
	attr.size = sizeof(attr);
	attr.disabled = !group->fd_count;
	attr.pinned = !group->fd_count && options.is_pinned;
	attr.exclude_kernel = options.only_user_code;
	attr.inherit = !!group->target.thread;
	attr.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID | PERF_FORMAT_TOTAL_TIME_ENABLED |
			   PERF_FORMAT_TOTAL_TIME_RUNNING;
	return syscall(SYS_perf_event_open, &attr, group->target.thread ?: -1, group->target.cpu,
		       group->fd_count ? group->fds[0] : -1, PERF_FLAG_FD_CLOEXEC);
}

static bool add_event(struct group *group, struct perf_event_attr attr,
		      struct group_options options)
{
	int fd = open_event(group, attr, options);

	if (fd < 0)
		group_close(group, reason_for(errno, group->fd_count <= group->first));
	else
		group->fds[group->fd_count++] = fd;
	return fd >= 0;
}

void group_open(struct group *group, const struct encoding *encoding, struct target target,
		struct group_options options)
{
	*group = (struct group){
		.missing = encoding->missing
				   ?: target.cpu >= 0 || target.thread ? PRESENT
								       : OFFLINE,
		.first = options.records_switches || !encoding->count,
		.event_count = encoding->count,
		.target = target,
	};
	if (group->missing || (group->first && !add_event(group, leader_for(options), options)))
		return;
	for (int i = 0; i < encoding->count; i++) {
		struct perf_event_attr attr = { .type = encoding->types[i],
						.config = encoding->configs[i] };

		if (!add_event(group, attr, options))
			return;
		if (group->fd_count > 1 && options.spares_fds)
			trade_fd_for_page(group, group->fd_count - 1);
	}
	if (options.has_probe &&
	    !add_event(group, software_event(PERF_COUNT_SW_CPU_CLOCK, PROBE_OFF_NS), options))
		return;
	if (group->fds[0] + RESERVED_FDS + group->fd_count > sysconf(_SC_OPEN_MAX))
		group_close(group, NO_DESCRIPTORS);
}

void group_switch(struct group *group, bool on)
{
	if (group->fd_count &&
	    ioctl(group->fds[0], on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0))
		group_close(group, REFUSED);
}

/* Switching the probe on and off would take every flexible group of its CPU off the counters. */
void group_set_probe(const struct group *group, bool on)
{
	ioctl(group_probe_fd(group), PERF_EVENT_IOC_PERIOD,
	      &(uint64_t){ on ? PROBE_ON_NS : PROBE_OFF_NS });
}

void group_parse(const struct group_values *values, int first, int event_count,
		 struct reading *reading)
{
	reading->enabled_ns = values->enabled_ns;
	reading->running_ns = values->running_ns;
	for (int i = 0; i < event_count; i++)
		reading->counts[i] = values->events[first + i].count;
}

static enum reason read_counts(const struct group *group, struct reading *now)
{
	struct group_values values;
	int tries = READ_TRIES;
	ssize_t got;

	do {
		got = read(group->fds[0], &values, sizeof(values));
	} while (got < 0 && errno == ECHILD && --tries);
	if (got < 0)
		return REFUSED;
	/* Other pinned events came first. */
	if (!got)
		return NOT_RUNNING;
	/* The group of a CPU that went offline has fallen apart, and never starts again. */
	if ((size_t)got != group_values_size(group->fd_count))
		return OFFLINE;
	group_parse(&values, group->first, group->event_count, now);
	/* The clock of a thread also stands still while it sleeps. */
	return now->enabled_ns == group->last.enabled_ns && !group->target.thread ? OFFLINE
										  : PRESENT;
}

bool group_read(struct group *group, bool is_core, struct reading *step)
{
	struct reading now;
	enum reason why;

	if (!group->fd_count)
		return false;
	why = read_counts(group, &now);
	if (!why && !reading_step(step, &group->last, &now, group->event_count, is_core))
		why = UNAVAILABLE;
	if (why)
		group_close(group, why);
	else
		group->last = now;
	return !why;
}

/* Some drivers accept a group that is too large, and never run it. */
bool group_finds_counters(const struct encoding *encoding, int count, struct target target)
{
	struct encoding repeated = { .missing = encoding->missing, .count = count };
	struct group_values values;
	struct group trial;
	bool runs;

	for (int i = 0; i < count; i++) {
		repeated.types[i] = encoding->types[i % encoding->count];
		repeated.configs[i] = encoding->configs[i % encoding->count];
	}
	group_open(&trial, &repeated, target, (struct group_options){ .is_pinned = true });
	group_switch(&trial, true);
	runs = trial.fd_count && read(trial.fds[0], &values, sizeof(values)) > 0;
	group_close(&trial, PRESENT);
	return runs;
}

bool kernel_records_cgroups(int cpu)
{
	struct group trial;
	bool is_refused;

	group_open(&trial, &(struct encoding){}, (struct target){ .cpu = cpu },
		   (struct group_options){ .records_switches = true });
	is_refused = trial.missing == REFUSED;
	group_close(&trial, PRESENT);
	return !is_refused;
}
