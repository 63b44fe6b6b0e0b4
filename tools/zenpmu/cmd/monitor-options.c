// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "base/arguments.h"
#include "base/array.h"
#include "base/text.h"
#include "domains/monitor.h"
#include "monitor-options.h"

#define DEFAULT_TOP_CGROUPS 10
#define NEIGHBOURLY_PERCENT 5

const struct option *with_monitor_options(const struct option *own)
{
	static const struct option shared[] = {
		{ "show", required_argument, NULL, OPTION_SHOW },
		{ "metric", required_argument, NULL, 'M' },
		{ "list", no_argument, NULL, OPTION_LIST },
		{ "cpus", required_argument, NULL, 'C' },
		{ "pid", required_argument, NULL, 'p' },
		{ "cgroup", required_argument, NULL, 'G' },
		{ "top-cgroups", required_argument, NULL, OPTION_TOP_CGROUPS },
		{ "sort", required_argument, NULL, OPTION_SORT },
		{ "unfold", no_argument, NULL, OPTION_UNFOLD },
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

/* The completion takes the names from the line after --show. */
void exit_with_usage(const char *before, bool has_share, const char *after)
{
	printf("%s      --show NAMES     default, all, or any of these, with commas between them:\n%22s",
	       before, "");
	for (enum view_id view = 0; view < VIEWS; view++) {
		if (views[view].name)
			printf(" %s", views[view].name);
	}
	puts("\n  -M, --metric NAMES   metrics or metric groups of perf's tables\n"
	     "      --list           print those of this processor\n"
	     "  -C, --cpus LIST      count these CPUs instead of all, as in 0-3,8\n"
	     "  -p, --pid PIDS       count these processes instead\n"
	     "  -G, --cgroup NAME    count this workload instead: its name, the start of its id,\n"
	     "                       a wildcard, or the path of a cgroup; may be repeated\n"
	     "      --top-cgroups N  also show the N highest workloads, up to 10000\n"
	     "      --sort FIGURE    rank them by cpu, which is the default, memory or any figure\n"
	     "      --unfold         show their containers or virtual CPUs in their place");
	if (has_share)
		puts("      --share PERCENT  hold most counters for only this part of each interval;\n"
		     "                       5 if the interval is over a second, and else 100");
	printf("  -h, --help           show this text\n\n%s", after);
	exit(EXIT_SUCCESS);
}

static unsigned int views_named(const char *name)
{
	unsigned int found = strcmp(name, "default") ? 0 : DEFAULT_VIEWS;

	for (enum view_id view = 0; view < VIEWS; view++) {
		if (views[view].name && (!strcmp(name, views[view].name) || !strcmp(name, "all")))
			found |= BIT(view);
	}
	if (!found)
		errx(EXIT_USAGE, "--show has no '%s'; see --help", printable(name));
	return found;
}

static void list_metrics(void)
{
	struct processor processor = {};

	processor_identify(&processor);
	if (processor.is_too_new)
		errx(EXIT_FAILURE, "%s", reasons[TOO_NEW].sentence);
	if (!catalogue_next_metric(NULL, NULL, processor.generation))
		errx(EXIT_FAILURE, "perf's metrics need an AMD Zen 4 or later");
	for (const struct definition *metric = NULL;
	     (metric = catalogue_next_metric(metric, NULL, processor.generation));)
		printf("%-*s%s\n", *metric->groups ? 64 : 0, metric->name, metric->groups);
	finish_output();
	exit(EXIT_SUCCESS);
}

static void add_pid(struct monitor_options *options, const char *text)
{
	int pid = parse_pid("--pid", text);

	for (int i = 0; i < options->pid_count; i++) {
		if (options->pids[i] == pid)
			return;
	}
	*append(options->pids, options->pid_count) = pid;
}

bool take_monitor_option(struct monitor_options *options, int option, char *argument)
{
	/* The arguments stay whole, for ps. */
	char *rest = argument ? check_allocation(strdupa(argument)) : NULL;

	switch (option) {
	case OPTION_SHOW:
		while (rest)
			options->views |= views_named(strsep(&rest, ","));
		return true;
	case 'M':
		options->views |= BIT(VIEW_METRICS);
		while (rest)
			*append(options->metrics, options->metric_count) =
				check_allocation(strdup(strsep(&rest, ",")));
		return true;
	case OPTION_LIST:
		list_metrics();
		return true;
	case 'C':
		options->cpus = parse_cpu_list("--cpus", argument);
		return true;
	case 'p':
		while (rest)
			add_pid(options, strsep(&rest, ","));
		return true;
	case 'G':
		*append(options->cgroups, options->cgroup_count) = choose_cgroups(argument);
		return true;
	case OPTION_TOP_CGROUPS:
		options->top_cgroups =
			parse_option_number("--top-cgroups", argument, 1, MAX_WORKLOADS);
		return true;
	case OPTION_SORT:
		options->sort = !strcmp(argument, "cpu")      ? CPUS_KEY
				: !strcmp(argument, "memory") ? READS_KEY
							      : argument;
		return true;
	case OPTION_UNFOLD:
		options->unfolding = ONLY_PARTS;
		return true;
	case OPTION_SHARE:
		options->share_percent = parse_option_number("--share", argument, 1, 100);
		return true;
	}
	return false;
}

/* The figure that ranks the workloads is shown too. */
static unsigned int views_with(const char *key, unsigned int shown)
{
	for (const struct figure *figure = figures; figure < figures + figure_count; figure++) {
		if (!strcmp(figure->key, key) &&
		    !(shown & (BIT(figure->view) | figure->other_views)))
			return shown |
			       BIT(figure->other_views & BIT(VIEW_LOAD) ? VIEW_LOAD : figure->view);
	}
	return shown;
}

static void check_sort(const struct plan *plan, const char *key)
{
	const struct item *item = plan_find(plan, key);

	if (!item || !(item->domains & BIT(CGROUP)))
		errx(EXIT_USAGE,
		     "--sort takes cpu, memory or a figure of workloads such as ipc, not '%s'; see zenpmu(1)",
		     printable(key));
}

void complete_monitor_options(struct monitor_options *options, int64_t interval_ns)
{
	struct processor processor = {};
	struct plan plan;

	options->share_percent = options->share_percent
					 ?: interval_ns > NS_PER_S ? NEIGHBOURLY_PERCENT
								   : 100;
	if (!options->top_cgroups &&
	    (options->sort || (options->unfolding && !options->cgroup_count)))
		options->top_cgroups = DEFAULT_TOP_CGROUPS;
	options->views = options->views ?: chosen_scopes(options) ? BIT(VIEW_LOAD) : DEFAULT_VIEWS;
	if (options->sort)
		options->views = views_with(options->sort, options->views);
	if (options->views == DEFAULT_VIEWS && !chosen_scopes(options))
		return;

	/* A trial finds what is wrong before any file is touched. */
	processor_identify(&processor);
	plan_make(&plan, options, capabilities_of(&processor));
	if (options->sort)
		check_sort(&plan, options->sort);
	if (chosen_scopes(options) & ~plan.domains)
		errx(EXIT_USAGE,
		     "these figures cannot be counted for a CPU, a process or a cgroup");
	if (!plan.item_count)
		errx(EXIT_USAGE, "--show load needs --cpus, --pid, --cgroup or --top-cgroups");
	plan_free(&plan);
}
