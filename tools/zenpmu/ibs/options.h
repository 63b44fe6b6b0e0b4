/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_IBS_OPTIONS_H
#define ZENPMU_IBS_OPTIONS_H

#include "summary.h"

enum output { OUTPUT_TEXT, OUTPUT_CSV, OUTPUT_JSON };

struct ibs_options {
	const char *path;
	enum unit unit; /* none for both */
	enum output output;
	bool rows;
	struct names fields, conditions;
	struct request request;
};

/* Exits after --help or --list, and on a mistake. */
void ibs_options__parse(struct ibs_options *options, int argc, char **argv);
void ibs_options__free(struct ibs_options *options);

#endif
