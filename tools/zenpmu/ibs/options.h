/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_IBS_OPTIONS_H
#define ZENPMU_IBS_OPTIONS_H

#include "request.h"
#include "symbols/binary.h"

#define DEFAULT_RECORDING "perf.data"

enum output { OUTPUT_TEXT, OUTPUT_CSV, OUTPUT_JSON };

struct ibs_options {
	const char *path;
	enum unit unit; /* none for both */
	enum output output;
	bool rows, sharing, folded;
	const char *pprof, *weight, *sort;
	struct names fields, keys;
	struct names conditions; /* whole lists, since a name in them may have commas */
	struct request request;
	struct sources sources;
};

#define DEFAULT_IBS_OPTIONS                                                                        \
	{                                                                                          \
		.unit = UNIT_NONE, .request = { .align = 1 }, .sources = {.symfs = "" }            \
	}

/* Cuts @list at its commas, and keeps the pieces. */
void names_add(struct names *names, char *list, const char *option);
/* Exits after --help or --list, and on a mistake. */
void ibs_options_parse(struct ibs_options *options, int argc, char **argv);
void ibs_options_free(struct ibs_options *options);

#endif
