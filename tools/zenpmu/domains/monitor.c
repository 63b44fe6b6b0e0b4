// SPDX-License-Identifier: GPL-2.0-only
/* When the groups are opened, switched and read. */
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/sysfs.h"
#include "base/util.h"
#include "sites.h"

/* A CPU that goes offline takes its unread counts along, so long periods are read in steps. */
#define POLL_NS NS_PER_S
/* For the standard streams, sysfs, output, and whatever was inherited. */
#define OTHER_FDS 64
#define NEVER INT64_MAX

static void encode_sets(struct monitor *monitor)
{
	const struct processor *processor = &monitor->processor;

	if (!processor->generation)
		monitor->no_uncore = NOT_ZEN;
	else if (take_first(sysfs_read(SYSFS_PMUS "/amd_l3/type")) >= 0)
		monitor->no_uncore = PRESENT;
	else
		monitor->no_uncore = processor->has_uncore ? NO_MODULE : NO_PMU;

	for (int i = 0; i < monitor->plan.set_count; i++) {
		const struct set *set = &monitor->plan.sets[i];

		monitor->encodings[i] =
			encode_events(set->events, set->count, pmu_kinds[set->pmu].name);
		if ((set->pmu == PMU_L3 || set->pmu == PMU_DF) && monitor->no_uncore == NO_MODULE)
			monitor->encodings[i].missing = NO_MODULE;
	}
}

static void make_plan(struct monitor *monitor, int fabric_width)
{
	plan_free(&monitor->plan);
	plan_make(&monitor->plan, &monitor->wishes, monitor->processor.generation, fabric_width);
	free(monitor->encodings);
	monitor->encodings = new_array(monitor->plan.set_count, sizeof(struct encoding));
	encode_sets(monitor);
}

static bool fabric_has_room(const struct monitor *monitor)
{
	const struct plan *plan = &monitor->plan;
	int owner = take_first(sysfs_read(SYSFS_PMUS "/amd_df/cpumask"));

	return !sets_on(plan, PMU_DF) ||
	       group_finds_counters(&monitor->encodings[plan->first_set[PMU_DF]],
				    plan->fabric_width, ON_CPU(owner));
}

static void tell_domains(struct monitor *monitor, bool between_periods)
{
	for (enum domain domain = 0; domain < DOMAINS; domain++) {
		const struct domain_type *type = domain_types[domain];
		void (*tell)(struct monitor *) = between_periods ? type->choose : type->follow;

		if (tell && type->feeds & monitor->plan.domains)
			tell(monitor);
	}
}

static void raise_fd_limit(struct monitor *monitor)
{
	rlim_t wanted = OTHER_FDS;
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &monitor->fd_limit))
		err(EXIT_FAILURE, "getrlimit");
	limit = (struct rlimit){ monitor->fd_limit.rlim_max, monitor->fd_limit.rlim_max };
	if (setrlimit(RLIMIT_NOFILE, &limit))
		limit = monitor->fd_limit;
	for (enum domain domain = 0; domain < DOMAINS; domain++) {
		for (int i = 0; i < monitor->unit_counts[domain]; i++)
			wanted += events_of(monitor, domain, &monitor->units[domain][i]);
	}
	monitor->spare_fds = limit.rlim_cur < wanted;
}

/* The kernel moves uncore events to another CPU, but their times do not survive the move. */
static void read_group(struct monitor *monitor, struct group *group)
{
	if (group->count && group->target.cpu >= 0 &&
	    !monitor->topology.cpus[group->target.cpu].online)
		group_close(group, OFFLINE);
	group_read(group);
}

static void poll_groups(struct monitor *monitor)
{
	monitor->polled_ns = now_ns();
	monitor->polls++;
	topology_update_cpus(&monitor->topology);
	for_groups(monitor, 0, 1, read_group);
	if (monitor->no_uncore == NO_MODULE)
		encode_sets(monitor);
	tell_domains(monitor, false);
	open_sites(monitor);
}

static void end_turn(struct monitor *monitor, struct group *group)
{
	(void)monitor;
	if (group->holding == SLICED)
		group_switch(group, false);
}

static void start_turn(struct monitor *monitor, struct group *group)
{
	(void)monitor;
	if (group->holding == SLICED)
		group_switch(group, true);
}

static void go_to_turn(struct monitor *monitor, int turn)
{
	struct slice *slice = &monitor->slice;
	int64_t now = now_ns();

	if (slice->turn >= 0) {
		slice->took_ns[slice->turn] = now - slice->turn_started_ns;
		for_groups(monitor, slice->turn, slice->turns, end_turn);
	}
	slice->turn = turn;
	slice->turn_started_ns = now_ns();
	if (turn < slice->turns)
		for_groups(monitor, turn, slice->turns, start_turn);
	slice->next_turn_ns = turn < slice->turns ? slice->turn_started_ns + slice->turn_ns : NEVER;
}

static void clear_group(struct monitor *monitor, struct group *group)
{
	(void)monitor;
	group_start_period(group);
}

/* The slice lies at @place, from 0 to 1. It ends early enough even if we wake up late. */
static void begin_period(struct monitor *monitor, int64_t period_ns, double place)
{
	int64_t slice_ns = period_ns / 100 * monitor->wishes.share_percent;
	struct slice *slice = &monitor->slice;

	for_groups(monitor, 0, 1, clear_group);
	monitor->period_started_ns = monitor->polled_ns;
	memset(slice->took_ns, 0, slice->turns * sizeof(*slice->took_ns));
	slice->turn = -1;
	slice->turn_ns = slice_ns / slice->turns;
	slice->next_turn_ns = monitor->polled_ns + (int64_t)(0.8 * place * (period_ns - slice_ns));
}

void monitor_open(struct monitor *monitor, const struct wishes *wishes, int64_t period_ns)
{
	*monitor = (struct monitor){ .wishes = *wishes };
	processor_identify(&monitor->processor);
	topology_init(&monitor->topology);
	make_plan(monitor, WIDE_FABRIC_GROUP);
	if (!fabric_has_room(monitor))
		make_plan(monitor, pmu_kinds[PMU_DF].group_size);
	monitor->slice.turns =
		MAX(sets_on(&monitor->plan, PMU_CORE), sets_on(&monitor->plan, PMU_DF)) ?: 1;
	monitor->slice.took_ns = new_array(monitor->slice.turns, sizeof(int64_t));
	tell_domains(monitor, true);
	tell_domains(monitor, false);
	raise_fd_limit(monitor);
	open_sites(monitor);
	poll_groups(monitor);
	monitor->started_ns = monitor->polled_ns;
	srand48(monitor->started_ns);
	begin_period(monitor, period_ns, 0);
}

void monitor_close(struct monitor *monitor)
{
	for (enum domain domain = 0; domain < DOMAINS; domain++) {
		while (monitor->unit_counts[domain])
			remove_unit(monitor, domain, monitor->unit_counts[domain] - 1);
		free(monitor->units[domain]);
		free(monitor->states[domain]);
	}
	free(monitor->encodings);
	free(monitor->slice.took_ns);
	free(monitor->topology.cpus);
	free(monitor->topology.ccxs);
	plan_free(&monitor->plan);
}

/* A monitor that slices is to be cheap, and reads only at the end of the period. */
int64_t monitor_tend(struct monitor *monitor, int64_t deadline_ns)
{
	int64_t next_ns;

	if (monitor_slices(monitor)) {
		if (now_ns() >= monitor->slice.next_turn_ns)
			go_to_turn(monitor, monitor->slice.turn + 1);
		next_ns = monitor->slice.next_turn_ns;
	} else {
		if (now_ns() - monitor->polled_ns >= POLL_NS)
			poll_groups(monitor);
		next_ns = monitor->polled_ns + POLL_NS;
	}
	next_ns = MIN(deadline_ns, next_ns) - now_ns();
	return MAX(next_ns, 0);
}

void monitor_end_period(struct monitor *monitor)
{
	struct slice *slice = &monitor->slice;

	if (slice->turn >= 0 && slice->turn < slice->turns)
		go_to_turn(monitor, slice->turns);
	poll_groups(monitor);
}

/* A slice at a fixed place would always miss, or always meet, a load with the same beat. */
void monitor_start_period(struct monitor *monitor, int64_t period_ns)
{
	if (monitor->plan.domains & (BIT(CGROUP) | BIT(RESCTRL))) {
		tell_domains(monitor, true);
		open_sites(monitor);
	}
	begin_period(monitor, period_ns, drand48());
}
