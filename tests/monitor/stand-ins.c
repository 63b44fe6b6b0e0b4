// SPDX-License-Identifier: GPL-2.0-only
/*
 * A fixture, not hardware. Preloaded into zenpmu, it moves the machine's files under
 * $FIXTURE and answers for the kernel from five files there. The last matching line counts.
 *
 * counts:   TYPE CPU CONFIG COUNT ENABLED_NS RUNNING_NS, gained by each read. CPU -1 is any,
 *           and a negative COUNT is the errno of the open. Times other than a second hold for the
 *           event's whole group.
 * room:     TYPE COUNTERS, on one line. A larger group of that PMU opens, and never runs.
 * tasks:    CPU TID CGROUP, which a probe finds running there. CPU -1 is any.
 * moves:    WHEN FROM TO, a rename when a ring is mapped ("map") or a probe is started ("probe").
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
#include <poll.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define REAL(name) ((typeof(&name))dlsym(RTLD_NEXT, #name))
#define MAX_FDS 65536
#define MAX_MEMBERS 16
#define PAGE 4096
#define NS_PER_S 1000000000
#define HSMP_IOCTL 0xc02cf800

static struct group {
	uint64_t members, enabled_ns, running_ns, counts[MAX_MEMBERS], reads, room, pinned;
	int cpu;
	struct perf_event_mmap_page *ring;
} groups[MAX_FDS];

static int leader_of[MAX_FDS];

static int fail(int error)
{
	errno = error;
	return -1;
}

static const char *moved(const char *path)
{
	static const char *const starts[] = {
		"/sys/",	 "/proc/",    "/dev/hsmp", "/var/log/", "/var/lib/docker/",
		"/run/libvirt/", "/etc/pve/", NULL
	};
	static char buffer[PATH_MAX];

	for (const char *const *start = starts; *start; start++) {
		if (strncmp(path, *start, strlen(*start)))
			continue;
		snprintf(buffer, sizeof(buffer), "%s%s", getenv("FIXTURE"), path);
		return buffer;
	}
	return path;
}

ssize_t readlink(const char *path, char *target, size_t size)
{
	return REAL(readlink)(moved(path), target, size);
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
	long long count = -ENOENT, enabled_ns = NS_PER_S, running_ns = NS_PER_S, row[6];
	FILE *file = fopen("/proc/../counts", "r");
	struct group *group;
	unsigned int room;
	int fd;

	if (!file)
		return -1;
	if (attr->type == PERF_TYPE_SOFTWARE)
		count = 0;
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
		*group = (struct group){ .pinned = attr->pinned,
					 .cpu = cpu,
					 .room = room,
					 .enabled_ns = NS_PER_S,
					 .running_ns = NS_PER_S };
	if (enabled_ns != NS_PER_S || running_ns != NS_PER_S) {
		group->enabled_ns = enabled_ns;
		group->running_ns = running_ns;
	}
	leader_of[fd] = group - groups;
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
		return REAL(syscall)(number, args[0], args[1], args[2], args[3]);
	return open_event((void *)args[0], args[1], args[2], args[3]);
}

int close(int fd)
{
	if (fd >= 0 && fd < MAX_FDS)
		groups[fd].members = 0;
	return REAL(close)(fd);
}

static uint64_t *put_reading(uint64_t *words, const struct group *group)
{
	*words++ = group->members;
	*words++ = group->enabled_ns * group->reads;
	*words++ = group->running_ns * group->reads;
	for (uint64_t i = 0; i < group->members; i++) {
		*words++ = group->counts[i] * group->reads;
		*words++ = i ? 0 : group - groups;
	}
	return words;
}

ssize_t read(int fd, void *buffer, size_t size)
{
	struct group *group = &groups[fd];

	if (fd < 0 || !group->members)
		return REAL(read)(fd, buffer, size);
	if (group->members > group->room && group->pinned)
		return 0;
	if (group->members > group->room)
		group->running_ns = 0;
	group->reads++;
	return (char *)put_reading(buffer, group) - (char *)buffer;
}

static void make_moves(const char *now)
{
	FILE *file = fopen("/proc/../moves", "r");

	if (!file)
		return;
	for (char when[8], from[1024], to[1024];
	     fscanf(file, "%7s %1023s %1023s", when, from, to) == 3;) {
		if (!strcmp(when, now))
			rename(from, to);
	}
	fclose(file);
}

void *mmap(void *address, size_t size, int protection, int flags, int fd, off_t offset)
{
	bool is_ring = fd >= 0 && fd < MAX_FDS && groups[fd].members && size > PAGE;

	if (is_ring && ftruncate(fd, size))
		return MAP_FAILED;
	address = REAL(mmap)(address, size, protection, flags, fd, offset);
	if (is_ring && address != MAP_FAILED) {
		make_moves("map");
		groups[fd].ring = address;
		groups[fd].ring->data_offset = PAGE;
		groups[fd].ring->data_size = size - PAGE;
	}
	return address;
}

/* Returns the cgroup's id. */
static uint64_t find_task(int cpu, uint64_t *tid)
{
	char path[PATH_MAX] = "/sys/fs/cgroup", name[1024];
	FILE *file = fopen("/proc/../tasks", "r");
	struct stat status = {};

	*tid = 1;
	for (int where, task; file && fscanf(file, "%d %d %1023s", &where, &task, name) == 3;) {
		if (where >= 0 && where != cpu)
			continue;
		*tid = task;
		snprintf(path, sizeof(path), "/sys/fs/cgroup/%s", name);
	}
	if (file)
		fclose(file);
	stat(moved(path), &status);
	return status.st_ino;
}

/* An event's id is its descriptor. */
static void write_probe_record(int fd)
{
	const struct group *group = &groups[leader_of[fd]];
	struct perf_event_mmap_page *ring = group->ring;
	uint64_t words[7 + 2 * MAX_MEMBERS] = { 0, fd }, *end = put_reading(words + 3, group), tid;

	make_moves("probe");
	*end++ = find_task(group->cpu, &tid);
	words[0] = PERF_RECORD_SAMPLE | (uint64_t)(end - words) * 8 << 48;
	words[2] = tid << 32 | tid;
	for (const uint64_t *word = words; word < end; word++, ring->data_head += 8)
		memcpy((char *)ring + PAGE + ring->data_head % ring->data_size, word, 8);
}

/* A real event can be read only once its ring is half full, and a file always can. */
int ppoll(struct pollfd *waits, nfds_t count, const struct timespec *timeout, const sigset_t *mask)
{
	return REAL(ppoll)(waits + count - 1, 1, timeout, mask);
}

/* By offset, so that a wrong structure in the program cannot agree with it. */
static int ask_hsmp(int fd, uint32_t *words)
{
	int socket, error, answer = ENODEV;
	FILE *file;

	if (words[0] != 0x0f && words[0] != 0x14)
		return fail(ENOMSG);
	if (words[1] != (words[0] == 0x0f ? 2 : 1) << 16)
		return fail(EINVAL);
	file = fdopen(dup(fd), "r");
	for (uint32_t fclk, memclk;
	     fscanf(file, "%d %d %u %u", &socket, &error, &fclk, &memclk) == 4;) {
		if (socket != (uint16_t)words[10])
			continue;
		answer = error;
		/* A public listing of a Genoa has this bandwidth: 207 of 528 GB/s, 39%. */
		words[2] = words[0] == 0x0f ? fclk : 0x2100cf27;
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
	if (request == PERF_EVENT_IOC_ENABLE || request == PERF_EVENT_IOC_DISABLE)
		log_call(request == PERF_EVENT_IOC_ENABLE ? "on" : "off", fd, NULL, 0, 0);
	else if (request == PERF_EVENT_IOC_ID)
		*(uint64_t *)argument = fd;
	else if (request == PERF_EVENT_IOC_PERIOD && *(uint64_t *)argument < NS_PER_S)
		write_probe_record(fd);
	else if (request != PERF_EVENT_IOC_PERIOD && request != PERF_EVENT_IOC_SET_OUTPUT)
		return REAL(ioctl)(fd, request, argument);
	return 0;
}
