// SPDX-License-Identifier: GPL-2.0-only
/* --by */
#include "addresses.h"
#include "filter.h"
#include "print.h"
#include "views.h"

#define TEXT_ROWS 25

struct grouping {
	struct groups units[NR_UNITS];
	/* The only unit, if one pass may be enough. */
	struct groups *by_address;
	struct addresses addresses;
};

static void check_sort(const struct ibs_options *options, const struct groups units[NR_UNITS])
{
	if (options->sort && !groups_can_sort_by(&units[UNIT_OP], options->sort) &&
	    !groups_can_sort_by(&units[UNIT_FETCH], options->sort))
		errx(EXIT_USAGE,
		     "--sort takes share, samples, or one of the keys or latencies that are shown, not '%s'",
		     options->sort);
}

static void start(struct job *job)
{
	struct grouping *grouping = job->state = new_array(1, sizeof(*grouping));
	const struct ibs_options *options = job->options;
	const struct names *keys = &options->keys;
	int nr_units = 0, nr_grouped = 0;

	if (keys->count > MAX_KEYS)
		errx(EXIT_USAGE, "%s takes at most %d keys", keys->option, MAX_KEYS);
	for (size_t i = 0; i < keys->count; i++)
		key_require(job, keys->all[i], keys->option);
	request_require(&options->request, job->columns);
	for (enum unit unit = 0; unit < NR_UNITS; unit++) {
		struct groups *groups = &grouping->units[unit];

		if (!job->columns[unit].count)
			continue;
		nr_grouped += groups_init(groups, job, unit, keys, &options->request);
		grouping->by_address = !nr_units++ && groups_are_of_places(groups) ? groups : NULL;
	}
	if (!nr_grouped)
		errx(EXIT_USAGE, "%s: no unit has all of these keys", keys->option);
	if (filter_needs_history(&options->conditions))
		grouping->by_address = NULL;
	check_sort(options, grouping->units);
}

static void preview(struct job *job, const struct sample *const *samples, size_t count)
{
	struct grouping *grouping = job->state;

	if (grouping->by_address)
		addresses_add(&grouping->addresses, job->recording, samples, count);
}

static bool is_complete(struct job *job)
{
	struct grouping *grouping = job->state;
	struct addresses *addresses = &grouping->addresses;
	bool is_named = grouping->by_address && addresses_name(addresses, &job->resolver);

	for (size_t i = 0; is_named && i < addresses->count; i++)
		groups_add_place(grouping->by_address, addresses->all[i].place,
				 addresses->all[i].amount);
	addresses_free(addresses);
	return is_named;
}

static void add(struct job *job, const struct sample *const *samples, size_t count)
{
	struct grouping *grouping = job->state;

	for (size_t i = 0; i < count; i++) {
		if (grouping->units[samples[i]->unit].pmu)
			groups_add(&grouping->units[samples[i]->unit], samples[i]);
	}
}

static void finish(struct job *job)
{
	const struct ibs_options *options = job->options;
	size_t top = options->request.top ?: options->output == OUTPUT_TEXT ? TEXT_ROWS : SIZE_MAX;
	struct grouping *grouping = job->state;
	struct groups *units = grouping->units;

	for (enum unit unit = 0; unit < NR_UNITS; unit++)
		groups_sort(&units[unit], options->sort, top);
	if (options->output == OUTPUT_JSON)
		print_groups_json(job->recording, units);
	else if (options->output == OUTPUT_CSV)
		print_groups_csv(units);
	for (enum unit unit = 0; unit < NR_UNITS; unit++) {
		if (options->output == OUTPUT_TEXT && units[unit].pmu)
			print_groups_text(&units[unit]);
		groups_free(&units[unit]);
	}
	free(grouping);
}

const struct ibs_view groups_view = {
	.start = start, .preview = preview, .is_complete = is_complete, .add = add, .finish = finish
};
