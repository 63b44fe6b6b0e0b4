// SPDX-License-Identifier: GPL-2.0-only
/* Preloaded into perf: the mock PMU's events fail with the errno ANSWER, on any host. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>

#define MOCK_TYPE 9999
#define ARGUMENTS 6

long syscall(long number, ...)
{
	long (*real)(long number, ...) = dlsym(RTLD_NEXT, "syscall");
	long args[ARGUMENTS];
	va_list list;

	va_start(list, number);
	for (int i = 0; i < ARGUMENTS; i++)
		args[i] = va_arg(list, long);
	va_end(list);

	if (number == SYS_perf_event_open &&
	    ((struct perf_event_attr *)args[0])->type == MOCK_TYPE) {
		errno = ANSWER;
		return -1;
	}
	return real(number, args[0], args[1], args[2], args[3], args[4], args[5]);
}
