// SPDX-License-Identifier: GPL-2.0-only
/* Memory, time and numbers on the command line. */
#include <err.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "util.h"

void *check_allocation(void *allocated)
{
	if (!allocated)
		errx(EXIT_FAILURE, "out of memory");
	return allocated;
}

char *xstrdup(const char *text)
{
	return check_allocation(strdup(text));
}

void *new_array(size_t count, size_t size)
{
	return check_allocation(calloc(count ?: 1, size));
}

char *formatted(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	if (vasprintf(&text, format, arguments) < 0)
		text = NULL;
	va_end(arguments);
	return check_allocation(text);
}

int exit_status_of(int wait_status)
{
	return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status)
				      : EXIT_SIGNAL_BASE + WTERMSIG(wait_status);
}

int64_t now_ns(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC_RAW, &time);
	return time.tv_sec * NS_PER_S + time.tv_nsec;
}

/* Keeps the beat, but after a stall does not catch up with a burst of tiny intervals. */
int64_t next_deadline_ns(int64_t deadline_ns, int64_t interval_ns)
{
	int64_t now = now_ns();

	return (now - deadline_ns > interval_ns / 2 ? now : deadline_ns) + interval_ns;
}

long parse_option_number(const char *option, const char *text, long min, long max)
{
	char *end;
	long value;

	errno = 0;
	value = strtol(text, &end, 10);
	if (errno || end == text || *end || value < min || value > max)
		errx(EXIT_USAGE, "%s takes a whole number from %ld to %ld, not '%s'", option, min,
		     max, text);
	return value;
}

int64_t parse_interval_ns(const char *text)
{
	return parse_option_number("--interval", text, MIN_INTERVAL_MS, MAX_INTERVAL_MS) *
	       NS_PER_MS;
}
