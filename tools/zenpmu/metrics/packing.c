// SPDX-License-Identifier: GPL-2.0-only
/*
 * The events of one formula go into one set if they fit, so that they count at the same time.
 * Otherwise, as in a sum over all channels, each goes wherever there is room. The fraction that
 * ends a formula is placed as a formula of its own.
 */
#include "base/array.h"
#include "packing.h"

/* The first event of @pmu from @step on, or NULL. */
static struct step *event_from(struct step *step, const struct formula *formula, enum pmu pmu)
{
	for (; step < formula->steps + formula->count; step++) {
		if (step->operation == PUSH_EVENT && step->event->pmu == pmu)
			return step;
	}
	return NULL;
}

#define for_each_event_step(name, formula, pmu)                                                    \
	for (struct step *name = event_from((formula)->steps, formula, pmu); name;                 \
	     name = event_from(name + 1, formula, pmu))

static struct set empty_set(const struct plan *plan, enum pmu pmu)
{
	int width = pmu == PMU_DF ? plan->fabric_width : pmu_kinds[pmu].group_size;

	return (struct set){ pmu, .width = width, .is_steady = true };
}

static int slot_of(const struct set *set, const struct event *event)
{
	for (int slot = 0; slot < set->count; slot++) {
		if (set->events[slot] == event)
			return slot;
	}
	return -1;
}

static bool add_event(struct set *set, const struct event *event)
{
	if (slot_of(set, event) >= 0)
		return true;
	if (!event->free_source && set->counters++ == set->width)
		return false;
	set->events[set->count++] = event;
	return true;
}

/* Leaves @set in no defined state if they do not fit. */
static bool add_events(struct set *set, const struct formula *formula)
{
	for_each_event_step(step, formula, set->pmu) {
		if (!add_event(set, step->event))
			return false;
	}
	return true;
}

/* A set that has all the events already comes before one that has room for them. */
static int find_set(struct plan *plan, const struct formula *formula, enum pmu pmu, bool is_steady)
{
	int roomy = plan->set_count;

	for (int i = plan->first_set[pmu]; i < plan->set_count; i++) {
		struct set grown = plan->sets[i];

		if (!add_events(&grown, formula))
			continue;
		if (grown.count == plan->sets[i].count)
			return i;
		if (i < roomy)
			roomy = i;
	}
	if (roomy == plan->set_count)
		*append(plan->sets, plan->set_count) = empty_set(plan, pmu);
	plan->sets[roomy].is_steady &= is_steady;
	add_events(&plan->sets[roomy], formula);
	return roomy;
}

static void place_together(struct plan *plan, const struct item *item,
			   const struct formula *formula, enum pmu pmu)
{
	int set = find_set(plan, formula, pmu, item->figure.is_steady && formula != &item->witness);

	plan->sets[set].domains |= item->domains;
	for_each_event_step(step, formula, pmu)
		step->set = set;
}

/* How many events it has on @pmu, or more than a set holds. */
static int size_of(const struct plan *plan, const struct formula *formula, enum pmu pmu)
{
	struct set alone = empty_set(plan, pmu);

	return add_events(&alone, formula) ? alone.count : GROUP_MAX + 1;
}

static void place(struct plan *plan, const struct item *item, const struct formula *formula,
		  enum pmu pmu)
{
	int size = size_of(plan, formula, pmu);

	if (size > GROUP_MAX) {
		for_each_event_step(step, formula, pmu)
			place_together(plan, item, &(struct formula){ step, 1 }, pmu);
	} else if (size) {
		place_together(plan, item, formula, pmu);
	}
}

static struct formula part_of(const struct formula *formula, bool fraction)
{
	int whole = 0;

	while (whole < formula->count && !formula->steps[whole].in_fraction)
		whole++;
	if (fraction)
		return (struct formula){ formula->steps + whole, formula->count - whole };
	return (struct formula){ formula->steps, whole };
}

/* Large formulas go first, since small ones then often find their events placed. */
static void place_items(struct plan *plan, enum pmu pmu, bool steady)
{
	for (int size = GROUP_MAX + 1; size > 0; size--) {
		for (int i = 0; i < 2 * plan->item_count; i++) {
			const struct item *item = &plan->items[i / 2];
			struct formula part = part_of(&item->formula, i % 2);

			if (item->figure.is_steady == steady && size_of(plan, &part, pmu) == size)
				place(plan, item, &part, pmu);
		}
	}
}

/* A set that processes and cgroups do not count yet would be a further group for them. */
static bool has_room_for(const struct plan *plan, const struct formula *formula, enum pmu pmu,
			 unsigned int domains)
{
	for (int i = plan->first_set[pmu]; i < plan->set_count; i++) {
		struct set grown = plan->sets[i];

		if (add_events(&grown, formula) && !(domains & TASKS & ~grown.domains))
			return true;
	}
	return false;
}

static void place_witness(struct plan *plan, struct item *item, enum pmu pmu)
{
	struct formula spare = item->spare_witness;

	if (size_of(plan, &spare, pmu) && has_room_for(plan, &spare, pmu, item->domains)) {
		item->spare_witness = item->witness;
		item->witness = spare;
		item->figure.witness = item->figure.spare_witness;
	}
	place(plan, item, &item->witness, pmu);
}

/* The leader is the first figure's event. It must take a counter, or the group is a software one. */
static void order_set(const struct plan *plan, struct set *set)
{
	struct set ordered = *set;

	ordered.count = ordered.counters = 0;
	for (int pass = 0; pass < 2; pass++) {
		for (int i = 0; i < 2 * plan->item_count; i++) {
			const struct item *item = &plan->items[i % plan->item_count];

			for_each_event_step(step,
					    i < plan->item_count ? &item->formula : &item->witness,
					    set->pmu) {
				if ((pass || !step->event->free_source) &&
				    slot_of(set, step->event) >= 0)
					add_event(&ordered, step->event);
			}
		}
	}
	*set = ordered;
}

static void find_slots(const struct plan *plan, const struct formula *formula, enum pmu pmu)
{
	for_each_event_step(step, formula, pmu)
		step->slot = slot_of(&plan->sets[step->set], step->event);
}

/* Core groups may need every counter, so none stays while others take turns. */
static void limit_steady_sets(struct plan *plan, enum pmu pmu)
{
	struct set *first = plan->sets + plan->first_set[pmu], *end = plan->sets + plan->set_count;
	bool may_stay = true;
	int held = 0;

	for (struct set *set = first; set < end; set++) {
		held += set->is_steady * set->counters;
		may_stay &= pmu != PMU_CORE || (set->is_steady && !(set->domains & TASKS));
	}
	for (struct set *set = first; set < end; set++)
		set->is_steady &= may_stay && held <= pmu_kinds[pmu].kept_counters;
}

void pack_events(struct plan *plan)
{
	for (enum pmu pmu = 0; pmu < PMUS; pmu++) {
		place_items(plan, pmu, true);
		place_items(plan, pmu, false);
		for (int i = 0; i < plan->item_count; i++)
			place_witness(plan, &plan->items[i], pmu);
		for (int i = plan->first_set[pmu]; i < plan->set_count; i++)
			order_set(plan, &plan->sets[i]);
		for (int i = 0; i < plan->item_count; i++) {
			find_slots(plan, &plan->items[i].formula, pmu);
			find_slots(plan, &plan->items[i].witness, pmu);
		}
		limit_steady_sets(plan, pmu);
		plan->first_set[pmu + 1] = plan->set_count;
	}
}
