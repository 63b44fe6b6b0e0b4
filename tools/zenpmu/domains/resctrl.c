// SPDX-License-Identifier: GPL-2.0-only
/* A group of the kernel's resource control, over all L3 caches. */
#include <string.h>

#include "base/text.h"
#include "pmu/resctrl.h"
#include "report.h"

/* In a much longer step, true traffic could not be told from a leap of the kernel's total. */
#define STEP_NS (15 * NS_PER_S)

struct resource_group {
	struct resctrl_reader reader;
	bool is_listed;
	char path[];
};

static struct resource_group *group_at(const struct monitor *monitor, int index)
{
	return monitor->units[RESCTRL][index].state;
}

static void list_group(const char *path, void *context)
{
	struct monitor *monitor = context;
	struct resource_group *group;
	struct unit *unit;

	for (int i = 0; i < monitor->unit_counts[RESCTRL]; i++) {
		if (!strcmp(group_at(monitor, i)->path, path)) {
			group_at(monitor, i)->is_listed = true;
			return;
		}
	}
	group = new_array(1, sizeof(*group) + strlen(path) + 1);
	memcpy(group->path, path, strlen(path));
	group->is_listed = true;
	resctrl_read(&group->reader, path);
	unit = add_unit(monitor, RESCTRL, NOWHERE, NOWHERE);
	unit->name = printable_copy(*path ? path : "/");
	unit->state = group;
}

static void start_period(struct monitor *monitor)
{
	resctrl_visit_groups(list_group, monitor);
	for (int i = monitor->unit_counts[RESCTRL] - 1; i >= 0; i--) {
		struct resource_group *group = group_at(monitor, i);

		resctrl_restart(&group->reader);
		if (group->is_listed)
			group->is_listed = false;
		else
			remove_unit(monitor, RESCTRL, i);
	}
}

static void read_groups(struct monitor *monitor, int64_t unless_read_since_ns)
{
	for (int i = 0; i < monitor->unit_counts[RESCTRL]; i++) {
		struct resource_group *group = group_at(monitor, i);

		if (group->reader.read_ns < unless_read_since_ns)
			resctrl_read(&group->reader, group->path);
		monitor->units[RESCTRL][i].missing = group->reader.exists ? PRESENT
						     : *group->path	  ? GONE
									  : NO_RESCTRL;
	}
}

static void follow(struct monitor *monitor)
{
	read_groups(monitor, monitor->counting.polled_ns - STEP_NS);
}

/* The period's last poll may just have read them. */
static void end_period(struct monitor *monitor)
{
	read_groups(monitor, monitor->counting.polled_ns);
}

static struct value rate_of(const struct resctrl_reader *reader, enum resctrl_traffic kind)
{
	double per_s = (double)NS_PER_S / (reader->read_ns - reader->started_ns ?: 1);
	struct value rate = reader->bytes[kind];

	if (rate.missing || reader->read_ns == reader->started_ns)
		return (struct value){ .missing = UNAVAILABLE };
	rate.number *= per_s;
	rate.error *= per_s;
	return rate;
}

static void fill(struct row *row, __attribute__((unused)) const struct monitor *monitor,
		 const struct unit *unit)
{
	const struct resource_group *group = unit->state;

	row->gauges[GAUGE_L3_BYTES] = group->reader.occupancy_bytes;
	row->gauges[GAUGE_TOTAL_BYTES_PER_S] = rate_of(&group->reader, TOTAL_TRAFFIC);
	row->gauges[GAUGE_LOCAL_BYTES_PER_S] = rate_of(&group->reader, LOCAL_TRAFFIC);
}

static void release(struct unit *unit)
{
	resctrl_free(&((struct resource_group *)unit->state)->reader);
}

const struct domain_type resctrl_domain = {
	.name = "resctrl",
	.heading = "Group",
	.feeds = BIT(RESCTRL),
	.follow = follow,
	.start_period = start_period,
	.end_period = end_period,
	.fill = fill,
	.release = release,
};
