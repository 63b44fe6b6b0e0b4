// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "base/array.h"
#include "counting/tallies.h"
#include "ranking.h"

struct score {
	struct workload *workload;
	double number, busy_ns;
};

/* A rate that is too uncertain to be shown may still be the highest. A ratio is then only noise. */
static double number_of(const struct monitor *monitor, const struct item *item,
			const struct members *members)
{
	const struct account **accounts = new_array(members->count, sizeof(*accounts));
	struct tally *tallies = new_array(monitor->plan.set_count, sizeof(*tallies));
	struct value gauges[GAUGES] = {
		[GAUGE_DURATION_S].number = 1,
		[GAUGE_P0_MHZ].number = 1,
	};
	struct value value;

	for (int i = 0; i < members->count; i++)
		accounts[i] = members->entries[i].account;
	tally_accounts(&monitor->counting, accounts, members->count, 0, tallies,
		       &gauges[GAUGE_CPUS]);
	value = formula_evaluate(&item->formula, tallies, gauges, ALL_PORTS);
	for (int set = 0; set < monitor->plan.set_count; set++)
		tally_free(&tallies[set]);
	free(tallies);
	free(accounts);
	return !value.missing || (value.is_withheld && item->figure.counter_name) ? value.number
										  : -1;
}

static int highest_first(const void *left, const void *right)
{
	const struct score *a = left, *b = right;

	return COMPARE(b->number, a->number)
		       ?: COMPARE(b->busy_ns, a->busy_ns) ?: strcmp(a->workload->path, b->workload->path);
}

struct workload **rank_workloads(const struct monitor *monitor, const struct listing *listing,
				 int *count)
{
	const struct item *item =
		monitor->options.sort ? plan_find(&monitor->plan, monitor->options.sort) : NULL;
	struct score *scores = NULL;
	struct workload **ranked;
	struct members members;

	*count = 0;
	for (int first = listing->lost_count; first < listing->count; first += members.count) {
		struct score score = {};

		members = members_from(listing, first, monitor->options.unfolding == ONLY_PARTS);
		score.workload = members.workload;
		for (int i = 0; i < members.count; i++)
			score.busy_ns += members.entries[i].account->busy_ns;
		if (!score.busy_ns || !strcmp(score.workload->path, "/"))
			continue;
		if (item && !item->missing)
			score.number = number_of(monitor, item, &members);
		*append(scores, *count) = score;
	}
	sort_array(scores, *count, highest_first);
	ranked = new_array(*count, sizeof(*ranked));
	for (int i = 0; i < *count; i++)
		ranked[i] = scores[i].workload;
	free(scores);
	return ranked;
}
