// SPDX-License-Identifier: GPL-2.0-only
/* What must hold for the plan of any options on any Zen. */
#include <string.h>
#include <sys/param.h>

#include "base/util.h"
#include "metrics/plan.h"
#include "units.h"

#define FREE_CORE_COUNTERS 5
#define MOST_METRICS 4

static void check_formula(const struct plan *plan, const struct formula *formula)
{
	for (int i = 0; i < formula->count; i++) {
		const struct step *step = &formula->steps[i];

		expect(!step->event ||
		       (step->slot >= 0 && step->slot < plan->sets[step->set].count &&
			plan->sets[step->set].events[step->slot] == step->event));
	}
}

static void check_set(const struct plan *plan, const struct event_set *set)
{
	expect(set->counters <= set->width && set->count <= GROUP_MAX);
	for (int slot = 0; slot < set->count; slot++)
		expect(!set->events[slot]->free_source == (slot < set->counters));
	expect(set->is_continuous || set->turn < plan->turns);
	for (const struct event_set *other = plan->sets + plan->first_set[set->pmu]; other < set;
	     other++)
		expect(set->is_continuous || other->is_continuous || set->turn != other->turn);
}

static void check_core(const struct plan *plan)
{
	int lasting = 0, widest = 0;

	for (const struct event_set *set = plan->sets; set < plan->sets + sets_on(plan, PMU_CORE);
	     set++) {
		lasting += set->is_continuous * set->counters;
		widest = MAX(widest, !set->is_continuous * set->counters);
		expect((set->work_slot != NO_SLOT) ==
		       (plan->has_clock && plan->capabilities.has_aperf));
		expect(set->work_slot == NO_SLOT ||
		       !strcmp(set->events[set->work_slot]->terms, "aperf"));
	}
	expect(lasting + widest <= FREE_CORE_COUNTERS + !plan->capabilities.has_aperf);
	expect(!plan->holds_back || lasting <= 2 + !plan->capabilities.has_aperf);
	expect(plan->has_clock || !(widest || plan->domains & TASKS));
	expect(!plan->has_clock ||
	       (!plan->sets[CLOCK_SET].counters && plan->sets[CLOCK_SET].is_continuous));
}

static void check_item(const struct plan *plan, const struct item *item)
{
	bool is_exact = !strcmp(item->figure.key, "ops_m_per_s") ||
			!strcmp(item->figure.key, "ipc") ||
			!strcmp(item->figure.key, "cycles_m_per_s");

	check_formula(plan, &item->formula);
	check_formula(plan, &item->nonzero);
	for (int i = 0; is_exact && i < item->formula.count; i++)
		expect(!item->formula.steps[i].event ||
		       plan->sets[item->formula.steps[i].set].is_continuous);
}

static char *random_metric(int generation)
{
	const struct definition *metric = NULL;

	for (int steps = 1 + random_below(200); steps || !metric; steps -= !!steps)
		metric = catalogue_next_metric(metric, NULL, generation);
	return (char *)metric->name;
}

void test_packing(void)
{
	static const int fabric_widths[] = { 0, 4, WIDE_FABRIC_GROUP };

	for (int i = 0; i < 300; i++) {
		struct capabilities capabilities = {
			.generation = 1 + random_below(6),
			.has_aperf = random_below(3),
			.fabric_width = fabric_widths[random_below(3)],
		};
		char *metrics[MOST_METRICS];
		struct monitor_options options = {
			.views = random_below(BIT(VIEWS)) & random_below(BIT(VIEWS)),
			.metrics = metrics,
			.metric_count =
				capabilities.generation >= 4 ? random_below(MOST_METRICS) : 0,
			.cpus = random_below(4) ? NULL : "0",
			.pid_count = !random_below(4),
			.top_cgroups = random_below(2),
			.share_percent = random_below(2) ? 5 : 100,
		};
		struct plan plan;

		for (int metric = 0; metric < options.metric_count; metric++)
			metrics[metric] = random_metric(capabilities.generation);
		plan_make(&plan, &options, capabilities);
		for (int item = 0; item < plan.item_count; item++)
			check_item(&plan, &plan.items[item]);
		for (int check = 0; check < plan.check_count; check++) {
			check_formula(&plan, &plan.checks[check].checked);
			check_formula(&plan, &plan.checks[check].reference);
		}
		for (int set = 0; set < plan.set_count; set++)
			check_set(&plan, &plan.sets[set]);
		check_core(&plan);
		plan_free(&plan);
	}
}
