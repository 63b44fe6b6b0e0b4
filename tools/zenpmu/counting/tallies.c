// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/util.h"
#include "tallies.h"

/* A group and the clock are read a moment apart. */
#define SAME_WORK_TOLERANCE 0.001
/* Chance seldom leaves a cgroup less of a sliced set's work than this part of its due. */
#define LEAST_LUCK 0.25
/* A set that has run somewhere is only uncertain where it has not. */
#define MOST_BLOCKED 0.99
/* The CPUs are read one after another. Beyond both of these, that blurs the period of a cgroup. */
#define BEARABLE_SKEW 0.02
#define BEARABLE_SKEW_NS (50 * NS_PER_MS)

static bool is_exact(const struct meter *meter)
{
	return !meter->is_sliced && meter->gained.running_ns == meter->gained.enabled_ns;
}

/* Some of that time may be a virtual machine's, and the rest is the kernel's fair rotation. */
static double blocked_share(const struct reading *gained)
{
	double share = gained->enabled_ns ? 1 - (double)gained->running_ns / gained->enabled_ns : 0;

	return share * MAX(share, 0.5);
}

static double missed_share(const struct counting *counting, bool is_sliced)
{
	return is_sliced ? MIN(schedule_missed_share(&counting->schedule, counting->polled_ns),
			       MOST_BLOCKED)
			 : 0;
}

/* The meter that knows all the work and time of a core's source. */
static const struct meter *pacer_of(const struct counting *counting, const struct source *source,
				    const struct meter *meter)
{
	return counting->plan->has_clock ? &source->meters[CLOCK_SET] : meter;
}

bool source_has_run(const struct source *source)
{
	return source->meters[CLOCK_SET].gained.enabled_ns;
}

static enum reason why_silent(const struct meter *meter)
{
	return meter->group.missing ?: meter->was_missing ?: meter->is_sliced ? UNCERTAIN : NOT_RUNNING;
}

/* A CPU that is offline, or a thread that has ended, does no work and leaves nothing lacking. */
static bool is_at_rest(const struct source *source, const struct meter *meter)
{
	enum reason why = why_silent(meter);

	if (source->target.thread)
		return !meter->group.missing || why == GONE;
	return why == OFFLINE && pmu_kinds[source->pmu].rests_while_offline &&
	       (source->pmu == PMU_CORE || !meter->group.fd_count);
}

static void note_blind_share(const struct counting *counting, struct tally *tally, int64_t blind_ns)
{
	tally->blind_sources += MIN((double)blind_ns / counting_period_ns(counting), 1);
	tally->scaled |= blind_ns > 0;
}

/* A CPU's own time is the more exact, if the meter has been on all through the period. */
static double per_second(const struct counting *counting, const struct source *source,
			 const struct meter *meter)
{
	bool is_whole = !source->target.thread && !meter->blind_ns && meter->gained.enabled_ns;

	return (double)NS_PER_S /
	       (is_whole ? (int64_t)meter->gained.enabled_ns : counting_period_ns(counting));
}

static void pool_core_meter(struct pool *pool, const struct counting *counting,
			    const struct source *source, int number)
{
	const struct meter *meter = &source->meters[number],
			   *pacer = pacer_of(counting, source, meter);
	const struct event_set *set = &counting->plan->sets[number];
	double work = counting->plan->has_clock
			      ? work_of(&counting->plan->sets[CLOCK_SET], &pacer->gained)
			      : pacer->gained.enabled_ns;

	pool->tally.sources += pacer->gained.enabled_ns || source->target.thread;
	if (!pacer->gained.enabled_ns || (!meter->gained.enabled_ns && meter->group.missing)) {
		if (!is_at_rest(source, pacer->gained.enabled_ns ? meter : pacer))
			pool->tally.missing = pool->tally.missing ?: why_silent(meter);
		note_blind_share(counting, &pool->tally, pacer->blind_ns);
		return;
	}
	note_blind_share(counting, &pool->tally, pacer->blind_ns);
	if (is_exact(meter) && meter->blind_ns == pacer->blind_ns)
		pool_add_exact(pool, meter->gained.counts, set->count, work,
			       per_second(counting, source, meter));
	else
		pool_add_slices(pool, &meter->slices, work, per_second(counting, source, pacer),
				MAX(blocked_share(&meter->gained),
				    missed_share(counting, meter->is_sliced)));
}

/* The uncore's work is time. Who has its counters meanwhile has no bearing on what they count. */
static struct tally tally_uncore_meter(const struct counting *counting, const struct source *source,
				       const struct meter *meter)
{
	double ns =
		meter->is_sliced ? counting_period_ns(counting) : (int64_t)meter->gained.enabled_ns;
	struct pool pool = { .tally.sources = !!meter->gained.enabled_ns };

	note_blind_share(counting, &pool.tally, meter->blind_ns);
	if (!meter->gained.enabled_ns)
		pool.tally.missing = is_at_rest(source, meter) ? PRESENT : why_silent(meter);
	else if (!meter->gained.running_ns)
		pool.tally.missing = NOT_RUNNING;
	else if (is_exact(meter))
		pool_add_exact(&pool, meter->gained.counts, meter->group.event_count, ns,
			       NS_PER_S / ns);
	else
		pool_add_slices(&pool, &meter->slices, ns, NS_PER_S / ns,
				missed_share(counting, meter->is_sliced));
	return pool_estimate(&pool);
}

static void tally_uncore(const struct counting *counting, const struct source *source,
			 struct tally *tallies)
{
	for (int i = 0; i < sets_on(counting->plan, source->pmu); i++) {
		struct tally part = tally_uncore_meter(counting, source, &source->meters[i]);

		tally_add(&tallies[counting->plan->first_set[source->pmu] + i], &part);
		tally_free(&part);
	}
}

static void add_cpu_time(const struct counting *counting, const struct source *source,
			 struct value *cpus)
{
	const struct meter *first = &source->meters[CLOCK_SET];

	if (!source->target.thread)
		cpus->number += !!first->gained.enabled_ns;
	else if (!is_at_rest(source, first))
		cpus->missing = first->group.missing;
	else
		cpus->number += (double)first->gained.enabled_ns / counting_period_ns(counting);
}

void tally_sources(const struct counting *counting, struct source *const *sources, int count,
		   struct tally *tallies, struct value *cpus)
{
	int core_sets = sets_on(counting->plan, PMU_CORE), cores = 0;

	for (int i = 0; i < count; i++) {
		if (sources[i]->pmu != PMU_CORE) {
			tally_uncore(counting, sources[i], tallies);
		} else if (core_sets) {
			add_cpu_time(counting, sources[i], cpus);
			cores++;
		}
	}
	for (int set = 0; cores && set < core_sets; set++) {
		struct pool pool = {};

		for (int i = 0; i < count; i++) {
			if (sources[i]->pmu == PMU_CORE)
				pool_core_meter(&pool, counting, sources[i], set);
		}
		tallies[set] = pool_estimate(&pool);
	}
}

/* How a set has fared on all CPUs together, since a cgroup may have run on any. */
struct coverage {
	enum reason missing;
	bool is_whole;
	struct reading gained;
	double blind_cpus;
};

static struct coverage coverage_of(const struct counting *counting, int set)
{
	struct coverage all = { .is_whole = true };

	for (int cpu = 0; cpu < counting->topology->cpu_count; cpu++) {
		const struct source *source = counting->cpus[cpu];
		const struct meter *meter;

		if (!source)
			continue;
		meter = &source->meters[set];
		if (!meter->gained.enabled_ns && meter->group.missing && !is_at_rest(source, meter))
			all.missing = meter->group.missing;
		all.is_whole &=
			is_exact(meter) && meter->blind_ns == source->meters[CLOCK_SET].blind_ns;
		all.gained.enabled_ns += meter->gained.enabled_ns;
		all.gained.running_ns += meter->gained.running_ns;
		all.blind_cpus += (double)meter->blind_ns / counting_period_ns(counting);
	}
	return all;
}

/*
 * The share of an account's work that a set could not count, beyond what all have lost alike. A
 * virtual machine that takes the counters would otherwise get the figures of its helper threads.
 */
static double blocked_share_of(const struct counting *counting, const struct coverage *coverages,
			       const struct account *account, int set)
{
	int telling = counting->plan->sets[CLOCK_SET + 1].is_continuous ? CLOCK_SET + 1 : set;
	double duty = (double)coverages[telling].gained.running_ns /
		      MAX(coverages[CLOCK_SET].gained.enabled_ns, 1);
	bool is_continuous = counting->plan->sets[telling].is_continuous;
	/* Where groups rotate, a step is booked only if its group was on at both of its ends. */
	double due = account->slices[CLOCK_SET].work * (is_continuous ? duty * duty * duty : duty);
	double got = due ? account->slices[telling].work / due : 1;

	if (!coverages[set].gained.running_ns)
		return blocked_share(&coverages[set].gained);
	if (got > (is_continuous ? 1 : LEAST_LUCK))
		return 0;
	return MIN(1 - got, MOST_BLOCKED);
}

static struct tally tally_booked_set(const struct counting *counting,
				     const struct coverage *coverages,
				     const struct account *const *accounts, int count, int set)
{
	struct pool pool = { .tally = { .sources = 1, .missing = coverages[set].missing } };
	double per_s = (double)NS_PER_S / counting_period_ns(counting);
	bool is_continuous = counting->plan->sets[set].is_continuous;

	for (int i = 0; i < count; i++) {
		const struct slices *slices = &accounts[i]->slices[set];
		double work = accounts[i]->slices[CLOCK_SET].work;

		if (set == CLOCK_SET || coverages[set].is_whole ||
		    (is_continuous && fabs(slices->work - work) <= SAME_WORK_TOLERANCE * work))
			pool_add_whole(&pool, slices, per_s);
		else
			pool_add_slices(&pool, slices, work, per_s,
					MAX(blocked_share_of(counting, coverages, accounts[i], set),
					    missed_share(counting, !is_continuous)));
	}
	return pool_estimate(&pool);
}

static double skew_share(const struct counting *counting)
{
	double skew_ns = llabs(counting->poll_took_ns - counting->first_poll_took_ns);
	double share = skew_ns / counting_period_ns(counting);

	return skew_ns > BEARABLE_SKEW_NS && share > BEARABLE_SKEW ? share : 0;
}

enum reason why_not_booked(const struct counting *counting)
{
	return coverage_of(counting, CLOCK_SET).missing;
}

void tally_accounts(const struct counting *counting, const struct account *const *accounts,
		    int count, double lost_ns, struct tally *tallies, struct value *cpus)
{
	int sets = sets_on(counting->plan, PMU_CORE);
	struct coverage coverages[sets];

	for (int set = 0; set < sets; set++)
		coverages[set] = coverage_of(counting, set);
	/* All that ran while a CPU was not watched may have been theirs. */
	*cpus = (struct value){
		.missing = coverages[CLOCK_SET].missing,
		.error = coverages[CLOCK_SET].blind_cpus + lost_ns / counting_period_ns(counting),
	};
	for (int i = 0; i < count; i++) {
		cpus->number += accounts[i]->busy_ns / counting_period_ns(counting);
		cpus->error += accounts[i]->disputed_ns / counting_period_ns(counting);
	}
	cpus->error += cpus->number * skew_share(counting);
	cpus->scaled = cpus->error > 0;
	for (int set = 0; set < sets; set++) {
		tallies[set] = tally_booked_set(counting, coverages, accounts, count, set);
		tallies[set].scaled |= cpus->scaled;
		if (cpus->number)
			tallies[set].blind_sources = cpus->error / cpus->number;
		else if (cpus->scaled)
			tallies[set].missing = tallies[set].missing ?: UNCERTAIN;
	}
}
