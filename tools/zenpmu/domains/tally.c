// SPDX-License-Identifier: GPL-2.0-only
/* Turns what the groups have counted into rates. */
#include <sys/param.h>

#include "base/util.h"
#include "sites.h"
#include "tally.h"

void add_tally(struct tally *sum, const struct tally *part)
{
	for (int i = 0; i < GROUP_MAX; i++)
		sum->per_s[i] += part->per_s[i];
	sum->groups += part->groups;
	sum->missing = sum->missing ?: part->missing;
	sum->scaled |= part->scaled;
}

void mark_lacking(const struct plan *plan, struct row *row, enum pmu pmu, enum reason why)
{
	for (int set = plan->first_set[pmu]; set < plan->first_set[pmu + 1]; set++)
		add_tally(&row->tallies[set], &(struct tally){ .missing = why });
}

static struct tally tally_of_silent(const struct monitor *monitor, const struct group *group,
				    enum pmu pmu)
{
	enum reason why = group->missing ?: group->was_missing;
	/* Offline threads and CCXs do no work, but others may still use their memory. */
	bool at_rest = pmu == PMU_CORE || (pmu == PMU_L3 && !group->count);

	why = why ?: group->interrupted ? OFFLINE : NOT_RUNNING;
	if (why != OFFLINE || !at_rest)
		return (struct tally){ .missing = why };
	/* It may have worked for much of the period, which nobody polled. */
	return (struct tally){ .scaled = group->interrupted && monitor_slices(monitor) };
}

static struct tally tally_of_cpu(const struct monitor *monitor, const struct group *group,
				 enum pmu pmu)
{
	const struct reading *gained = &group->gained;
	struct tally tally = { .groups = 1 };
	double factor = NS_PER_S;

	if (!gained->enabled_ns)
		return tally_of_silent(monitor, group, pmu);
	if (!gained->running_ns)
		return (struct tally){ .missing = NOT_RUNNING };
	tally.scaled = gained->running_ns < gained->enabled_ns || group->holding == SLICED ||
		       (group->interrupted && pmu != PMU_CORE);
	if (group->interrupted && pmu == PMU_CORE && group->holding != SLICED)
		factor *= (double)gained->enabled_ns /
			  (monitor->polled_ns - monitor->period_started_ns);
	factor /= gained->running_ns;
	for (int i = 0; i < GROUP_MAX; i++)
		tally.per_s[i] = factor * gained->values[i];
	return tally;
}

/*
 * The clocks of a thread or cgroup run only while it does. They are added before the counts are
 * scaled, since a short visit to a CPU may have found no counter there.
 */
static struct tally tally_of_tasks(const struct monitor *monitor, const struct unit *unit, int set,
				   struct row *row, double *watched_ns)
{
	double wall_ns = monitor->polled_ns - MAX(monitor->period_started_ns, unit->since_ns);
	struct tally tally = { .groups = 1, .scaled = monitor_slices(monitor) };
	struct value *cpus = &row->gauges[GAUGE_CPUS];
	double enabled_ns = 0, running_ns = 0;

	/* Its groups were opened one after another, so its first period has no sharp start. */
	tally.scaled |= unit->since_ns > monitor->period_started_ns;
	if (monitor_slices(monitor))
		wall_ns = monitor->slice.took_ns[set];
	for (int site = 0; site < unit->site_count; site++) {
		const struct group *group = &unit->sites[site].groups[set];

		if (group->missing != OFFLINE && group->missing != GONE)
			tally.missing = tally.missing ?: group->missing;
		tally.scaled |= group->interrupted;
		enabled_ns += group->gained.enabled_ns;
		running_ns += group->gained.running_ns;
		for (int i = 0; group->gained.running_ns && i < GROUP_MAX; i++)
			tally.per_s[i] += group->gained.values[i];
	}
	if (wall_ns <= 0)
		return (struct tally){ .missing = NOT_RUNNING };
	if (tally.missing) {
		cpus->missing = *watched_ns ? PRESENT : tally.missing;
		return tally;
	}
	*cpus = (struct value){ (cpus->number * *watched_ns + enabled_ns) / (*watched_ns + wall_ns),
				PRESENT, tally.scaled };
	*watched_ns += wall_ns;
	row->has_slept |= !enabled_ns;
	if (enabled_ns && !running_ns)
		tally.missing = NOT_RUNNING;
	tally.scaled |= running_ns < enabled_ns;
	for (int i = 0; running_ns && i < GROUP_MAX; i++)
		tally.per_s[i] *= enabled_ns / running_ns * NS_PER_S / wall_ns;
	return tally;
}

/* Before the first period, a clock can have stood only for the moment since its group was opened. */
static bool has_sound_clocks(const struct monitor *monitor, const struct unit *unit)
{
	bool is_first = monitor->period_started_ns == monitor->started_ns;

	for (int site = 0; site < unit->site_count; site++) {
		for (int set = 0; set < sets_on(&monitor->plan, PMU_CORE); set++) {
			const struct group *group = &unit->sites[site].groups[set];

			if (group->clock_stands || (group->clock_stood && !is_first))
				return false;
		}
	}
	return true;
}

void tally_unit(struct row *row, const struct monitor *monitor, enum domain domain,
		const struct unit *unit)
{
	const struct plan *plan = &monitor->plan;
	double watched_ns = 0;

	if (domain == CGROUP && !has_sound_clocks(monitor, unit)) {
		row->gauges[GAUGE_CPUS].missing = UNAVAILABLE;
		mark_lacking(plan, row, PMU_CORE, UNAVAILABLE);
		return;
	}
	row->gauges[GAUGE_CPUS].missing = NOT_RUNNING;
	for (int i = 0; i < plan->set_count; i++) {
		const struct set *set = &plan->sets[i];
		int index = i - plan->first_set[set->pmu];

		if (!counts_set(domain, set))
			continue;
		if (BIT(domain) & TASKS) {
			row->tallies[i] = tally_of_tasks(monitor, unit, index, row, &watched_ns);
			continue;
		}
		for (const struct site *site = unit->sites; site < unit->sites + unit->site_count;
		     site++) {
			if (site->pmu == set->pmu) {
				struct tally part =
					tally_of_cpu(monitor, &site->groups[index], set->pmu);

				add_tally(&row->tallies[i], &part);
			}
		}
	}
}
