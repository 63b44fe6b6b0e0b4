// SPDX-License-Identifier: GPL-2.0-only
/*
 * A workload, one of its parts, or a cgroup with all that is below it. The ledger has an account for
 * each cgroup that has run, so the rows are chosen when a period has ended. Accounts are matched by
 * path, and so a cgroup that is made again under its name goes on in the same row.
 */
#include <string.h>
#include <sys/param.h>

#include "base/array.h"
#include "base/sysfs.h"
#include "base/text.h"
#include "counting/tallies.h"
#include "ranking.h"
#include "report.h"
#include "roster.h"
#include "workloads/cgroup-tree.h"

#define LOST_NAME "(lost)"
/* The row that says why --top-cgroups finds none. */
#define ANY_NAME "*"
/* Less than this may have been used just outside the period. */
#define SURE_USAGE_US 50000
/* Prometheus is to see the last value of a counter, and a service that restarts is to keep its own. */
#define GRACE_NS (300 * NS_PER_S)

struct cgroup_row {
	const struct workload *workload;
	enum standing standing;
	/* What was lost may have been this row's. */
	double lost_ns;
	const struct account **accounts;
	int count;
};

struct cgroup_watch {
	enum reason missing;
	/* Some record has named a cgroup below the top. */
	bool is_proven;
	/* From then on, the counters of what was lost go on. */
	bool has_lost;
	uint64_t usage_us;
	struct workloads workloads;
	/* That of --top-cgroups, and then one for each -G. */
	struct roster rosters[];
};

/* While the rows of a period are made. */
struct rows {
	struct monitor *monitor;
	struct cgroup_watch *watch;
	struct listing listing;
	/* How many of them -G has chosen. No path gets a second row. */
	int chosen_count;
};

/* NULL if the path has a row already. */
static struct cgroup_row *add_row(struct rows *rows, const char *path, enum standing standing,
				  enum reason missing)
{
	char *name = printable_copy(path);
	struct cgroup_row *row;
	struct unit *unit;

	for (int i = 0; standing != PART_OF_LAST && i < rows->chosen_count; i++) {
		if (!strcmp(rows->monitor->units[CGROUP][i].name, name)) {
			free(name);
			return NULL;
		}
	}
	unit = add_unit(rows->monitor, CGROUP, NOWHERE, NOWHERE);
	unit->name = name;
	unit->missing = missing;
	unit->state = row = new_array(1, sizeof(*row));
	row->standing = standing;
	row->lost_ns = *path == '/' ? rows->listing.lost_ns : 0;
	return row;
}

static void join(struct cgroup_row *row, struct entry *entry)
{
	*append(row->accounts, row->count) = entry->account;
	entry->is_shown = true;
}

static bool add_members(struct rows *rows, struct members members, enum standing standing,
			enum reason missing)
{
	struct cgroup_row *row = add_row(rows, members.workload->path, standing, missing);

	if (row)
		row->workload = members.workload;
	for (int i = 0; row && i < members.count; i++)
		join(row, &members.entries[i]);
	return row;
}

static void add_parts(struct rows *rows, struct members whole)
{
	int first = whole.entries - rows->listing.entries;
	struct members part;

	for (int done = 0; done < whole.count; done += part.count) {
		part = members_from(&rows->listing, first + done, true);
		add_members(rows, part, PART_OF_LAST, PRESENT);
	}
}

static void add_workload(struct rows *rows, struct workload *workload, enum standing standing)
{
	enum unfolding unfolding = rows->monitor->options.unfolding;
	struct members members = members_of(&rows->listing, workload, unfolding == ONLY_PARTS);

	if (add_members(rows, members, standing, members.count ? PRESENT : rows->watch->missing) &&
	    unfolding == WORKLOADS_AND_PARTS && members.count && !workload->whole)
		add_parts(rows, members);
}

static void add_parts_within(struct rows *rows, const char *path)
{
	struct members part;

	for (int first = rows->listing.lost_count; first < rows->listing.count;
	     first += part.count) {
		part = members_from(&rows->listing, first, true);
		if (cgroup_is_within(part.workload->path, path))
			add_members(rows, part, PART_OF_LAST, PRESENT);
	}
}

static void add_subtree(struct rows *rows, const char *path)
{
	struct cgroup_row *row = add_row(rows, path, SHOWN, PRESENT);
	const struct workload *workload = workloads_find(&rows->watch->workloads, path);

	if (!row)
		return;
	row->workload = strcmp(workload->path, path) ? NULL : workload;
	for (int i = rows->listing.lost_count; i < rows->listing.count; i++) {
		if (cgroup_is_within(rows->listing.entries[i].path, path))
			join(row, &rows->listing.entries[i]);
	}
	if (!row->count)
		rows->monitor->units[CGROUP][rows->monitor->unit_counts[CGROUP] - 1].missing =
			cgroup_exists(path) ? rows->watch->missing : GONE;
	else if (rows->monitor->options.unfolding == WORKLOADS_AND_PARTS)
		add_parts_within(rows, path);
}

struct matches {
	const struct monitor *monitor;
	const struct choice *choice;
	struct workload **found;
	int count;
};

static void note_match(void *context, __attribute__((unused)) uint64_t id, const char *path)
{
	struct matches *matches = context;
	struct cgroup_watch *watch = matches->monitor->states[CGROUP];
	struct workload *part = workloads_find(&watch->workloads, path), *match = part;

	if (!choice_has(matches->choice, &watch->workloads, path))
		return;
	if (matches->monitor->options.unfolding != ONLY_PARTS)
		match = choice_match(matches->choice, part);
	for (int i = matches->count; i--;) {
		if (matches->found[i] == match)
			return;
	}
	*append(matches->found, matches->count) = match;
}

/* A match keeps its row for as long as its cgroup exists. */
static void seat_matches(struct matches *matches, struct roster *roster)
{
	struct cgroup_watch *watch = matches->monitor->states[CGROUP];

	roster_update(roster, &watch->workloads,
		      &(struct seating){ .ranked = matches->found,
					 .count = matches->count,
					 .most_seats = MAX_WORKLOADS,
					 .now_ns = matches->monitor->counting.polled_ns });
	free(matches->found);
}

static bool is_one_subtree(const struct monitor *monitor, const struct choice *choice)
{
	return !choice->name && monitor->options.unfolding != ONLY_PARTS;
}

static void add_chosen(struct rows *rows, const struct choice *choice, struct roster *roster)
{
	struct matches matches = { .monitor = rows->monitor, .choice = choice };

	if (is_one_subtree(rows->monitor, choice)) {
		add_subtree(rows, choice->path);
		return;
	}
	for (int i = rows->listing.lost_count; i < rows->listing.count; i++)
		note_match(&matches, 0, rows->listing.entries[i].path);
	seat_matches(&matches, roster);
	for (int i = 0; i < roster->count; i++)
		add_workload(rows, roster->seats[i].workload, SHOWN);
	if (!roster->count)
		add_subtree(rows, choice->path);
}

/* With the row of all others, each account is in one row, and so the rows add up to the machine. */
static void add_ranked(struct rows *rows)
{
	const struct monitor_options *options = &rows->monitor->options;
	struct seating seating = {
		.leaders = options->top_cgroups,
		.most_seats = MAX(options->top_cgroups, options->most_counted),
		.now_ns = rows->monitor->counting.polled_ns,
		.grace_ns = GRACE_NS,
	};
	struct workload **ranked = rank_workloads(rows->monitor, &rows->listing, &seating.count);
	struct roster *roster = rows->watch->rosters;
	struct cgroup_row *others;

	seating.ranked = ranked;
	for (int i = 0; i < MIN(seating.count, seating.leaders); i++)
		add_workload(rows, ranked[i], SHOWN);
	if (options->most_counted)
		roster_update(roster, &rows->watch->workloads, &seating);
	for (int i = MIN(seating.count, seating.leaders); i < roster->count; i++)
		add_workload(rows, roster->seats[i].workload, ONLY_COUNTED);
	free(ranked);

	if (rows->watch->missing || why_not_booked(&rows->monitor->counting) ||
	    cgroup_tree()->is_partial) {
		add_row(rows, ANY_NAME, REMAINDER,
			rows->watch->missing ?: why_not_booked(&rows->monitor->counting) ?: IN_CGROUP_NAMESPACE);
		return;
	}
	others = add_row(rows, OTHER_WORKLOADS, REMAINDER, PRESENT);
	others->lost_ns = rows->listing.lost_ns;
	for (int i = rows->listing.lost_count; i < rows->listing.count; i++) {
		if (!rows->listing.entries[i].is_shown)
			join(others, &rows->listing.entries[i]);
	}
}

/* Until some controller of version 2 has been switched on, perf takes every task for the root's. */
static void check_for_cgroups(struct cgroup_watch *watch, const struct listing *listing)
{
	const char *last = listing->count ? listing->entries[listing->count - 1].path : NULL;
	uint64_t before_us = watch->usage_us;

	watch->is_proven |= last && strcmp(last, "/");
	if (watch->is_proven) {
		watch->missing = PRESENT;
		return;
	}
	watch->usage_us = cgroup_children_usage_us();
	if (last && !listing->lost_count && watch->usage_us > before_us + SURE_USAGE_US)
		watch->missing = NO_CGROUPS;
}

static void follow(struct monitor *monitor)
{
	struct cgroup_watch *watch;

	if (monitor->states[CGROUP])
		return;
	watch = monitor->states[CGROUP] = new_array(
		1, sizeof(*watch) + (1 + monitor->options.cgroup_count) * sizeof(struct roster));
	watch->usage_us = cgroup_children_usage_us();
	if (!cgroup_tree()->top ||
	    !kernel_records_cgroups(take_first(sysfs_read(SYSFS_CPUS "/online"))))
		watch->missing = NO_CGROUPS;
	for (int i = 0; i < monitor->options.cgroup_count; i++) {
		struct matches matches = { .monitor = monitor,
					   .choice = &monitor->options.cgroups[i] };

		if (!matches.choice->name || monitor->options.unfolding == ONLY_PARTS)
			continue;
		cgroup_walk(note_match, &matches);
		seat_matches(&matches, &watch->rosters[1 + i]);
	}
}

static void end_period(struct monitor *monitor)
{
	struct rows rows = { .monitor = monitor, .watch = monitor->states[CGROUP] };

	remove_units(monitor, CGROUP);
	workloads_start_round(&rows.watch->workloads);
	rows.listing = list_accounts(monitor->counting.booking, &rows.watch->workloads);
	check_for_cgroups(rows.watch, &rows.listing);
	for (int i = 0; i < monitor->options.cgroup_count; i++) {
		add_chosen(&rows, &monitor->options.cgroups[i], &rows.watch->rosters[1 + i]);
		rows.chosen_count = monitor->unit_counts[CGROUP];
	}
	if (monitor->options.top_cgroups)
		add_ranked(&rows);
	rows.watch->has_lost =
		rows.listing.lost_count || (rows.watch->has_lost && monitor->options.most_counted);
	if (rows.watch->has_lost && cgroup_tree()->top) {
		struct cgroup_row *lost = add_row(&rows, LOST_NAME, REMAINDER, PRESENT);

		for (int i = 0; i < rows.listing.lost_count; i++)
			join(lost, &rows.listing.entries[i]);
	}
	free(rows.listing.entries);
}

static void add_places(struct tenant *tenant, const struct monitor *monitor,
		       const struct account *account)
{
	for (int cpu = 0; cpu < monitor->topology.cpu_count; cpu++) {
		if (account->busy_ns_on[cpu] && monitor->topology.cpus[cpu].ccx != NOWHERE)
			tenant->cpus_on[monitor->topology.cpus[cpu].ccx] +=
				account->busy_ns_on[cpu] / counting_period_ns(&monitor->counting);
	}
}

static void fill(struct row *row, const struct monitor *monitor, const struct unit *unit)
{
	const struct cgroup_row *own = unit->state;
	int ccxs = monitor->topology.ccx_count;

	tally_accounts(&monitor->counting, own->accounts, own->count, own->lost_ns, row->tallies,
		       &row->gauges[GAUGE_CPUS]);
	row->tenant = new_array(1, sizeof(struct tenant) + ccxs * sizeof(double));
	row->tenant->standing = own->standing;
	row->tenant->ccx_count = ccxs;
	if (own->workload)
		workload_labels(own->workload, row->tenant->labels);
	else
		row->tenant->labels[LABEL_NAME] = xstrdup(unit->name);
	for (int i = 0; i < own->count; i++)
		add_places(row->tenant, monitor, own->accounts[i]);
}

static void release(struct unit *unit)
{
	free(((struct cgroup_row *)unit->state)->accounts);
}

static void stop(struct monitor *monitor)
{
	struct cgroup_watch *watch = monitor->states[CGROUP];

	for (int i = 0; i <= monitor->options.cgroup_count; i++)
		free(watch->rosters[i].seats);
	workloads_free(&watch->workloads);
}

const struct domain_type cgroup_domain = {
	.name = "cgroup",
	.heading = "Workload",
	.feeds = BIT(CGROUP),
	.follow = follow,
	.end_period = end_period,
	.fill = fill,
	.release = release,
	.stop = stop,
};
