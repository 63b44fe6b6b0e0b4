// SPDX-License-Identifier: GPL-2.0-only
/*
 * uncore-probe PMU [cpu=N] [group=N] [exclude=1] [period=N] [count=1] [forever=1] [software=1]
 *
 * Opens event 0 of the PMU, and prints OK or the errno. With count=1 it must also count.
 * With forever=1 it opens, reads and closes the event whenever it can, until SIGTERM.
 * With software=1 it waits until the PMU has gone, and then opens a software event instead.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "settings.h"

static volatile bool told_to_end;

static void end(int number)
{
	told_to_end = number;
}

/* The PMU comes and goes. Its last type is tried meanwhile, as it is likely to get that again. */
static void open_forever(const char *pmu, struct perf_event_attr attr, int cpu)
{
	unsigned long opened = 0, refused = 0;
	char path[128], type[16];
	uint64_t count;

	snprintf(path, sizeof(path), "/sys/bus/event_source/devices/%s/type", pmu);
	signal(SIGTERM, end);
	while (!told_to_end) {
		int fd = open(path, O_RDONLY);

		if (read(fd, memset(type, 0, sizeof(type)), sizeof(type) - 1) > 0)
			attr.type = atoi(type);
		close(fd);
		fd = syscall(SYS_perf_event_open, &attr, -1, cpu, -1, 0);
		opened += fd >= 0 && read(fd, &count, sizeof(count)) >= 0;
		refused += fd < 0;
		close(fd);
		/* An open event keeps the module in, so leave rmmod a gap. */
		if (fd >= 0)
			usleep(20000);
	}
	printf("%s_opened %lu\n%s_refused %lu\n", pmu, opened, pmu, refused);
}

static int open_software_when_gone(const char *pmu)
{
	struct perf_event_attr attr = { PERF_TYPE_SOFTWARE, sizeof(attr),
					.config = PERF_COUNT_SW_DUMMY };
	char path[128];

	snprintf(path, sizeof(path), "/sys/bus/event_source/devices/%s", pmu);
	while (!access(path, F_OK))
		;
	/* Long enough for the removal of the next PMU to be under way. */
	usleep(2000);
	return syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0) < 0 || puts("OK") < 0;
}

int main(int argc, char **argv)
{
	struct perf_event_attr attr = { .size = sizeof(attr) };
	uint64_t count = 0;
	int leader = -1, cpu;

	if (argc < 2)
		errx(2, "which PMU?");
	settings = argv + 2;
	attr.type = type_of(argv[1]);
	attr.exclude_kernel = number("exclude", 0);
	attr.sample_period = number("period", 0);
	cpu = number("cpu", 0);
	if (number("software", 0))
		return open_software_when_gone(argv[1]);
	if (number("forever", 0)) {
		open_forever(argv[1], attr, cpu);
		return 0;
	}

	for (uint64_t left = number("group", 1); left; left--) {
		int fd = syscall(SYS_perf_event_open, &attr, cpu < 0 ? 0 : -1, cpu, leader, 0);

		if (fd < 0)
			return puts(strerrorname_np(errno)) < 0;
		if (leader < 0)
			leader = fd;
	}
	if (number("count", 0) &&
	    (usleep(1000) || read(leader, &count, sizeof(count)) < 0 || !count))
		errx(1, "nothing was counted");
	return puts("OK") < 0;
}
