// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/openat2.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/array.h"
#include "base/text.h"
#include "files.h"

#define DELETED " (deleted)"
#define LONGEST_LINE 4096 /* the rest of a longer one is left out */
#define PROC_PATH_SIZE 96

/* Takes @handle, which names a file without having opened it. */
static int open_if_regular(int handle)
{
	char path[PROC_PATH_SIZE];
	int fd = -1, error = ENOEXEC;
	struct stat status;

	if (handle < 0)
		return -1;
	snprintf(path, sizeof(path), "/proc/self/fd/%d", handle);
	if (!fstat(handle, &status) && S_ISREG(status.st_mode)) {
		fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
		error = errno;
	}
	close(handle);
	errno = error;
	return fd;
}

int open_regular(const char *path)
{
	return open_if_regular(open(path, O_PATH | O_CLOEXEC));
}

int open_in_process(uint32_t pid, const char *path)
{
	struct open_how how = { .flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_IN_ROOT };
	char name[PROC_PATH_SIZE];
	int root, handle;

	snprintf(name, sizeof(name), "/proc/%" PRIu32 "/root", pid);
	root = open(name, O_PATH | O_CLOEXEC);
	if (root < 0)
		return -1;
	handle = syscall(SYS_openat2, root, path, &how, sizeof(how));
	close(root);
	return open_if_regular(handle);
}

const char *path_before_deletion(const char *path)
{
	int kept = (int)strlen(path) - (int)strlen(DELETED);

	return kept > 0 && !strcmp(path + kept, DELETED) ? interned("%.*s", kept, path)
							 : intern(path);
}

/* A process in a chroot has a shorter name for it than we have. */
static bool is_name_of(const char *ours, const char *path)
{
	const char *whole = path_before_deletion(ours), *end = path_before_deletion(path);

	return strlen(whole) >= strlen(end) && !strcmp(whole + strlen(whole) - strlen(end), end);
}

static int open_program(uint32_t pid, const char *path)
{
	char link[PROC_PATH_SIZE], target[LONGEST_LINE] = "";

	snprintf(link, sizeof(link), "/proc/%" PRIu32 "/exe", pid);
	if (readlink(link, target, sizeof(target) - 1) < 0 || !is_name_of(target, path))
		return -1;
	return open_regular(link);
}

/* Only root may follow map_files, but its owner may open a process's program. */
int open_mapped(uint32_t pid, const char *path)
{
	char name[PROC_PATH_SIZE];
	int fd = open_program(pid, path);
	FILE *maps;

	snprintf(name, sizeof(name), "/proc/%" PRIu32 "/maps", pid);
	maps = fd < 0 ? fopen(name, "re") : NULL;
	if (!maps)
		return fd;
	for (char *line; fd < 0 && (line = next_proc_line(maps)); free(line)) {
		uint64_t start, end;

		if (sscanf(line, "%" SCNx64 "-%" SCNx64, &start, &end) != 2 || !strchr(line, '/') ||
		    !is_name_of(strchr(line, '/'), path))
			continue;
		snprintf(name, sizeof(name), "/proc/%" PRIu32 "/map_files/%" PRIx64 "-%" PRIx64,
			 pid, start, end);
		fd = open_regular(name);
	}
	fclose(maps);
	return fd;
}

static char *read_line(FILE *file, bool ends_at_return)
{
	char line[LONGEST_LINE];
	size_t length = 0;

	for (int next; (next = getc_unlocked(file)) != EOF;) {
		bool is_end = next == '\n' || (next == '\r' && ends_at_return);

		if (is_end && length)
			break;
		if (!is_end && length < sizeof(line) - 1)
			line[length++] = next;
	}
	return length ? check_allocation(strndup(line, length)) : NULL;
}

char *next_line(FILE *file)
{
	return read_line(file, true);
}

char *next_proc_line(FILE *file)
{
	return read_line(file, false);
}
