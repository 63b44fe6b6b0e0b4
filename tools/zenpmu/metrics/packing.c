// SPDX-License-Identifier: GPL-2.0-only
/*
 * The events of one formula go into one set if they fit, so that they count at the same time.
 * Otherwise, as in a sum over all channels, each goes wherever there is room. The fraction that
 * ends a formula is placed as a formula of its own.
 */
#include <sys/param.h>

#include "base/array.h"
#include "packing.h"

/* One PMU of a plan, while its sets are made. */
struct packer {
	struct plan *plan;
	enum pmu pmu;
	/* What each new set starts as. */
	struct event_set empty;
};

/* The first event of @pmu from @step on, or NULL. */
static struct step *event_from(struct step *step, const struct formula *formula, enum pmu pmu)
{
	for (; formula->count && step < formula->steps + formula->count; step++) {
		if (step->operation == PUSH_EVENT && step->event->pmu == pmu)
			return step;
	}
	return NULL;
}

#define for_each_event_step(name, formula, pmu)                                                    \
	for (struct step *name = event_from((formula)->steps, formula, pmu); name;                 \
	     name = event_from(name + 1, formula, pmu))

static int slot_of(const struct event_set *set, const struct event *event)
{
	for (int slot = 0; slot < set->count; slot++) {
		if (set->events[slot] == event)
			return slot;
	}
	return NO_SLOT;
}

/* The events that take a counter come first. With another leader, the group would be a software one. */
static bool add_event(struct event_set *set, const struct event *event)
{
	int slot;

	if (slot_of(set, event) != NO_SLOT)
		return true;
	if (!event->free_source && set->counters == set->width)
		return false;
	slot = event->free_source ? set->count : set->counters++;
	for (int i = set->count++; i > slot; i--)
		set->events[i] = set->events[i - 1];
	set->events[slot] = event;
	return true;
}

/* Leaves @set in no defined state if they do not fit. */
static bool add_events(struct event_set *set, const struct formula *formula)
{
	for_each_event_step(step, formula, set->pmu) {
		if (!add_event(set, step->event))
			return false;
	}
	return true;
}

/* A set that has all the events already comes before one that has room for them. NULL if none has. */
static struct event_set *find_room(const struct packer *packer, const struct formula *formula)
{
	struct event_set *roomy = NULL;

	for (int i = packer->plan->first_set[packer->pmu]; i < packer->plan->set_count; i++) {
		struct event_set *set = &packer->plan->sets[i], grown = *set;

		if (!add_events(&grown, formula))
			continue;
		if (grown.count == set->count)
			return set;
		roomy = roomy ?: set;
	}
	return roomy;
}

static struct event_set *add_set(const struct packer *packer, int width, bool is_continuous)
{
	struct event_set *set = append(packer->plan->sets, packer->plan->set_count);

	*set = packer->empty;
	set->width = width;
	set->is_continuous = is_continuous;
	return set;
}

static void place_together(const struct packer *packer, const struct formula *formula,
			   bool is_continuous)
{
	struct event_set *set =
		find_room(packer, formula) ?: add_set(packer, packer->empty.width, is_continuous);

	add_events(set, formula);
	for_each_event_step(step, formula, packer->pmu)
		step->set = set - packer->plan->sets;
}

/* How many events it has on the PMU, or more than a set holds. */
static int size_of(const struct packer *packer, const struct formula *formula)
{
	struct event_set alone = { .pmu = packer->pmu, .width = packer->empty.width };

	return add_events(&alone, formula) ? alone.count : GROUP_MAX + 1;
}

static void place(const struct packer *packer, const struct formula *formula, bool is_continuous)
{
	int size = size_of(packer, formula);

	if (size > GROUP_MAX) {
		for_each_event_step(step, formula, packer->pmu)
			place_together(packer, &(struct formula){ .steps = step, .count = 1 },
				       is_continuous);
	} else if (size) {
		place_together(packer, formula, is_continuous);
	}
}

static struct formula part_of(const struct formula *formula, bool fraction)
{
	int whole = 0;

	while (whole < formula->count && !formula->steps[whole].in_fraction)
		whole++;
	if (fraction && whole < formula->count)
		return (struct formula){ .steps = formula->steps + whole,
					 .count = formula->count - whole };
	return (struct formula){ .steps = formula->steps, .count = fraction ? 0 : whole };
}

/* Large formulas go first, since small ones then often find their events placed. */
static void place_items(const struct packer *packer, bool continuous)
{
	for (int size = GROUP_MAX + 1; size > 0; size--) {
		for (int i = 0; i < 2 * packer->plan->item_count; i++) {
			const struct item *item = &packer->plan->items[i / 2];
			struct formula part = part_of(&item->formula, i % 2);

			if (item->figure.is_continuous == continuous &&
			    size_of(packer, &part) == size)
				place(packer, &part, continuous);
		}
	}
}

static void place_nonzero(const struct packer *packer, struct item *item)
{
	struct formula spare = item->spare_nonzero;

	if (size_of(packer, &spare) && find_room(packer, &spare)) {
		item->spare_nonzero = item->nonzero;
		item->nonzero = spare;
		item->figure.nonzero = item->figure.spare_nonzero;
	}
	place(packer, &item->nonzero, false);
}

static void find_slots(const struct packer *packer, const struct formula *formula)
{
	for_each_event_step(step, formula, packer->pmu)
		step->slot = slot_of(&packer->plan->sets[step->set], step->event);
}

static void place_all(const struct packer *packer)
{
	struct plan *plan = packer->plan;

	place_items(packer, true);
	place_items(packer, false);
	for (int i = 0; i < plan->item_count; i++)
		place_nonzero(packer, &plan->items[i]);
	for (int i = 0; i < plan->check_count; i++) {
		place(packer, &plan->checks[i].checked, false);
		place(packer, &plan->checks[i].reference, false);
	}
	for (int i = 0; i < plan->item_count; i++) {
		find_slots(packer, &plan->items[i].formula);
		find_slots(packer, &plan->items[i].nonzero);
	}
	for (int i = 0; i < plan->check_count; i++) {
		find_slots(packer, &plan->checks[i].checked);
		find_slots(packer, &plan->checks[i].reference);
	}
	plan->first_set[packer->pmu + 1] = plan->set_count;
}

/* Without APERF, cycles take a counter too. That is in a guest, whose NMI watchdog is usually off. */
static int kept_core_counters(const struct plan *plan)
{
	return pmu_kinds[PMU_CORE].kept_counters + !plan->capabilities.has_aperf;
}

static void pack_core(struct plan *plan, enum core_layout layout)
{
	const struct definition *aperf =
		plan->has_clock ? catalogue_find("aperf", &plan->capabilities) : NULL;
	struct packer packer = {
		.plan = plan,
		.pmu = PMU_CORE,
		.empty = { .pmu = PMU_CORE, .width = pmu_kinds[PMU_CORE].group_size },
	};
	int lasting;

	if (aperf)
		add_event(&packer.empty, &aperf->event);
	if (plan->has_clock)
		add_set(&packer, 0, true);
	if (layout == OPS_BESIDE_SLICES) {
		add_set(&packer, kept_core_counters(plan), true);
		packer.empty.width -= pmu_kinds[PMU_CORE].kept_counters;
	}
	lasting = plan->set_count;
	place_all(&packer);
	for (int i = 0; i < plan->set_count; i++) {
		struct event_set *set = &plan->sets[i];

		set->work_slot = aperf ? slot_of(set, &aperf->event) : NO_SLOT;
		set->is_continuous = i < lasting || layout == NO_SLICES;
		if (!set->is_continuous)
			set->turn = plan->turns++;
	}
}

/* Unless the plan holds back, the kernel rotates these sets. That needs no call of ours. */
static void pack_uncore(struct plan *plan, enum pmu pmu)
{
	int width = pmu == PMU_DF ? plan->capabilities.fabric_width : pmu_kinds[pmu].group_size;
	int held = 0, turn = 0;

	place_all(
		&(struct packer){ .plan = plan,
				  .pmu = pmu,
				  .empty = { .pmu = pmu, .width = width, .work_slot = NO_SLOT } });
	for (int i = plan->first_set[pmu]; i < plan->set_count; i++) {
		struct event_set *set = &plan->sets[i];

		held += set->counters;
		set->is_continuous = !plan->holds_back ||
				     (set->is_continuous && held <= pmu_kinds[pmu].kept_counters);
		/* A UMC may turn out to have no counters to spare. */
		if (!set->is_continuous || (plan->holds_back && pmu == PMU_UMC))
			set->turn = turn++;
	}
	plan->turns = MAX(plan->turns, turn);
}

void pack_events(struct plan *plan, enum core_layout layout)
{
	pack_core(plan, layout);
	for (enum pmu pmu = PMU_CORE + 1; pmu < PMUS; pmu++)
		pack_uncore(plan, pmu);
}

bool core_sets_may_stay(const struct plan *plan)
{
	int counters = 0;

	for (int set = 0; set < sets_on(plan, PMU_CORE); set++)
		counters += plan->sets[set].counters;
	return counters <=
	       (plan->holds_back ? kept_core_counters(plan) : pmu_kinds[PMU_CORE].group_size);
}
