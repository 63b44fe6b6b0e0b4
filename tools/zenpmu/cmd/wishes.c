// SPDX-License-Identifier: GPL-2.0-only
#include <limits.h>
#include <string.h>

#include "base/array.h"
#include "base/sysfs.h"
#include "base/text.h"
#include "domains/cgroup-tree.h"
#include "metrics/catalogue.h"
#include "pmu/processor.h"
#include "wishes.h"

#define MAX_TOP_CGROUPS 100
#define NEIGHBOURLY_PERCENT 5

const struct option *with_wish_options(const struct option *own)
{
	static const struct option shared[] = {
		{ "show", required_argument, NULL, OPTION_SHOW },
		{ "metric", required_argument, NULL, 'M' },
		{ "list", no_argument, NULL, OPTION_LIST },
		{ "cpus", required_argument, NULL, 'C' },
		{ "pid", required_argument, NULL, 'p' },
		{ "cgroup", required_argument, NULL, 'G' },
		{ "top-cgroups", required_argument, NULL, OPTION_TOP_CGROUPS },
		{},
	};
	static struct option *all;
	int count = 0;

	while (own->name)
		*append(all, count) = *own++;
	for (size_t i = 0; i < COUNT_OF(shared); i++)
		*append(all, count) = shared[i];
	return all;
}

static unsigned int pages_named(const char *name)
{
	unsigned int found = strcmp(name, "default") ? 0 : DEFAULT_PAGES;

	for (enum page_id page = 0; page < PAGE_METRICS; page++) {
		if (!strcmp(name, pages[page].name) || !strcmp(name, "all"))
			found |= BIT(page);
	}
	if (!found)
		errx(EXIT_USAGE, "--show has no '%s'; see --help", printable(name));
	return found;
}

static void list_metrics(void)
{
	struct processor processor = {};

	processor_identify(&processor);
	if (!catalogue_next_metric(NULL, NULL, processor.generation))
		errx(EXIT_FAILURE, "perf's metrics need an AMD Zen 4 or later");
	for (const struct definition *metric = NULL;
	     (metric = catalogue_next_metric(metric, NULL, processor.generation));)
		printf("%-*s%s\n", *metric->groups ? 64 : 0, metric->name, metric->groups);
	finish_output();
	exit(EXIT_SUCCESS);
}

static const char *checked_cpus(const char *list)
{
	const char *rest = list;
	int first = 0, last = -1;

	while (next_range(&rest, &first, &last) && first >= 0 && first <= last)
		continue;
	if (*rest || first < 0 || first > last || strspn(list, "0123456789,-") < strlen(list) ||
	    strlen(list) > INT16_MAX)
		errx(EXIT_USAGE, "--cpus takes a list such as 0-3,8, not '%s'", printable(list));
	return list;
}

static void add_pid(struct wishes *wishes, const char *text)
{
	int pid = parse_option_number("--pid", text, 1, INT_MAX);
	char *name = sysfs_read("/proc/%d/status", pid);

	if (!name)
		errx(EXIT_FAILURE, "there is no process %d", pid);
	free(name);
	for (int i = 0; i < wishes->pid_count; i++) {
		if (wishes->pids[i] == pid)
			return;
	}
	*append(wishes->pids, wishes->pid_count) = pid;
}

bool take_wish(struct wishes *wishes, int option, char *argument)
{
	/* The arguments stay whole, for ps. */
	char *rest = argument ? need(strdupa(argument)) : NULL;

	switch (option) {
	case OPTION_SHOW:
		while (rest)
			wishes->pages |= pages_named(strsep(&rest, ","));
		return true;
	case 'M':
		wishes->pages |= BIT(PAGE_METRICS);
		while (rest)
			*append(wishes->metrics, wishes->metric_count) =
				need(strdup(strsep(&rest, ",")));
		return true;
	case OPTION_LIST:
		list_metrics();
		return true;
	case 'C':
		wishes->cpus = checked_cpus(argument);
		return true;
	case 'p':
		while (rest)
			add_pid(wishes, strsep(&rest, ","));
		return true;
	case 'G':
		*append(wishes->cgroups, wishes->cgroup_count) = cgroup_named(argument);
		return true;
	case OPTION_TOP_CGROUPS:
		wishes->top_cgroups =
			parse_option_number("--top-cgroups", argument, 1, MAX_TOP_CGROUPS);
		return true;
	case OPTION_SHARE:
		wishes->share_percent = parse_option_number("--share", argument, 1, 100);
		return true;
	}
	return false;
}

void complete_wishes(struct wishes *wishes, int64_t interval_ns)
{
	struct processor processor = {};
	struct plan plan;

	if (!interval_ns && (wishes->top_cgroups || wishes->share_percent % 100))
		errx(EXIT_USAGE, "with a command, --top-cgroups and --share need --interval");
	wishes->share_percent = wishes->share_percent
					?: interval_ns > NS_PER_S ? NEIGHBOURLY_PERCENT
								  : 100;
	wishes->pages = wishes->pages ?: wished_scopes(wishes) ? BIT(PAGE_LOAD) : DEFAULT_PAGES;
	if (wishes->pages == DEFAULT_PAGES && !wished_scopes(wishes))
		return;

	/* A trial finds what is wrong before any file is touched. */
	processor_identify(&processor);
	plan_make(&plan, wishes, processor.generation, WIDE_FABRIC_GROUP);
	if (wished_scopes(wishes) & ~plan.domains)
		errx(EXIT_USAGE,
		     "these figures cannot be counted for a CPU, a process or a cgroup");
	if (!plan.item_count)
		errx(EXIT_USAGE, "--show load needs --cpus, --pid, --cgroup or --top-cgroups");
	plan_free(&plan);
}
