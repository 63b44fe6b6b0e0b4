// SPDX-License-Identifier: GPL-2.0-only
/* Finds cgroups of either version, and reads their files. */
#include <dirent.h>
#include <fcntl.h>
#include <mntent.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/sysfs.h"
#include "base/text.h"
#include "cgroup-tree.h"

#define LINKS_OF_A_LEAF 2

static void read_mounts(struct cgroup_tree *tree, FILE *mounts)
{
	const char *unified = NULL;

	for (struct mntent *mount; (mount = getmntent(mounts));) {
		if (!strcmp(mount->mnt_type, "cgroup2"))
			unified = unified ?: intern(mount->mnt_dir);
		if (strcmp(mount->mnt_type, "cgroup"))
			continue;
		if (hasmntopt(mount, "perf_event"))
			tree->events = tree->events ?: intern(mount->mnt_dir);
		if (hasmntopt(mount, "cpuacct"))
			tree->usage = tree->usage ?: intern(mount->mnt_dir);
		if (hasmntopt(mount, "cpuset"))
			tree->cpusets = tree->cpusets ?: intern(mount->mnt_dir);
	}
	tree->is_v1 = tree->events;
	if (!tree->is_v1)
		tree->events = tree->usage = tree->cpusets = unified;
}

const struct cgroup_tree *cgroup_tree(void)
{
	static struct cgroup_tree tree;
	FILE *mounts = tree.events ? NULL : fopen("/proc/self/mounts", "re");

	if (mounts) {
		read_mounts(&tree, mounts);
		fclose(mounts);
	}
	return &tree;
}

int cgroup_open(const char *path)
{
	char *directory = formatted("%s%s", cgroup_tree()->events, path);
	int fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	free(directory);
	return fd;
}

char *cgroup_named(const char *name)
{
	const char *top = cgroup_tree()->events;
	char *path;
	int fd;

	if (!top)
		errx(EXIT_FAILURE,
		     "neither cgroup v2 nor the perf_event hierarchy of v1 is mounted");
	if (!strncmp(name, top, strlen(top)) && strchr("/", name[strlen(top)]))
		name += strlen(top);
	path = formatted("/%s", name + strspn(name, "/"));
	for (char *last = strchr(path, '\0') - 1; last > path && *last == '/'; last--)
		*last = '\0';
	fd = cgroup_open(path);
	if (fd < 0)
		err(EXIT_FAILURE, "cannot open the cgroup %s%s", top, printable(path));
	close(fd);
	return path;
}

/* A parent's list lacks the CPUs of a partition below it. */
char *cgroup_cpus(const char *path, int fd)
{
	const struct cgroup_tree *tree = cgroup_tree();
	struct stat status;

	if (!tree->cpusets || fstat(fd, &status) || status.st_nlink != LINKS_OF_A_LEAF)
		return NULL;
	return sysfs_read("%s%s/%s", tree->cpusets, path,
			  tree->is_v1 ? "cpuset.effective_cpus" : "cpuset.cpus.effective");
}

/* In both files it is the first number. The units differ, but only the order matters. */
static uint64_t cpu_time_of(const char *path)
{
	const struct cgroup_tree *tree = cgroup_tree();
	char *line = sysfs_read("%s%s/%s", tree->usage, path,
				tree->is_v1 ? "cpuacct.usage" : "cpu.stat");
	uint64_t used = line ? strtoull(line + strcspn(line, "0123456789"), NULL, 10) : 0;

	free(line);
	return used;
}

static void add_children(struct cgroup_usage **usages, int *count, const char *path, uint64_t inode)
{
	char *directory = formatted("%s%s/", cgroup_tree()->events, path);
	struct dirent **children = NULL;
	int child_count = scandir(directory, &children, is_subdirectory, NULL);

	for (int i = 0; i < child_count; i++) {
		char *child = formatted("%s/%s", path, children[i]->d_name);

		*append(*usages, *count) = (struct cgroup_usage){ children[i]->d_ino, inode,
								  cpu_time_of(child), child };
		add_children(usages, count, child, children[i]->d_ino);
		free(children[i]);
	}
	free(children);
	free(directory);
}

struct cgroup_usage *cgroup_usages(int *count)
{
	struct cgroup_usage *usages = NULL;

	*count = 0;
	add_children(&usages, count, "", 0);
	return usages;
}
