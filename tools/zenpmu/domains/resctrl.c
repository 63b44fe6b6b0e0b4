// SPDX-License-Identifier: GPL-2.0-only
/* A group of the kernel's resource control, over all L3 caches. It takes no counter of ours. */
#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "base/sysfs.h"
#include "base/text.h"
#include "base/util.h"
#include "report.h"

#define TOP "/sys/fs/resctrl"

enum { OCCUPANCY, TOTAL, LOCAL, FILES };

static const char *const files[FILES] = { "llc_occupancy", "mbm_total_bytes", "mbm_local_bytes" };

struct snapshot {
	int64_t ns;
	int caches;
	uint64_t bytes[FILES];
	bool failed[FILES];
};

struct resource_group {
	struct snapshot last;
	char path[];
};

/* Calls @visit with each directory's path, in order, and returns how many there are. */
static int for_subdirectories(const char *path, const char *below,
			      void (*visit)(const char *path, void *context), void *context)
{
	char *directory = formatted(TOP "%s%s/", path, below);
	struct dirent **entries = NULL;
	int count = scandir(directory, &entries, is_subdirectory, versionsort);

	for (int i = 0; i < count; i++) {
		char *child = formatted("%s%s/%s", path, below, entries[i]->d_name);

		if (visit)
			visit(child, context);
		free(child);
		free(entries[i]);
	}
	free(entries);
	free(directory);
	return count;
}

/* A file may also say "Unavailable" or "Error". */
static void add_cache(const char *path, void *context)
{
	struct snapshot *snapshot = context;

	for (int file = 0; file < FILES; file++) {
		char *line = sysfs_read(TOP "%s/%s", path, files[file]);

		if (line && isdigit((unsigned char)*line))
			snapshot->bytes[file] += strtoull(line, NULL, 10);
		else
			snapshot->failed[file] = true;
		free(line);
	}
}

static struct snapshot look_at(const char *path)
{
	struct snapshot snapshot = { .ns = now_ns() };

	snapshot.caches = for_subdirectories(path, "/mon_data", add_cache, &snapshot);
	return snapshot;
}

static void want_group(const char *path, void *context)
{
	struct monitor *monitor = context;
	struct resource_group *group;
	struct unit *unit;

	for (int i = 0; i < monitor->unit_counts[RESCTRL]; i++) {
		group = monitor->units[RESCTRL][i].state;
		if (!strcmp(group->path, path)) {
			monitor->units[RESCTRL][i].is_wanted = true;
			return;
		}
	}
	group = new_array(1, sizeof(*group) + strlen(path) + 1);
	memcpy(group->path, path, strlen(path));
	group->last = look_at(path);
	unit = add_unit(monitor, RESCTRL, NOWHERE, NOWHERE);
	unit->name = printable_copy(*path ? path : "/");
	unit->state = group;
}

/* Directories such as info are no groups, and have no readings. */
static void want_control_group(const char *path, void *context)
{
	if (*path && for_subdirectories(path, "/mon_data", NULL, NULL) < 1)
		return;
	want_group(path, context);
	for_subdirectories(path, "/mon_groups", want_group, context);
}

static void want_all_groups(struct monitor *monitor)
{
	want_control_group("", monitor);
	for_subdirectories("", "", want_control_group, monitor);
}

static void choose(struct monitor *monitor)
{
	renew_units(monitor, RESCTRL, want_all_groups);
}

/* Across a failed reading, some kernels give a huge difference. */
static struct value rate_of(const struct snapshot *last, const struct snapshot *now, int file)
{
	if (last->failed[file] || now->failed[file] || last->caches != now->caches ||
	    now->bytes[file] < last->bytes[file])
		return (struct value){ .missing = UNAVAILABLE };
	return (struct value){ .number = (double)(now->bytes[file] - last->bytes[file]) * NS_PER_S /
					 (now->ns - last->ns) };
}

static void finish(struct report *report, struct monitor *monitor)
{
	for (int i = 0; i < report->counts[RESCTRL]; i++) {
		struct unit *unit = &monitor->units[RESCTRL][i];
		struct value *gauges = report->rows[RESCTRL][i].gauges;
		struct resource_group *group = unit->state;
		struct snapshot now = look_at(group->path);

		unit->missing = now.caches > 0 ? PRESENT : *group->path ? GONE : NO_RESCTRL;
		if (now.failed[OCCUPANCY])
			gauges[GAUGE_L3_BYTES].missing = UNAVAILABLE;
		else
			gauges[GAUGE_L3_BYTES].number = now.bytes[OCCUPANCY];
		gauges[GAUGE_TOTAL_BYTES_PER_S] = rate_of(&group->last, &now, TOTAL);
		gauges[GAUGE_LOCAL_BYTES_PER_S] = rate_of(&group->last, &now, LOCAL);
		group->last = now;
	}
}

const struct domain_type resctrl_domain = {
	"resctrl", "Group", BIT(RESCTRL), .choose = choose, .finish = finish,
};
