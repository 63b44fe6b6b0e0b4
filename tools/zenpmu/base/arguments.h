/* SPDX-License-Identifier: GPL-2.0-only */
/* What several commands take on their command lines. An error names the option as it was typed. */
#ifndef ZENPMU_BASE_ARGUMENTS_H
#define ZENPMU_BASE_ARGUMENTS_H

#include <getopt.h>

/* As getopt_long(). @typed gets the option, such as "-n" or "--top". */
int next_option(int argc, char **argv, const char *letters, const struct option *words,
		const char **typed);
/* These exit if the text is wrong. */
const char *parse_cpu_list(const char *option, const char *text);
double parse_positive(const char *option, const char *text, double most);
/* Of a process that exists. */
int parse_pid(const char *option, const char *text);

#endif
