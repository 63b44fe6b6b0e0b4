// SPDX-License-Identifier: GPL-2.0-only
#include <limits.h>
#include <string.h>

#include "arguments.h"
#include "array.h"
#include "sysfs.h"
#include "text.h"

#define LEAST_POSITIVE 0.001

int next_option(int argc, char **argv, const char *letters, const struct option *words,
		const char **typed)
{
	int word = -1, option = getopt_long(argc, argv, letters, words, &word);

	*typed = word < 0 ? interned("-%c", option) : interned("--%s", words[word].name);
	return option;
}

const char *parse_cpu_list(const char *option, const char *text)
{
	const char *rest = text;
	int first = 0, last = -1;

	while (next_range(&rest, &first, &last) && first >= 0 && first <= last)
		continue;
	if (*rest || first < 0 || first > last || strspn(text, "0123456789,-") < strlen(text) ||
	    strlen(text) > INT16_MAX)
		errx(EXIT_USAGE, "%s takes a list such as 0-3,8, not '%s'", option,
		     printable(text));
	return text;
}

int parse_pid(const char *option, const char *text)
{
	int pid = parse_option_number(option, text, 1, INT_MAX);
	char *name = sysfs_read("/proc/%d/status", pid);

	if (!name)
		errx(EXIT_FAILURE, "there is no process %d", pid);
	free(name);
	return pid;
}

double parse_positive(const char *option, const char *text, double most)
{
	char *end;
	double number = strtod(text, &end);

	if (*end || !(number >= LEAST_POSITIVE && number <= most))
		errx(EXIT_USAGE, "%s takes a number from %g to %g, not '%s'", option,
		     LEAST_POSITIVE, most, printable(text));
	return number;
}
