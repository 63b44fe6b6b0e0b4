// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <sys/param.h>

#include "base/sysfs.h"
#include "base/util.h"
#include "counting.h"

/* For refusals that seldom pass. */
#define POLLS_BETWEEN_RETRIES 10

/* Within this time, the kernel has let groups that do not fit together take turns. */
#define ROTATION_NS (20 * NS_PER_MS)

/* A group of one event gives no other sign that its CPU has been offline than a clock that lags. */
#define MOST_LAG_NS NS_PER_S

#define for_each_meter(meter, counting, source)                                                    \
	for (struct meter *meter = (source)->meters;                                               \
	     meter < (source)->meters + sets_on((counting)->plan, (source)->pmu); meter++)

static int set_number(const struct counting *counting, const struct source *source,
		      const struct meter *meter)
{
	return counting->plan->first_set[source->pmu] + (meter - source->meters);
}

static bool is_booked(const struct counting *counting, const struct source *source)
{
	return counting->booking && source->pmu == PMU_CORE && !source->target.thread;
}

static bool is_taken(const struct counting *counting, const struct source *source, int cpu)
{
	for (int i = 0; i < counting->source_count; i++) {
		const struct source *other = counting->sources[i];

		if (other != source && other->pmu == source->pmu && other->target.cpu == cpu &&
		    other->place.number == source->place.number)
			return true;
	}
	return false;
}

static bool is_at(const struct topology *topology, int cpu, struct uncore_place place)
{
	return (place.ccx == NOWHERE || topology->cpus[cpu].ccx == place.ccx) &&
	       (place.socket == NOWHERE || topology_socket_of(topology, cpu) == place.socket);
}

/* Any other CPU would be sent to the same counters. */
static int find_owner(const struct counting *counting, const struct source *source, const char *pmu)
{
	char *owners = sysfs_read(SYSFS_PMUS "/%s/cpumask", pmu);
	const char *rest = owners;
	int owner = NOWHERE;

	for (int cpu, last; owner == NOWHERE && next_range(&rest, &cpu, &last);) {
		for (; owner == NOWHERE && cpu <= last && cpu < counting->topology->cpu_count;
		     cpu++) {
			if (is_at(counting->topology, cpu, source->place) &&
			    !is_taken(counting, source, cpu))
				owner = cpu;
		}
	}
	free(owners);
	return owner;
}

/* Only the ledger needs to know between which records a call was made. */
static int64_t position_of(const struct counting *counting, const struct source *source)
{
	return is_booked(counting, source) ? booking_position(counting->booking, source->target.cpu)
					   : 0;
}

static void mark(const struct counting *counting, const struct source *source,
		 const struct meter *meter, int64_t earliest, bool is_start)
{
	if (is_booked(counting, source) && meter->group.fd_count)
		ledger_mark(&counting->booking->ledger, source->target.cpu,
			    &(struct mark){
				    .set = meter - source->meters,
				    .earliest = earliest,
				    .latest = position_of(counting, source),
				    .reading = meter->group.last,
				    .is_start = is_start,
				    .next_bin = meter->next_bin,
			    });
}

void source_drain(const struct counting *counting, const struct source *source)
{
	if (is_booked(counting, source))
		booking_drain(counting->booking, source->target.cpu);
}

static void note_blind_time(const struct counting *counting, struct meter *meter)
{
	meter->blind_ns += MAX(counting->now_ns - meter->known_ns, 0);
	meter->known_ns = counting->now_ns;
}

void source_close(struct counting *counting, struct source *source, enum reason why)
{
	for_each_meter(meter, counting, source) {
		if (meter->group.fd_count) {
			note_blind_time(counting, meter);
			group_close(&meter->group, why);
		}
		meter->is_on = false;
	}
	if (is_booked(counting, source))
		booking_detach(counting->booking, source->target.cpu);
}

/* The other groups of a CPU are of no use without its clock, whose ring they write to. */
static void after_failure(struct counting *counting, struct source *source, struct meter *meter)
{
	note_blind_time(counting, meter);
	meter->is_on = false;
	if (is_clock(counting->plan, set_number(counting, source, meter)))
		source_close(counting, source, meter->group.missing);
}

static void switch_on(struct counting *counting, struct source *source, struct meter *meter)
{
	int64_t before = position_of(counting, source);

	group_switch(&meter->group, true);
	meter->is_on = true;
	mark(counting, source, meter, before, true);
	if (!meter->group.fd_count)
		after_failure(counting, source, meter);
}

/* A UMC with only two counters has none to spare. */
static bool is_sliced_at(const struct counting *counting, const struct event_set *set,
			 const struct encoding *encoding, struct target target)
{
	return !set->is_continuous || (counting->plan->holds_back && set->pmu == PMU_UMC &&
				       !group_finds_counters(encoding, 2 * set->counters, target));
}

/*
 * Core groups are not pinned, so that they yield to the counters of a virtual machine. No guest has
 * the uncore's, and the clock takes no counter. Pinned, these are spared a move at each of its switches.
 */
static struct group_options options_for(const struct counting *counting,
					const struct source *source, const struct meter *meter)
{
	bool clock = is_clock(counting->plan, set_number(counting, source, meter));

	return (struct group_options){
		.is_pinned = source->pmu == PMU_CORE
				     ? clock && !source->target.thread
				     : counting->plan->holds_back && !meter->is_sliced,
		.spares_fds = counting->spares_fds && source->pmu == PMU_CORE,
		.only_user_code = source->target.thread && counting->plan->options->only_user_code,
		.records_switches = is_booked(counting, source),
		.has_probe = clock && is_booked(counting, source),
	};
}

static void open_group(struct counting *counting, struct source *source, struct meter *meter)
{
	int number = set_number(counting, source, meter);
	const struct event_set *set = &counting->plan->sets[number];
	struct encoding encoding = counting->encodings[number];
	struct target target = source->target;

	if (source->pmu != PMU_CORE) {
		const char *name = pmu_kinds[source->pmu].name;
		char *numbered = source->place.number == NOWHERE
					 ? NULL
					 : formatted("%s_%d", name, source->place.number);

		if (numbered)
			encoding = encode_events(set->events, set->count, numbered);
		target.cpu = source->target.cpu = find_owner(counting, source, numbered ?: name);
		free(numbered);
	} else if (target.cpu >= 0 && !counting->topology->cpus[target.cpu].online) {
		target.cpu = NOWHERE;
	} else if (counting->plan->has_clock && number != CLOCK_SET) {
		encoding.missing = encoding.missing ?: source->meters[CLOCK_SET].group.missing;
	}
	meter->was_missing = meter->group.missing;
	meter->is_sliced = is_sliced_at(counting, set, &encoding, target);
	group_open(&meter->group, &encoding, target, options_for(counting, source, meter));
	if (meter->group.fd_count && is_booked(counting, source))
		booking_attach(counting->booking, target.cpu, meter - source->meters,
			       &meter->group);
}

static bool is_worth_opening(const struct counting *counting, const struct group *group)
{
	switch (group->missing) {
	case PRESENT:
		return !group->fd_count;
	case OFFLINE:
	case NO_MODULE:
	case NOT_RUNNING:
	case UNAVAILABLE:
		return true;
	case NO_DESCRIPTORS:
	case NO_LOCKED_MEMORY:
	case REFUSED:
		return counting->polls % POLLS_BETWEEN_RETRIES == 0;
	default:
		return false;
	}
}

void source_open(struct counting *counting, struct source *source)
{
	for_each_meter(meter, counting, source) {
		if (!is_worth_opening(counting, &meter->group))
			continue;
		open_group(counting, source, meter);
		/* Opening all groups of a large machine takes seconds. */
		counting->now_ns = now_ns();
		if (meter->group.missing == OFFLINE && pmu_kinds[source->pmu].rests_while_offline)
			meter->known_ns = counting->now_ns;
		note_blind_time(counting, meter);
		meter->is_new = true;
		if (meter->group.fd_count && !meter->is_sliced)
			switch_on(counting, source, meter);
	}
}

/* A @weight of 0 stands for the one that makes up for the time in which others had the counters. */
static void take_reading(struct counting *counting, struct source *source, struct meter *meter,
			 double weight, int64_t before)
{
	const struct event_set *set = &counting->plan->sets[set_number(counting, source, meter)];
	int64_t longest_ns = pmu_kinds[source->pmu].longest_step_s * NS_PER_S;
	struct reading step;
	bool has_stopped;

	if (longest_ns && counting->now_ns - meter->known_ns > longest_ns)
		group_close(&meter->group, UNAVAILABLE);
	if (!group_read(&meter->group, source->pmu == PMU_CORE, &step)) {
		after_failure(counting, source, meter);
		return;
	}
	has_stopped = !meter->is_sliced && !source->target.thread &&
		      counting->now_ns - meter->known_ns > (int64_t)step.enabled_ns + MOST_LAG_NS;
	meter->known_ns =
		has_stopped ? meter->known_ns + (int64_t)step.enabled_ns : counting->now_ns;
	meter->is_shared |= step.running_ns < step.enabled_ns;
	meter->is_new &= meter->gained.enabled_ns + step.enabled_ns < ROTATION_NS;
	meter->gained.enabled_ns += step.enabled_ns;
	meter->gained.running_ns += step.running_ns;
	for (int i = 0; i < set->count; i++)
		meter->gained.counts[i] += step.counts[i];
	if (step.running_ns)
		slices_add(&meter->slices, meter->next_bin,
			   weight ?: (double)step.enabled_ns / step.running_ns, work_of(set, &step),
			   step.counts, set->count);
	meter->next_bin = (meter->next_bin + 1) % BINS;
	mark(counting, source, meter, before, false);
	if (has_stopped) {
		group_close(&meter->group, OFFLINE);
		after_failure(counting, source, meter);
	}
}

static bool may_be_shared(const struct counting *counting, const struct source *source,
			  const struct meter *meter)
{
	return meter->is_on && counting->plan->sets[set_number(counting, source, meter)].counters &&
	       (meter->is_shared || meter->was_shared || meter->is_new);
}

void source_read(struct counting *counting, struct source *source, bool only_shared)
{
	for_each_meter(meter, counting, source) {
		if (!meter->is_on || meter->is_sliced)
			continue;
		if (!only_shared || may_be_shared(counting, source, meter))
			take_reading(counting, source, meter, 0, position_of(counting, source));
		counting->has_shared |= may_be_shared(counting, source, meter);
	}
}

void source_start_slice(struct counting *counting, struct source *source, int turn, int round)
{
	for_each_meter(meter, counting, source) {
		if (meter->is_sliced && meter->group.fd_count &&
		    counting->plan->sets[set_number(counting, source, meter)].turn == turn) {
			meter->next_bin = round;
			switch_on(counting, source, meter);
		}
	}
}

void source_end_slice(struct counting *counting, struct source *source, double weight)
{
	for_each_meter(meter, counting, source) {
		int64_t before;

		if (!meter->is_sliced || !meter->is_on)
			continue;
		before = position_of(counting, source);
		group_switch(&meter->group, false);
		take_reading(counting, source, meter, weight, before);
		meter->is_on = false;
	}
}

void source_start_period(struct counting *counting, struct source *source)
{
	for_each_meter(meter, counting, source) {
		/* An uncore group that the kernel has moved off a CPU may never get its counters again. */
		if (source->pmu != PMU_CORE && meter->group.fd_count && meter->gained.enabled_ns &&
		    !meter->gained.running_ns) {
			group_close(&meter->group, NOT_RUNNING);
			meter->is_on = false;
			source_open(counting, source);
		}
		meter->was_shared = meter->is_shared;
		meter->is_shared = false;
		/* The reading that starts the first period comes before the kernel has rotated any group. */
		meter->is_new |= counting->period_started_ns == counting->started_ns;
		counting->has_shared |= may_be_shared(counting, source, meter);
		meter->was_missing = PRESENT;
		meter->known_ns = counting->now_ns;
		meter->blind_ns = 0;
		meter->next_bin = 0;
		meter->gained = (struct reading){};
		slices_clear(&meter->slices);
	}
}
