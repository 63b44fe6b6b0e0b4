// SPDX-License-Identifier: GPL-2.0-only
/* Finds cgroups of either version. */
#include <errno.h>
#include <fcntl.h>
#include <mntent.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/sysfs.h"
#include "base/text.h"
#include "cgroup-tree.h"

#define MOST_TASKS_ASKED 1024

/* Only a lack of the name counts, and not one of descriptors or rights. */
static bool is_there(const char *top, const char *path)
{
	char *whole = formatted("%s%s", top, path);
	int fd = open(whole, O_PATH | O_CLOEXEC), error = errno;

	free(whole);
	if (fd >= 0)
		close(fd);
	return fd >= 0 || (error != ENOENT && error != ENOTDIR);
}

static void read_mounts(struct cgroup_tree *tree, FILE *mounts)
{
	for (struct mntent *mount; !tree->is_v1 && (mount = getmntent(mounts));) {
		tree->is_v1 = !strcmp(mount->mnt_type, "cgroup") && hasmntopt(mount, "perf_event");
		if (tree->is_v1 || (!tree->top && !strcmp(mount->mnt_type, "cgroup2")))
			tree->top = intern(mount->mnt_dir);
	}
	/* Only the true root has the first of these files, and only it lacks the second. */
	if (tree->top)
		tree->is_partial = tree->is_v1 ? !is_there(tree->top, "/release_agent")
					       : is_there(tree->top, "/cgroup.type");
}

const struct cgroup_tree *cgroup_tree(void)
{
	static struct cgroup_tree tree;
	FILE *mounts = tree.top ? NULL : fopen("/proc/self/mounts", "re");

	if (mounts) {
		read_mounts(&tree, mounts);
		fclose(mounts);
	}
	return &tree;
}

void require_whole_cgroup_tree(void)
{
	if (cgroup_tree()->is_partial)
		errx(EXIT_FAILURE, "-G needs the machine's own cgroups, and this is a container");
}

bool cgroup_exists(const char *path)
{
	return cgroup_tree()->top && is_there(cgroup_tree()->top, path);
}

bool cgroup_is_within(const char *path, const char *ancestor)
{
	size_t length = strcmp(ancestor, "/") ? strlen(ancestor) : 0;

	return !strncmp(path, ancestor, length) && strchr("/", path[length]);
}

/* Paths are compared as text, so "a//b/./" must become "/a/b". */
static char *plain_path(const char *name)
{
	char *rest = strdupa(name), *path = new_array(strlen(name) + 2, 1), *end = path;

	while (rest) {
		const char *part = strsep(&rest, "/");

		if (!strcmp(part, ".."))
			end = memrchr(path, '/', end - path) ?: path;
		else if (*part && strcmp(part, "."))
			end = stpcpy(stpcpy(end, "/"), part);
	}
	stpcpy(end, end == path ? "/" : "");
	return path;
}

static int open_cgroup(const char *path)
{
	char *directory = formatted("%s%s", cgroup_tree()->top, path);
	int fd = open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC);

	free(directory);
	return fd;
}

uint64_t cgroup_id(const char *path)
{
	int fd = cgroup_tree()->top ? open_cgroup(path) : -1;
	struct stat status = {};

	if (fd >= 0) {
		fstat(fd, &status);
		close(fd);
	}
	return status.st_ino;
}

const char *cgroup_at(const char *typed)
{
	const char *top = cgroup_tree()->top, *path;

	if (!top)
		errx(EXIT_FAILURE,
		     "neither cgroup v2 nor the perf_event hierarchy of v1 is mounted");
	path = intern_and_free(
		plain_path(cgroup_is_within(typed, top) ? typed + strlen(top) : typed));
	return cgroup_id(path) ? path : NULL;
}

/* A cgroup's id is the number of its inode. */
static void walk_from(const char *path, void (*visit)(void *, uint64_t, const char *),
		      void *context)
{
	char *directory = formatted("%s%s/", cgroup_tree()->top, path);
	struct dirent **entries = NULL;
	int count = scandir(directory, &entries, NULL, NULL);

	for (int i = 0; i < count; i++) {
		if (!*path && !strcmp(entries[i]->d_name, ".")) {
			visit(context, entries[i]->d_ino, "/");
		} else if (is_subdirectory(entries[i])) {
			char *child = formatted("%s/%s", path, entries[i]->d_name);

			visit(context, entries[i]->d_ino, child);
			walk_from(child, visit, context);
			free(child);
		}
		free(entries[i]);
	}
	free(entries);
	free(directory);
}

void cgroup_walk(void (*visit)(void *context, uint64_t id, const char *path), void *context)
{
	if (cgroup_tree()->top)
		walk_from("", visit, context);
}

struct question {
	char *(*ask)(int task, const void *context);
	const void *context;
	char *answer;
	int asked;
};

/* A threaded cgroup lists no processes. */
static void ask_in(void *context, __attribute__((unused)) uint64_t id, const char *path)
{
	struct question *question = context;
	char *name = formatted("%s%s/%s", cgroup_tree()->top, path,
			       cgroup_tree()->is_v1 ? "tasks" : "cgroup.threads");
	FILE *file = fopen(name, "re");

	for (int task; file && !question->answer && question->asked < MOST_TASKS_ASKED &&
		       fscanf(file, "%d", &task) == 1;
	     question->asked++)
		question->answer = question->ask(task, question->context);
	if (file)
		fclose(file);
	free(name);
}

char *cgroup_ask_tasks(const char *path, char *(*ask)(int task, const void *context),
		       const void *context)
{
	struct question question = { .ask = ask, .context = context };

	if (!cgroup_tree()->top)
		return NULL;
	ask_in(&question, 0, path);
	if (!question.answer)
		walk_from(path, ask_in, &question);
	return question.answer;
}

static void add_usage(void *sum_us, __attribute__((unused)) uint64_t id, const char *path)
{
	char *line;

	if (!path[1] || strchr(path + 1, '/'))
		return;
	line = sysfs_read("%s%s/cpu.stat", cgroup_tree()->top, path);
	*(uint64_t *)sum_us += line ? strtoull(line + strcspn(line, "0123456789"), NULL, 10) : 0;
	free(line);
}

uint64_t cgroup_children_usage_us(void)
{
	uint64_t sum_us = 0;

	if (!cgroup_tree()->is_v1)
		cgroup_walk(add_usage, &sum_us);
	return sum_us;
}
