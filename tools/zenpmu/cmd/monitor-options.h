/* SPDX-License-Identifier: GPL-2.0-only */
/* The options that top, stat and serve share: what to count, and where. */
#ifndef ZENPMU_CMD_MONITOR_OPTIONS_H
#define ZENPMU_CMD_MONITOR_OPTIONS_H

#include <getopt.h>

#include "metrics/plan.h"

enum {
	OPTION_SHOW = 256,
	OPTION_TOP_CGROUPS,
	OPTION_SORT,
	OPTION_UNFOLD,
	OPTION_SHARE,
	OPTION_LIST,
	FIRST_OWN_OPTION
};

#define MONITOR_LETTERS "M:C:p:G:"

/* Prints @before, these options and --help, and @after. */
__attribute__((noreturn)) void exit_with_usage(const char *before, bool has_share,
					       const char *after);
/* The long options of a command, and these. Both lists end with an empty entry. */
const struct option *with_monitor_options(const struct option *own);
/* Returns false if @option is not one of these. Exits if its argument is wrong. */
bool take_monitor_option(struct monitor_options *options, int option, char *argument);
/* Fills in the defaults. An @interval_ns of 0 stands for one period of unknown length. */
void complete_monitor_options(struct monitor_options *options, int64_t interval_ns);

#endif
