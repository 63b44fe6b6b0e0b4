/* SPDX-License-Identifier: GPL-2.0-only */
/* The options that top, stat and serve share: what to count, and where. */
#ifndef ZENPMU_CMD_WISHES_H
#define ZENPMU_CMD_WISHES_H

#include <getopt.h>

#include "metrics/plan.h"

enum { OPTION_SHOW = 256, OPTION_TOP_CGROUPS, OPTION_SHARE, OPTION_LIST, FIRST_OWN_OPTION };

#define WISH_LETTERS "M:C:p:G:"

/* clang-format off */
#define WISH_USAGE									\
	"      --show NAMES     any of default, topdown, fills, fabric, power, resctrl, all,\n" \
	"                       or ccx, umc, socket and load, with commas between them\n" \
	"  -M, --metric NAMES   metrics or metric groups of perf's tables\n"		\
	"      --list           print those of this processor\n"			\
	"  -C, --cpus LIST      count these CPUs instead of all, as in 0-3,8\n"		\
	"  -p, --pid PIDS       count these processes instead\n"			\
	"  -G, --cgroup NAME    count this cgroup instead; may be repeated\n"		\
	"      --top-cgroups N  also follow the N busiest cgroups, up to 100\n"

#define SHARE_USAGE									\
	"      --share PERCENT  hold most counters for only this part of each interval;\n" \
	"                       5 if the interval is over a second, and else 100\n"
/* clang-format on */

/* The long options of a command, and these. Both lists end with an empty entry. */
const struct option *with_wish_options(const struct option *own);
/* Returns false if @option is not one of these. Exits if its argument is wrong. */
bool take_wish(struct wishes *wishes, int option, char *argument);
/* Fills in the defaults. An @interval_ns of 0 stands for one period of unknown length. */
void complete_wishes(struct wishes *wishes, int64_t interval_ns);

#endif
