// SPDX-License-Identifier: GPL-2.0-only
/* Chooses the figures for what the user has asked, so that nothing else is counted. */
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "catalogue.h"
#include "packing.h"

#define FIRST_WITH_TABLES 4
#define METRIC_DECIMALS 2

static const unsigned int domains_of_pmu[PMUS] = {
	[PMU_CORE] = OF_CORES, [PMU_L3] = OF_CCXS,   [PMU_UMC] = OF_UMCS,
	[PMU_DF] = TOTALS,     [PMU_POWER] = TOTALS,
};

static const char *const witness_of_pmu[PMUS] = {
	[PMU_CORE] = "ls_not_halted_cyc",
	[PMU_L3] = L3_ACCESSES,
	[PMU_UMC] = "umc_mem_clk",
	[PMU_DF] = LOCAL_READS,
};

unsigned int wished_scopes(const struct wishes *wishes)
{
	return (wishes->cpus ? BIT(CPU) | BIT(CPUS) : 0) | (wishes->pid_count ? BIT(PROCESS) : 0) |
	       (wishes->cgroup_count || wishes->top_cgroups ? BIT(CGROUP) : 0);
}

/* A table brings the rows that sum it up. */
static unsigned int rows_of(unsigned int page_bits)
{
	unsigned int rows = 0;

	for (enum page_id page = 0; page < PAGES; page++)
		rows |= page_bits & BIT(page) ? pages[page].tables : 0;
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
	free(item->witness.steps);
	free(item->spare_witness.steps);
}

static void add_item(struct plan *plan, const struct figure *figure, const struct wishes *wishes,
		     int generation)
{
	struct item item = {
		.figure = *figure,
		.domains = figure->domains & (~SCOPES | wished_scopes(wishes)) &
			   rows_of(plan->pages & (BIT(figure->page) | figure->other_pages)),
	};

	if (!item.domains)
		return;
	item.formula = formula_compile(figure->formula, generation);
	if (!item.formula.count)
		item.missing = !generation			? NOT_ZEN
			       : generation < FIRST_WITH_TABLES ? NEEDS_ZEN4
								: NO_SUCH_EVENT;
	else if (figure->witness)
		item.witness = formula_compile(figure->witness, generation);
	if (item.formula.count && figure->spare_witness)
		item.spare_witness = formula_compile(figure->spare_witness, generation);
	/* A chosen scope takes the place of the machine, whose groups would crowd it out. */
	if ((wishes->cpus || wishes->pid_count || wishes->cgroup_count) &&
	    (figure->domains & SCOPES || uses_core(&item.formula)))
		item.domains &= SCOPES;
	plan->domains |= item.domains;
	if (item.domains)
		*append(plan->items, plan->item_count) = item;
	else
		free_item(&item);
}

static void add_metric(struct plan *plan, const struct definition *metric,
		       const struct wishes *wishes, int generation)
{
	struct figure figure = {
		metric->name,
		metric->name,
		metric->unit,
		interned("perf's metric %s", metric->name),
		interned("metric_%s", metric->name),
		"",
		.decimals = METRIC_DECIMALS,
		.formula = interned("%.17g * (%s)", metric->scale, metric->formula),
		.domains = ~0U,
		.page = PAGE_METRICS,
	};
	struct formula formula;

	for (int i = 0; i < plan->item_count; i++) {
		if (plan->items[i].figure.key == metric->name)
			return;
	}
	formula = formula_compile(figure.formula, generation);
	for (int i = 0; i < formula.count; i++) {
		const struct event *event = formula.steps[i].event;

		if (event) {
			figure.domains &= domains_of_pmu[event->pmu];
			figure.spare_witness = witness_of_pmu[event->pmu];
		}
	}
	free(formula.steps);
	add_item(plan, &figure, wishes, generation);
}

static void add_metrics(struct plan *plan, const char *name, const struct wishes *wishes,
			int generation)
{
	const struct definition *metric = catalogue_next_metric(NULL, name, generation);

	if (!metric && generation < FIRST_WITH_TABLES)
		errx(EXIT_FAILURE, "--metric needs an AMD Zen 4 or later");
	if (!metric)
		errx(EXIT_USAGE, "Zen %d has no metric or group '%s'; see 'zenpmu stat --list'",
		     generation, printable(name));
	for (; metric; metric = catalogue_next_metric(metric, name, generation))
		add_metric(plan, metric, wishes, generation);
}

/* Any other processor shows the newest figures, as missing. */
static bool is_for(const struct figure *figure, int generation)
{
	if (!generation)
		return !figure->last_generation;
	return generation >= figure->first_generation &&
	       generation <= (figure->last_generation ?: generation);
}

void plan_make(struct plan *plan, const struct wishes *wishes, int generation, int fabric_width)
{
	*plan = (struct plan){ .pages = wishes->pages, .fabric_width = fabric_width };
	for (size_t i = 0; i < figure_count; i++) {
		if (is_for(&figures[i], generation))
			add_item(plan, &figures[i], wishes, generation);
	}
	for (int i = 0; i < wishes->metric_count; i++)
		add_metrics(plan, wishes->metrics[i], wishes, generation);
	pack_events(plan);
}

void plan_free(struct plan *plan)
{
	for (int i = 0; i < plan->item_count; i++)
		free_item(&plan->items[i]);
	free(plan->items);
	free(plan->sets);
}
