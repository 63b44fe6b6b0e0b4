// SPDX-License-Identifier: GPL-2.0-only
/* Tells the verifier what it can expect here, without the perf that is on trial. */
#define _GNU_SOURCE
#include <cpuid.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <time.h>
#include <unistd.h>

#include "../zenpmu/pmu/hsmp-abi.h"

#define EXIT_USAGE 2
#define THIS_TASK (-1)
#define MAX_GROUP 16
#define RETIRED_INSTRUCTIONS 0xc0
#define IBS_PERIOD 0x80000
/* Several turns of the kernel's rotation, even at 100 ticks a second. */
#define PATIENCE_S 0.1
#define POWER_STEP_MS 20

static const char usage[] =
	"Usage: zen-query QUESTION\n"
	"\n"
	"  cpuid                        the IBS and PerfMonV2 leaves: LEAF EAX EBX ECX EDX\n"
	"  may user|kernel|cpu          OK or an errno: may this process count its own user\n"
	"                               code, its kernel code too, or all of a CPU?\n"
	"  room PMU EVENTS [CPU...]     two numbers up to EVENTS: the largest group that the\n"
	"                               PMU accepts, and the largest that gets to run. That is\n"
	"                               for the whole of each CPU, or else for this process\n"
	"                               wherever it may run\n"
	"  power MS SOCKET              the mean of HSMP's readings over that time, in watts\n";

static void print_leaf(unsigned int leaf)
{
	unsigned int eax = 0, ebx = 0, ecx = 0, edx = 0;

	__get_cpuid(leaf, &eax, &ebx, &ecx, &edx);
	printf("%08x %08x %08x %08x %08x\n", leaf, eax, ebx, ecx, edx);
}

static int open_event(struct perf_event_attr attr, int cpu, int leader)
{
	attr.size = sizeof(attr);
	attr.disabled = leader < 0;
	attr.read_format = PERF_FORMAT_TOTAL_TIME_RUNNING;
	return syscall(SYS_perf_event_open, &attr, cpu == THIS_TASK ? 0 : -1, cpu, leader, 0);
}

/* With a software event, so that the answer does not depend on a PMU driver. */
static void print_right(const char *scope)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
					.config = PERF_COUNT_SW_DUMMY,
					.exclude_kernel = !strcmp(scope, "user") };
	int cpu = strcmp(scope, "cpu") ? THIS_TASK : sched_getcpu();

	if (!attr.exclude_kernel && cpu == THIS_TASK && strcmp(scope, "kernel"))
		errx(EXIT_USAGE, "the scope is user, kernel or cpu, not '%s'", scope);
	puts(open_event(attr, cpu, -1) < 0 ? strerrorname_np(errno) : "OK");
}

static struct perf_event_attr event_of(const char *pmu)
{
	struct perf_event_attr attr = {};
	char path[128];
	FILE *file;

	snprintf(path, sizeof(path), "/sys/bus/event_source/devices/%s/type", pmu);
	file = fopen(path, "r");
	if (!file || fscanf(file, "%u", &attr.type) != 1)
		err(EXIT_FAILURE, "%s", path);
	fclose(file);

	if (!strcmp(pmu, "cpu")) {
		attr.config = RETIRED_INSTRUCTIONS;
		attr.exclude_kernel = 1;
	} else if (!strncmp(pmu, "ibs_", strlen("ibs_"))) {
		attr.sample_period = IBS_PERIOD;
	}
	return attr;
}

static double now_s(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec + time.tv_nsec / 1e9;
}

/* It spins, as a task's events run only while the task does. */
static bool gets_to_run(int leader)
{
	double deadline_s = now_s() + PATIENCE_S;
	struct {
		uint64_t count, running_ns;
	} reading;
	bool late;

	if (ioctl(leader, PERF_EVENT_IOC_ENABLE, 0))
		err(EXIT_FAILURE, "cannot enable an event");
	do {
		late = now_s() > deadline_s;
		if (read(leader, &reading, sizeof(reading)) != sizeof(reading))
			err(EXIT_FAILURE, "cannot read an event");
	} while (!reading.running_ns && !late);
	return reading.running_ns;
}

struct room {
	int accepted, running;
};

/* Lowers @room to what this place has. */
static void measure(struct room *room, struct perf_event_attr attr, int cpu)
{
	for (; room->running; room->running--) {
		int fds[MAX_GROUP], opened;
		bool ran;

		for (opened = 0; opened < room->running; opened++) {
			fds[opened] = open_event(attr, cpu, opened ? fds[0] : -1);
			if (fds[opened] < 0) {
				room->accepted = opened;
				break;
			}
		}
		ran = opened == room->running && gets_to_run(fds[0]);
		while (opened)
			close(fds[--opened]);
		if (ran)
			return;
	}
}

static void measure_for_task(struct room *room, struct perf_event_attr attr)
{
	int count = get_nprocs_conf();
	size_t size = CPU_ALLOC_SIZE(count);
	cpu_set_t *allowed = CPU_ALLOC(count), *only = CPU_ALLOC(count);

	if (!allowed || !only || sched_getaffinity(0, size, allowed))
		err(EXIT_FAILURE, "cannot tell on which CPUs this may run");
	for (int cpu = 0; cpu < count; cpu++) {
		CPU_ZERO_S(size, only);
		CPU_SET_S(cpu, size, only);
		if (CPU_ISSET_S(cpu, size, allowed) && !sched_setaffinity(0, size, only))
			measure(room, attr, THIS_TASK);
	}
	CPU_FREE(allowed);
	CPU_FREE(only);
}

static int parse_number(const char *text, int least, int most)
{
	char *end;
	long value = strtol(text, &end, 10);

	if (end == text || *end || value < least || value > most)
		errx(EXIT_USAGE, "'%s' is not a number from %d to %d", text, least, most);
	return value;
}

static void print_room(const char *pmu, int events, char **cpus)
{
	struct perf_event_attr attr = event_of(pmu);
	struct room room = { events, events };

	if (!*cpus)
		measure_for_task(&room, attr);
	for (; *cpus; cpus++)
		measure(&room, attr, parse_number(*cpus, 0, INT16_MAX));
	printf("%d %d\n", room.accepted, room.running);
}

static void print_power(int duration_ms, int socket)
{
	double end_s = now_s() + duration_ms / 1e3, sum_mw = 0;
	int readings = 0, fd = open("/dev/hsmp", O_RDONLY);

	do {
		struct hsmp_message power = { HSMP_GET_SOCKET_POWER, .response_sz = 1,
					      .sock_ind = socket };

		if (fd < 0 || ioctl(fd, HSMP_IOCTL_CMD, &power))
			err(EXIT_FAILURE, "HSMP does not give the power of socket %d", socket);
		sum_mw += power.args[0];
		readings++;
		usleep(POWER_STEP_MS * 1000);
	} while (now_s() < end_s);
	printf("watts_of_socket_%d %.0f\n", socket, sum_mw / readings / 1e3);
}

int main(int argc, char **argv)
{
	const char *question = argc > 1 ? argv[1] : "";

	if (!strcmp(question, "--help") || !strcmp(question, "-h")) {
		fputs(usage, stdout);
	} else if (!strcmp(question, "cpuid") && argc == 2) {
		print_leaf(0x8000001b);
		print_leaf(0x80000022);
	} else if (!strcmp(question, "may") && argc == 3) {
		print_right(argv[2]);
	} else if (!strcmp(question, "room") && argc >= 4) {
		print_room(argv[2], parse_number(argv[3], 1, MAX_GROUP), argv + 4);
	} else if (!strcmp(question, "power") && argc == 4) {
		print_power(parse_number(argv[2], 1, INT16_MAX),
			    parse_number(argv[3], 0, INT16_MAX));
	} else {
		fputs(usage, stderr);
		return EXIT_USAGE;
	}
	return 0;
}
