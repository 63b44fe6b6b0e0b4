// SPDX-License-Identifier: GPL-2.0-only
/*
 * uncore-probe PMU [cpu=N] [group=N] [exclude=1] [period=N] [count=1]
 *
 * Opens event 0 of the PMU, and prints OK or the errno. With count=1 it must also count.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "settings.h"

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
