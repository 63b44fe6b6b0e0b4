// SPDX-License-Identifier: GPL-2.0-only
/*
 * kernel-faults CASE [cpu=N] [pmu=NAME] [config=N] [pinned=N] [cgroup=DIR] [close=1]
 *
 * Each case steers perf into one fault of Linux 6.6, and prints what it got and what is right.
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "settings.h"

#define INSTRUCTIONS 100000000
#define IRPERF 6
#define PACKAGE_ENERGY 2
#define SECOND_SOCKETS_WATTS 210

static const struct perf_event_attr user_instructions = {
	.type = PERF_TYPE_HARDWARE,
	.config = PERF_COUNT_HW_INSTRUCTIONS,
	.exclude_kernel = 1,
};

static int open_event(struct perf_event_attr attr, int target, int cpu, int leader, int flags)
{
	int fd;

	attr.size = sizeof(attr);
	fd = syscall(SYS_perf_event_open, &attr, target, cpu, leader, flags);
	if (fd < 0)
		err(1, "perf_event_open");
	return fd;
}

static int open_on_cpu(struct perf_event_attr attr, int cpu, int leader)
{
	return open_event(attr, -1, cpu, leader, 0);
}

/* An event that has stopped for good may give no bytes. */
static uint64_t word_of(int fd, int index)
{
	uint64_t words[8] = {};

	if (read(fd, words, sizeof(words)) < 0)
		err(1, "read");
	return words[index];
}

static void put(const char *directory, const char *name, const char *value)
{
	int fd = openat(open(directory, O_PATH), name, O_WRONLY);

	if (write(fd, value, strlen(value)) < 0)
		err(1, "%s/%s", directory, name);
	close(fd);
}

static void set_online(int cpu, bool online)
{
	char name[32];

	snprintf(name, sizeof(name), "cpu%d/online", cpu);
	put("/sys/devices/system/cpu", name, online ? "1" : "0");
}

static void stay_on(int cpu)
{
	cpu_set_t cpus = {};

	CPU_SET(cpu, &cpus);
	if (sched_setaffinity(0, sizeof(cpus), &cpus))
		err(1, "CPU %d", cpu);
}

static void retire(uint64_t instructions)
{
	asm volatile("1: sub $2, %0; jg 1b" : "+r"(instructions));
}

static void report(uint64_t got, uint64_t right)
{
	printf("got %" PRIu64 "\nright %" PRIu64 "\n", got, right);
}

/* Two groups that do not fit together. The one that is further from the truth is reported. */
static void cgroup_time(void)
{
	struct perf_event_attr attr = user_instructions;
	int cgroup = open(text("cgroup"), O_RDONLY), leaders[2];
	int64_t worst = INSTRUCTIONS;
	double before[2][3];

	attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	stay_on(0);
	put(text("cgroup"), "cgroup.procs", "0");
	for (int group = 0; group < 2; group++) {
		leaders[group] = open_event(attr, cgroup, 0, -1, PERF_FLAG_PID_CGROUP);
		for (int sibling = 0; sibling < 3; sibling++)
			open_event(attr, cgroup, 0, leaders[group], PERF_FLAG_PID_CGROUP);
	}
	/* Linux 6.12 gives the first group time from before it was opened, which is another fault. */
	for (int i = 0; i < 6; i++)
		before[i / 3][i % 3] = word_of(leaders[i / 3], i % 3);
	retire(INSTRUCTIONS);
	for (int group = 0; group < 2; group++) {
		int fd = leaders[group];
		int64_t scaled = (word_of(fd, 0) - before[group][0]) *
				 (word_of(fd, 1) - before[group][1]) /
				 (word_of(fd, 2) - before[group][2] ?: 1);

		if (labs(scaled - INSTRUCTIONS) > labs(worst - INSTRUCTIONS))
			worst = scaled;
	}
	report(worst, INSTRUCTIONS);
}

/* Once perf no longer follows task switches, the CPU is left with the busy child's cgroup. */
static void cgroup_close(void)
{
	char busy[128], idle[128];
	pid_t child;
	int fd;

	snprintf(busy, sizeof(busy), "%s/busy", text("cgroup"));
	snprintf(idle, sizeof(idle), "%s/idle", text("cgroup"));
	if (mkdir(busy, 0755) || mkdir(idle, 0755))
		err(1, "mkdir");
	stay_on(0);
	child = fork();
	if (!child) {
		put(busy, "cgroup.procs", "0");
		stay_on(1);
		retire(INT64_MAX);
	}
	usleep(100000);
	close(open_event(user_instructions, open(idle, O_RDONLY), 1, -1, PERF_FLAG_PID_CGROUP));
	usleep(1500000);
	kill(child, SIGKILL);
	wait(NULL);
	if (rmdir(busy))
		err(1, "rmdir");
	sleep(5);

	stay_on(1);
	fd = open_on_cpu(user_instructions, 1, -1);
	retire(INSTRUCTIONS);
	report(word_of(fd, 0), INSTRUCTIONS);
}

/* Pinned events, and then flexible groups of two. How many count on without their CPU? */
static void migrate_groups(void)
{
	struct perf_event_attr attr = { type_of(text("pmu")), .config = number("config", 0) };
	int cpu = number("cpu", 0), pinned = number("pinned", 0), fds[8], counting = 0;
	uint64_t before[8];

	for (int i = 0; i < 8; i++) {
		attr.pinned = i < pinned;
		fds[i] = open_on_cpu(attr, cpu, i > pinned && i % 2 ? fds[i - 1] : -1);
	}
	set_online(cpu, false);
	for (int i = 0; i < 8; i++)
		before[i] = word_of(fds[i], 0);
	usleep(200000);
	for (int i = 0; i < 8; i++)
		counting += word_of(fds[i], 0) > before[i];
	set_online(cpu, true);
	report(counting, 8);
}

/* Mapping a core event has the counters cleared that were used before, and seem to be free. */
static void counter_jump(void)
{
	struct perf_event_attr off = user_instructions;
	int mapped, leaving, staying;

	off.disabled = 1;
	stay_on(0);
	mapped = open_on_cpu(off, 0, -1);
	leaving = open_on_cpu(user_instructions, 0, -1);
	staying = open_on_cpu(user_instructions, 0, -1);
	ioctl(staying, PERF_EVENT_IOC_DISABLE, 0);
	ioctl(staying, PERF_EVENT_IOC_ENABLE, 0);
	close(leaving);
	if (mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, mapped, 0) == MAP_FAILED)
		err(1, "mmap");
	retire(INSTRUCTIONS);
	report(word_of(staying, 0), INSTRUCTIONS);
}

static void irperf(void)
{
	struct perf_event_attr attr = { type_of("msr"), .config = IRPERF };
	int fd = open_event(attr, 0, -1, -1, 0);

	retire(INSTRUCTIONS);
	report(word_of(fd, 0), INSTRUCTIONS);
}

/* A read of the whole group tells whom the sibling takes for its leader. None may join it. */
static void lone_sibling(void)
{
	struct perf_event_attr attr = user_instructions;
	int leader, sibling;
	uint64_t id;

	attr.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID;
	leader = open_on_cpu(attr, 1, -1);
	sibling = open_on_cpu(attr, 1, leader);
	ioctl(sibling, PERF_EVENT_IOC_ID, &id);
	set_online(1, false);
	set_online(1, true);
	if (number("close", 0)) {
		close(leader);
		sleep(5);
	}
	ioctl(sibling, PERF_EVENT_IOC_ENABLE, PERF_IOC_FLAG_GROUP);
	attr.size = sizeof(attr);
	report(word_of(sibling, 2) == id, true);
	printf("may_join %d\n", syscall(SYS_perf_event_open, &attr, -1, 1, sibling, 0) >= 0);
}

static void energy_wrap(void)
{
	struct perf_event_attr attr = { type_of("power"), .config = PACKAGE_ENERGY };
	int fd = open_on_cpu(attr, number("cpu", 0), -1), seconds = 200;

	sleep(seconds);
	report(word_of(fd, 0) >> 32, seconds * SECOND_SOCKETS_WATTS);
}

static void dead_cpu(void)
{
	int fd;

	stay_on(0);
	fd = open_on_cpu(user_instructions, 0, -1);
	set_online(1, false);
	retire(INSTRUCTIONS);
	report(word_of(fd, 0), INSTRUCTIONS);
	set_online(1, true);
}

/* What a monitoring agent does, much more often. It runs until it is killed. */
static void open_software_events(void)
{
	struct perf_event_attr attr = { PERF_TYPE_SOFTWARE, .exclude_kernel = 1,
					.config = PERF_COUNT_SW_PAGE_FAULTS };

	for (stay_on(1);; usleep(500))
		close(open_event(attr, 0, -1, -1, 0));
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} cases[] = {
		{ "cgroup-time", cgroup_time },
		{ "cgroup-close", cgroup_close },
		{ "migrate-groups", migrate_groups },
		{ "counter-jump", counter_jump },
		{ "irperf", irperf },
		{ "lone-sibling", lone_sibling },
		{ "energy-wrap", energy_wrap },
		{ "dead-cpu", dead_cpu },
		{ "agent", open_software_events },
	};

	settings = argv + 2;
	for (size_t i = 0; argc > 1 && i < sizeof(cases) / sizeof(*cases); i++) {
		if (!strcmp(argv[1], cases[i].name)) {
			cases[i].run();
			return 0;
		}
	}
	errx(2, "which case?");
}
