// SPDX-License-Identifier: GPL-2.0-only
/*
 * A cgroup, with all that is below it. It needs a group on every CPU that it may use, so only
 * those that the user names, and the busiest of the last period, are counted.
 */
#include <errno.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/sysfs.h"
#include "base/text.h"
#include "cgroup-tree.h"
#include "sites.h"

/* Of all cgroups together. Each takes a descriptor, and about 2 KiB in the kernel. */
#define MAX_EVENTS 262144
/* How long the cgroups are watched to choose those of the first period. */
#define FIRST_LOOK_US 100000

struct cgroup {
	char *path;
	int fd;
	/* A cgroup that is made again under the same name is another. */
	uint64_t inode;
	/* By CPU. */
	bool has_site[];
};

/* The CPU times at the last look, sorted by inode. */
struct usages {
	int count;
	struct {
		uint64_t inode, used;
	} of[];
};

static int by_inode(const void *left, const void *right)
{
	return COMPARE(((const struct cgroup_usage *)left)->inode,
		       ((const struct cgroup_usage *)right)->inode);
}

static int busiest_first(const void *left, const void *right)
{
	return COMPARE(((const struct cgroup_usage *)right)->used,
		       ((const struct cgroup_usage *)left)->used)
		       ?: by_inode(left, right);
}

static void release(struct unit *unit)
{
	struct cgroup *cgroup = unit->state;

	if (cgroup->fd >= 0)
		close(cgroup->fd);
	free(cgroup->path);
}

static void add_cgroup(struct monitor *monitor, const char *path, int fd, uint64_t inode)
{
	struct unit *unit = add_unit(monitor, CGROUP, NOWHERE, NOWHERE);
	struct cgroup *cgroup = new_array(1, sizeof(*cgroup) + monitor->topology.cpu_count);

	cgroup->path = need(strdup(path));
	cgroup->fd = fd;
	cgroup->inode = inode;
	unit->state = cgroup;
	unit->name = printable_copy(path);
	unit->missing = fd >= 0 ? PRESENT : errno == EMFILE ? NO_DESCRIPTORS : GONE;
}

static void want(struct monitor *monitor, const char *path)
{
	int fd = cgroup_open(path);
	struct stat status = {};

	if (fd >= 0)
		fstat(fd, &status);
	for (int i = 0; i < monitor->unit_counts[CGROUP]; i++) {
		struct cgroup *cgroup = monitor->units[CGROUP][i].state;

		if (strcmp(cgroup->path, path) || cgroup->inode != status.st_ino ||
		    monitor->units[CGROUP][i].missing == TOO_MANY)
			continue;
		monitor->units[CGROUP][i].is_wanted = true;
		if (fd >= 0)
			close(fd);
		return;
	}
	add_cgroup(monitor, path, fd, status.st_ino);
}

/* Turns each CPU time into that since the last look. It sorts the cgroups by inode. */
static void subtract_last_look(struct monitor *monitor, struct cgroup_usage *cgroups, int count)
{
	struct usages *last = monitor->states[CGROUP];
	struct usages *now = new_array(1, sizeof(*now) + count * sizeof(*now->of));

	sort_array(cgroups, count, by_inode);
	for (; now->count < count; now->count++) {
		struct cgroup_usage *usage = &cgroups[now->count];
		size_t known =
			last ? count_up_to(last->of, last->count, sizeof(*last->of), usage->inode)
			     : 0;

		now->of[now->count].inode = usage->inode;
		now->of[now->count].used = usage->used;
		if (known && last->of[known - 1].inode == usage->inode)
			usage->used -= MIN(usage->used, last->of[known - 1].used);
	}
	free(last);
	monitor->states[CGROUP] = now;
}

/* A parent's time includes its children's, so it competes only if most of that is its own. */
static void drop_mere_parents(struct cgroup_usage *cgroups, int count)
{
	uint64_t *below = new_array(count, sizeof(*below));

	for (int i = 0; i < count; i++) {
		struct cgroup_usage key = { .inode = cgroups[i].parent_inode };
		struct cgroup_usage *parent = bsearch(&key, cgroups, count, sizeof(key), by_inode);

		if (parent)
			below[parent - cgroups] += cgroups[i].used;
	}
	for (int i = 0; i < count; i++) {
		if (2 * below[i] > cgroups[i].used)
			cgroups[i].used = 0;
	}
	free(below);
}

static void want_busiest(struct monitor *monitor, int wanted)
{
	int count;
	struct cgroup_usage *cgroups = cgroup_usages(&count);

	subtract_last_look(monitor, cgroups, count);
	drop_mere_parents(cgroups, count);
	sort_array(cgroups, count, busiest_first);
	for (int i = 0; i < count; i++) {
		if (i < wanted && cgroups[i].used)
			want(monitor, cgroups[i].path);
		free(cgroups[i].path);
	}
	free(cgroups);
}

static void choose_busiest(struct monitor *monitor)
{
	if (!cgroup_tree()->events || !cgroup_tree()->usage) {
		add_cgroup(monitor, "*", -1, 0);
		monitor->units[CGROUP][monitor->unit_counts[CGROUP] - 1].missing = NO_CGROUPS;
		return;
	}
	if (!monitor->states[CGROUP]) {
		want_busiest(monitor, 0);
		usleep(FIRST_LOOK_US);
	}
	want_busiest(monitor, monitor->wishes.top_cgroups);
}

static void add_sites(const struct monitor *monitor, struct unit *unit)
{
	struct cgroup *cgroup = unit->state;
	char *cpus = cgroup_cpus(cgroup->path, cgroup->fd);

	for (int cpu = 0; cpu < monitor->topology.cpu_count; cpu++) {
		if (!cgroup->has_site[cpu] && monitor->topology.cpus[cpu].online &&
		    (!cpus || list_has(cpus, cpu)))
			cgroup->has_site[cpu] =
				add_site(monitor, unit, PMU_CORE,
					 (struct target){ ONE_CGROUP, cgroup->fd, cpu });
	}
	free(cpus);
}

/* A cpuset may grow at any time. */
static void follow(struct monitor *monitor)
{
	int events = 0;

	for (int i = 0; i < monitor->unit_counts[CGROUP]; i++) {
		struct unit *unit = &monitor->units[CGROUP][i];

		if (unit->missing)
			continue;
		if (unit->site_count < monitor->topology.cpu_count)
			add_sites(monitor, unit);
		if (events + events_of(monitor, CGROUP, unit) > MAX_EVENTS) {
			remove_sites(monitor, unit);
			unit->missing = TOO_MANY;
		}
		events += events_of(monitor, CGROUP, unit);
	}
}

static void want_all(struct monitor *monitor)
{
	for (int i = 0; i < monitor->wishes.cgroup_count; i++)
		want(monitor, monitor->wishes.cgroups[i]);
	if (monitor->wishes.top_cgroups)
		choose_busiest(monitor);
}

static void choose(struct monitor *monitor)
{
	renew_units(monitor, CGROUP, want_all);
	follow(monitor);
}

const struct domain_type cgroup_domain = {
	"cgroup", "Cgroup", BIT(CGROUP), .follow = follow, .choose = choose, .release = release,
};
