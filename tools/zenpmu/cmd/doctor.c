// SPDX-License-Identifier: GPL-2.0-only
/* zenpmu doctor: says what works on this host, and what would give the rest. */
#include <err.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "base/sysfs.h"
#include "base/text.h"
#include "commands.h"
#include "doctor/examination.h"

static const char usage[] =
	"Usage: zenpmu doctor [OPTION...]\n"
	"\n"
	"Says what this host is, what works on it for you, and which step would give the rest.\n"
	"It needs no root, and changes nothing.\n"
	"\n"
	"  -f, --format FORMAT  text (the default) or json\n"
	"  -h, --help           show this text\n"
	"\n"
	"See zenpmu-doctor(1).\n";

static bool wants_json(int argc, char **argv)
{
	static const struct option options[] = {
		{ "format", required_argument, NULL, 'f' },
		{ "help", no_argument, NULL, 'h' },
		{},
	};
	const char *format = "text";
	int option;

	while ((option = getopt_long(argc, argv, "f:h", options, NULL)) != -1) {
		if (option == 'h') {
			fputs(usage, stdout);
			exit(EXIT_SUCCESS);
		}
		if (option != 'f')
			errx(EXIT_USAGE, "see 'zenpmu doctor --help'");
		format = optarg;
	}
	if (optind < argc)
		errx(EXIT_USAGE, "unexpected argument; see 'zenpmu doctor --help'");
	if (strcmp(format, "text") && strcmp(format, "json"))
		errx(EXIT_USAGE, "--format takes text or json, not '%s'", printable(format));
	return !strcmp(format, "json");
}

int cmd_doctor(int argc, char **argv)
{
	static struct examination examination;
	bool as_json = wants_json(argc, argv);

	examination.release = sysfs_setting("/proc/sys/kernel/osrelease") ?: "unknown";
	/* A vendor's packaging gives the kernel its own name. */
	examination.has_series = strstr(examination.release, "-zenpmu") ||
				 sysfs_setting("/sys/module/amd_uncore/parameters/zen");
	examination.has_module = sysfs_setting("/sys/module/zenpmu/initstate");
	find_holders(&examination);
	try_features(&examination);
	read_setup(&examination);
	find_faults(&examination);
	if (as_json)
		print_examination_json(&examination);
	else
		print_examination(&examination);
	finish_output();
	return EXIT_SUCCESS;
}
