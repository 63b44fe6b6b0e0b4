// SPDX-License-Identifier: GPL-2.0-only
/* How the host is set up, as far as that bears on its performance. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/sysfs.h"
#include "examination.h"

#define MB_PER_GB 1000

static int count_nodes(void)
{
	char *nodes = sysfs_read(SYSFS_NODES "/has_cpu");
	const char *rest = nodes;
	int count = 0;

	for (int first, last; next_range(&rest, &first, &last);)
		count += last - first + 1;
	free(nodes);
	return count;
}

static double peak_gb_per_s(const struct report *report)
{
	const struct value *peak =
		value_in(report, MACHINE, report->rows[MACHINE], "peak_mb_per_s");
	double sum = 0;

	if (peak && !peak->missing)
		return peak->number / MB_PER_GB;
	for (int i = 0; i < report->counts[SOCKET]; i++) {
		peak = value_in(report, SOCKET, &report->rows[SOCKET][i], "hsmp_peak_gb_per_s");
		if (!peak || peak->missing)
			return 0;
		sum += peak->number;
	}
	return sum;
}

static const char *on_or_off(const char *path)
{
	int value = take_first(sysfs_read("%s", path));

	return value < 0 ? NULL : value ? "on" : "off";
}

void read_setup(struct examination *examination)
{
	examination->setup = (struct setup){
		.sockets = examination->report.counts[SOCKET],
		.cpus = sysconf(_SC_NPROCESSORS_ONLN),
		.nodes = count_nodes(),
		.channels = examination->report.counts[UMC],
		.peak_gb_per_s = peak_gb_per_s(&examination->report),
		.smt = on_or_off(SYSFS_CPUS "/smt/active"),
		.boost = on_or_off(SYSFS_BOOST),
		.governor = sysfs_setting(SYSFS_GOVERNOR),
		.huge_pages = sysfs_setting(SYSFS_HUGE_PAGES),
	};
}
