// SPDX-License-Identifier: GPL-2.0-only
/* zenpmu: AMD Zen performance counters, live and from recordings. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"
#include "commands.h"
#include "ibs/command.h"

static const struct {
	const char *name, *summary;
	int (*run)(int argc, char **argv);
} commands[] = {
	{ "doctor", "say what works on this host, and what would give the rest", cmd_doctor },
	{ "profile", "say what holds a program up, and in which function", cmd_profile },
	{ "diff", "say what has changed between two profiles, and why", cmd_diff },
	{ "top", "watch core, cache, memory and power figures in a terminal", cmd_top },
	{ "stat", "print them as a table, CSV, JSON or a Prometheus file", cmd_stat },
	{ "serve", "serve them to Prometheus over HTTP", cmd_serve },
	{ "ibs", "summarise the IBS samples of a perf recording", cmd_ibs },
};

static void print_usage(FILE *out)
{
	fputs("Usage: zenpmu COMMAND [ARGUMENT...]\n       zenpmu --help | --version\n\n", out);
	for (size_t i = 0; i < COUNT_OF(commands); i++)
		fprintf(out, "  %-8s %s\n", commands[i].name, commands[i].summary);
	fputs("\n'zenpmu COMMAND --help' lists a command's options. See zenpmu(1).\n", out);
}

int main(int argc, char **argv)
{
	if (argc < 2) {
		print_usage(stderr);
		return EXIT_USAGE;
	}
	for (size_t i = 0; i < COUNT_OF(commands); i++) {
		if (!strcmp(argv[1], commands[i].name))
			return commands[i].run(argc - 1, argv + 1);
	}
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h"))
		print_usage(stdout);
	else if (!strcmp(argv[1], "--version"))
		puts("zenpmu " ZENPMU_VERSION);
	else
		errx(EXIT_USAGE, "unknown command '%s'; see 'zenpmu --help'", argv[1]);
	return EXIT_SUCCESS;
}
