// SPDX-License-Identifier: GPL-2.0-only
/*
 * A fixture, not hardware. Preloaded into zenpmu, it moves /sys, /proc and /dev/hsmp under
 * $FIXTURE and answers for the kernel from three files there. The last matching line counts.
 *
 * counts:   TYPE CPU CONFIG COUNT ENABLED_NS RUNNING_NS, gained by each read. CPU -1 is any,
 *           and a negative COUNT is the errno of the open.
 * room:     TYPE COUNTERS, on one line. A larger group of that PMU opens, and never runs.
 * dev/hsmp: SOCKET ERRNO FCLK MEMCLK
 *
 * If $CALLS names a file, it gets a line for each event that is opened, switched on or off.
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define REAL(name) ((typeof(&name))dlsym(RTLD_NEXT, #name))
#define MAX_FDS 65536
#define MAX_MEMBERS 16
#define HSMP_IOCTL 0xc02cf800

static struct group {
	uint64_t members, enabled_ns, running_ns, counts[MAX_MEMBERS], reads, room, pinned;
} groups[MAX_FDS];

static int fail(int error)
{
	errno = error;
	return -1;
}

static const char *moved(const char *path)
{
	static char buffer[PATH_MAX];

	if (strncmp(path, "/sys/", 5) && strncmp(path, "/proc/", 6) && strcmp(path, "/dev/hsmp"))
		return path;
	snprintf(buffer, sizeof(buffer), "%s%s", getenv("FIXTURE"), path);
	return buffer;
}

FILE *fopen(const char *path, const char *mode)
{
	return REAL(fopen)(moved(path), mode);
}

int scandir(const char *path, struct dirent ***entries, int (*filter)(const struct dirent *),
	    int (*compare)(const struct dirent **, const struct dirent **))
{
	return REAL(scandir)(moved(path), entries, filter, compare);
}

int open(const char *path, int flags, ...)
{
	if (!strcmp(path, "/dev/hsmp") && (flags & O_ACCMODE) != O_RDONLY)
		return fail(EACCES);
	return openat(AT_FDCWD, moved(path), flags, 0666);
}

static void log_call(const char *call, int fd, const struct perf_event_attr *attr, int pid, int cpu)
{
	FILE *file = getenv("CALLS") ? fopen(getenv("CALLS"), "a") : NULL;

	if (!file)
		return;
	fprintf(file, "%s %d", call, fd);
	if (attr)
		fprintf(file, " type %u config %#llx pinned %d pid %d cpu %d", attr->type,
			attr->config, attr->pinned, pid, cpu);
	fputc('\n', file);
	fclose(file);
}

static unsigned int room_on(unsigned int type)
{
	FILE *file = fopen("/proc/../room", "r");
	unsigned int limited, counters;
	int is_limited;

	if (!file)
		return MAX_MEMBERS;
	is_limited = fscanf(file, "%u %u", &limited, &counters) == 2 && limited == type;
	fclose(file);
	return is_limited ? counters : MAX_MEMBERS;
}

/* Each event takes a real descriptor, so that the real limit applies. */
static int open_event(const struct perf_event_attr *attr, int pid, int cpu, int leader)
{
	long long count = -ENOENT, enabled_ns = 0, running_ns = 0, row[6];
	FILE *file = fopen("/proc/../counts", "r");
	struct group *group;
	unsigned int room;
	int fd;

	if (!file)
		return -1;
	/* A row whose CONFIG is -1 is about every event. */
	while (fscanf(file, "%lli %lli %lli %lli %lli %lli", row, row + 1, row + 2, row + 3,
		      row + 4, row + 5) == 6) {
		if (row[0] != attr->type || (row[1] >= 0 && row[1] != cpu) ||
		    (row[2] != -1 && (uint64_t)row[2] != attr->config))
			continue;
		count = row[3];
		enabled_ns = row[4];
		running_ns = row[5];
	}
	fclose(file);
	if ((pid < 0 && cpu < 0) || count < 0)
		return fail(count < 0 ? -count : EINVAL);
	room = room_on(attr->type);
	fd = memfd_create("event", MFD_CLOEXEC);
	if (fd < 0)
		return -1;
	group = &groups[leader < 0 ? fd : leader];
	if (leader < 0)
		*group = (struct group){ 0, enabled_ns, running_ns, .room = room,
					 .pinned = attr->pinned };
	group->counts[group->members++] = count;
	log_call("open", leader < 0 ? fd : leader, attr, pid, cpu);
	return fd;
}

long syscall(long number, ...)
{
	va_list list;
	long args[4];

	va_start(list, number);
	for (int i = 0; i < 4; i++)
		args[i] = va_arg(list, long);
	va_end(list);
	if (number != SYS_perf_event_open)
		return fail(EINVAL);
	return open_event((void *)args[0], args[1], args[2], args[3]);
}

int close(int fd)
{
	if (fd >= 0 && fd < MAX_FDS)
		groups[fd].members = 0;
	return REAL(close)(fd);
}

ssize_t read(int fd, void *buffer, size_t size)
{
	struct group *group = &groups[fd];
	uint64_t *words = buffer;

	if (fd < 0 || !group->members)
		return REAL(read)(fd, buffer, size);
	if (group->members > group->room && group->pinned)
		return 0;
	if (group->members > group->room)
		group->running_ns = 0;
	group->reads++;
	*words++ = group->members;
	*words++ = group->enabled_ns * group->reads;
	*words++ = group->running_ns * group->reads;
	for (uint64_t i = 0; i < group->members; i++)
		*words++ = group->counts[i] * group->reads;
	return (char *)words - (char *)buffer;
}

/* By offset, so that a wrong structure in the program cannot agree with it. */
static int ask_hsmp(int fd, uint32_t *words)
{
	int socket, error, answer = ENODEV;
	FILE *file;

	if (words[0] != 0x0f)
		return fail(ENOMSG);
	if (words[1] != 2 << 16)
		return fail(EINVAL);
	file = fdopen(dup(fd), "r");
	for (uint32_t fclk, memclk;
	     fscanf(file, "%d %d %u %u", &socket, &error, &fclk, &memclk) == 4;) {
		if (socket != (uint16_t)words[10])
			continue;
		answer = error;
		words[2] = fclk;
		words[3] = memclk;
	}
	fclose(file);
	return answer ? fail(answer) : 0;
}

int ioctl(int fd, unsigned long request, ...)
{
	va_list list;
	void *argument;

	va_start(list, request);
	argument = va_arg(list, void *);
	va_end(list);
	if (request == HSMP_IOCTL)
		return ask_hsmp(fd, argument);
	if (request != PERF_EVENT_IOC_ENABLE && request != PERF_EVENT_IOC_DISABLE)
		return REAL(ioctl)(fd, request, argument);
	log_call(request == PERF_EVENT_IOC_ENABLE ? "on" : "off", fd, NULL, 0, 0);
	return 0;
}
