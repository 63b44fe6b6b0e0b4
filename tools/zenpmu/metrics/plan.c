// SPDX-License-Identifier: GPL-2.0-only
/* Chooses the figures for what the user has asked, so that nothing else is counted. */
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "packing.h"

#define FIRST_WITH_TABLES 4
#define METRIC_DECIMALS 2

/* For perf's metrics, which say neither. */
static const struct {
	unsigned int domains;
	const char *nonzero;
} metrics_of[PMUS] = {
	[PMU_CORE] = { OF_CORES, "ls_not_halted_cyc" },
	[PMU_L3] = { OF_CCXS, L3_ACCESSES },
	[PMU_UMC] = { OF_UMCS, "umc_mem_clk" },
	[PMU_DF] = { TOTALS, LOCAL_READS },
	[PMU_POWER] = { TOTALS, NULL },
};

unsigned int chosen_scopes(const struct monitor_options *options)
{
	return (options->cpus ? BIT(CPU) | BIT(CPUS) : 0) |
	       (options->pid_count ? BIT(PROCESS) : 0) |
	       (options->cgroup_count || options->top_cgroups ? BIT(CGROUP) : 0);
}

/* A table brings the rows that sum it up. */
static unsigned int rows_of(unsigned int view_bits)
{
	unsigned int rows = 0;

	for (enum view_id view = 0; view < VIEWS; view++)
		rows |= view_bits & BIT(view) ? views[view].tables : 0;
	if (rows & (BIT(CCX) | BIT(UMC) | BIT(SOCKET)))
		rows |= TOTALS;
	return rows & BIT(CPU) ? rows | BIT(CPUS) : rows;
}

static bool uses_core(const struct formula *formula)
{
	for (int i = 0; i < formula->count; i++) {
		if (formula->steps[i].event && formula->steps[i].event->pmu == PMU_CORE)
			return true;
	}
	return false;
}

static void free_item(struct item *item)
{
	free(item->formula.steps);
	free(item->nonzero.steps);
	free(item->spare_nonzero.steps);
}

static enum reason why_unknown(const struct capabilities *capabilities)
{
	if (!capabilities->generation)
		return capabilities->not_zen;
	return capabilities->generation < FIRST_WITH_TABLES ? NEEDS_ZEN4 : NO_SUCH_EVENT;
}

static void add_item(struct plan *plan, const struct figure *figure,
		     const struct monitor_options *options)
{
	struct item item = {
		.figure = *figure,
		.domains = figure->domains & (~SCOPES | chosen_scopes(options)) &
			   rows_of(plan->views & (BIT(figure->view) | figure->other_views)),
	};

	if (!item.domains || (figure->is_only_summed && !options->most_counted))
		return;
	item.formula = formula_compile(figure->formula, &plan->capabilities);
	item.formula.is_share = figure->is_share;
	if (!item.formula.count)
		item.missing = why_unknown(&plan->capabilities);
	else if (figure->nonzero)
		item.nonzero = formula_compile(figure->nonzero, &plan->capabilities);
	if (item.formula.count && figure->spare_nonzero)
		item.spare_nonzero = formula_compile(figure->spare_nonzero, &plan->capabilities);
	/* A chosen scope takes the place of the machine. */
	if ((options->cpus || options->pid_count || options->cgroup_count) &&
	    (figure->domains & SCOPES || uses_core(&item.formula)))
		item.domains &= SCOPES;
	plan->domains |= item.domains;
	plan->core_domains |= uses_core(&item.formula) ? item.domains : 0;
	if (item.domains)
		*append(plan->items, plan->item_count) = item;
	else
		free_item(&item);
}

static void add_metric(struct plan *plan, const struct definition *metric,
		       const struct monitor_options *options)
{
	/* A metric keeps its rows on a part whose fabric cannot count it. */
	const struct capabilities server = { .generation = plan->capabilities.generation,
					     .fabric_width = 1 };
	struct figure figure = {
		.key = metric->name,
		.heading = metric->name,
		.unit = metric->unit,
		.help = interned("perf's metric %s", metric->name),
		.base_name = interned("metric_%s", metric->name),
		.decimals = METRIC_DECIMALS,
		.formula = interned("%.17g * (%s)", metric->scale, metric->formula),
		.domains = ~0U,
		.view = VIEW_METRICS,
	};
	struct formula formula;

	for (int i = 0; i < plan->item_count; i++) {
		if (plan->items[i].figure.key == metric->name)
			return;
	}
	formula = formula_compile(figure.formula, &server);
	for (int i = 0; i < formula.count; i++) {
		const struct event *event = formula.steps[i].event;

		if (event) {
			figure.domains &= metrics_of[event->pmu].domains;
			figure.spare_nonzero = metrics_of[event->pmu].nonzero;
		}
	}
	free(formula.steps);
	add_item(plan, &figure, options);
}

static void add_metrics(struct plan *plan, const char *name, const struct monitor_options *options)
{
	int generation = plan->capabilities.generation;
	const struct definition *metric = catalogue_next_metric(NULL, name, generation);

	if (!generation && plan->capabilities.not_zen == TOO_NEW)
		errx(EXIT_FAILURE, "--metric: %s", reasons[TOO_NEW].sentence);
	if (!metric && generation < FIRST_WITH_TABLES)
		errx(EXIT_FAILURE, "--metric needs an AMD Zen 4 or later");
	if (!metric)
		errx(EXIT_USAGE, "Zen %d has no metric or group '%s'; see 'zenpmu stat --list'",
		     generation, printable(name));
	for (; metric; metric = catalogue_next_metric(metric, name, generation))
		add_metric(plan, metric, options);
}

/* Any other processor shows the newest figures, as missing. */
static bool is_for(const struct figure *figure, int generation)
{
	if (!generation)
		return !figure->last_generation;
	return generation >= figure->first_generation &&
	       generation <= (figure->last_generation ?: generation);
}

static bool is_wanted(const struct figure *figure, const char *const *keys)
{
	while (keys && *keys && strcmp(*keys, figure->key))
		keys++;
	return !keys || *keys;
}

static void make_with(struct plan *plan, const struct monitor_options *options,
		      struct capabilities capabilities, enum core_layout layout)
{
	capabilities.prefers_aperf = capabilities.has_aperf && layout == OPS_BESIDE_SLICES;
	*plan = (struct plan){
		.capabilities = capabilities,
		.options = options,
		.views = options->views,
		.share_percent = options->share_percent,
		.holds_back = options->share_percent < 100,
	};
	for (size_t i = 0; i < figure_count; i++) {
		if (is_for(&figures[i], capabilities.generation) &&
		    is_wanted(&figures[i], options->keys))
			add_item(plan, &figures[i], options);
	}
	for (int i = 0; i < options->metric_count; i++)
		add_metrics(plan, options->metrics[i], options);
	add_checks(plan);
	plan->books_cgroups = plan->domains & BIT(CGROUP);
	plan->has_clock = plan->domains & TASKS || layout != NO_SLICES;
	pack_events(plan, layout);
}

static bool has_continuous_core_figure(const struct plan *plan)
{
	for (int i = 0; i < plan->item_count; i++) {
		if (plan->items[i].figure.is_continuous && uses_core(&plan->items[i].formula))
			return true;
	}
	return false;
}

void plan_make(struct plan *plan, const struct monitor_options *options,
	       struct capabilities capabilities)
{
	enum core_layout layout;

	make_with(plan, options, capabilities, NO_SLICES);
	if (core_sets_may_stay(plan))
		return;
	/* Cycles would take a third lasting counter, beside the NMI watchdog's. */
	layout = has_continuous_core_figure(plan) && !options->only_user_code ? OPS_BESIDE_SLICES
									      : ONLY_SLICES;
	plan_free(plan);
	make_with(plan, options, capabilities, layout);
}

void plan_free(struct plan *plan)
{
	for (int i = 0; i < plan->item_count; i++)
		free_item(&plan->items[i]);
	for (int i = 0; i < plan->check_count; i++) {
		free(plan->checks[i].checked.steps);
		free(plan->checks[i].reference.steps);
	}
	free(plan->items);
	free(plan->checks);
	free(plan->sets);
}

const struct item *plan_find(const struct plan *plan, const char *key)
{
	for (int i = 0; i < plan->item_count; i++) {
		if (!strcmp(plan->items[i].figure.key, key))
			return &plan->items[i];
	}
	return NULL;
}
