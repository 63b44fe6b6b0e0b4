// SPDX-License-Identifier: GPL-2.0-only
#include <sys/param.h>
#include <time.h>

#include "base/array.h"
#include "base/sysfs.h"
#include "counting.h"

/* A CPU that goes offline takes its unread counts along, so long periods are read in steps. */
#define POLL_NS NS_PER_S
/* A monitor that holds back is to be cheap. This is often enough for the count of energy. */
#define RARE_POLL_NS (20 * NS_PER_S)
/* For the standard streams, sysfs, output, and whatever was inherited. */
#define OTHER_FDS 64
/* On a large machine, a ring could fill up during one round of calls to all sources. */
#define CALLS_BETWEEN_DRAINS 32

static void encode_sets(struct counting *counting)
{
	const struct processor *processor = counting->processor;

	if (!processor->generation)
		counting->no_uncore = why_not_zen(processor);
	else if (take_first(sysfs_read(SYSFS_PMUS "/amd_l3/type")) >= 0)
		counting->no_uncore = PRESENT;
	else
		counting->no_uncore = processor->has_uncore ? NO_MODULE : NO_PMU;

	for (int i = 0; i < counting->plan->set_count; i++) {
		const struct event_set *set = &counting->plan->sets[i];

		counting->encodings[i] =
			encode_events(set->events, set->count, pmu_kinds[set->pmu].name);
		if ((set->pmu == PMU_L3 || set->pmu == PMU_DF) && counting->no_uncore == NO_MODULE)
			counting->encodings[i].missing = NO_MODULE;
	}
}

static bool slices_core(const struct plan *plan)
{
	return sets_on(plan, PMU_CORE) && !plan->sets[sets_on(plan, PMU_CORE) - 1].is_continuous;
}

void counting_init(struct counting *counting, const struct plan *plan,
		   const struct processor *processor, struct topology *topology)
{
	*counting = (struct counting){
		.plan = plan,
		.processor = processor,
		.topology = topology,
		.encodings = new_array(plan->set_count, sizeof(struct encoding)),
		.cpus = new_array(topology->cpu_count, sizeof(struct source *)),
		.booking = plan->books_cgroups ? booking_new(plan, topology->cpu_count) : NULL,
		.now_ns = now_ns(),
	};
	encode_sets(counting);
	schedule_init(&counting->schedule, plan->turns ?: 1, slices_core(plan) ? MOST_ROUNDS : BINS,
		      plan->share_percent, counting->now_ns);
}

void counting_free(struct counting *counting)
{
	for (int i = 0; i < counting->source_count; i++) {
		struct source *source = counting->sources[i];

		source_close(counting, source, GONE);
		for (int set = 0; set < sets_on(counting->plan, source->pmu); set++)
			slices_free(&source->meters[set].slices);
		free(source->meters);
		free(source);
	}
	if (counting->booking)
		booking_free(counting->booking);
	schedule_free(&counting->schedule);
	free(counting->sources);
	free(counting->cpus);
	free(counting->encodings);
}

static struct source *add_source(struct counting *counting, struct source wanted)
{
	struct source *source = new_array(1, sizeof(*source));
	int sets = sets_on(counting->plan, wanted.pmu);

	*source = wanted;
	source->meters = new_array(sets, sizeof(struct meter));
	/* A CPU is first seen at the poll after it has come. */
	for (int set = 0; set < sets; set++)
		source->meters[set].known_ns = counting->period_started_ns;
	*append(counting->sources, counting->source_count) = source;
	return source;
}

struct source *counting_cpu(struct counting *counting, int cpu)
{
	if (!counting->cpus[cpu])
		counting->cpus[cpu] =
			add_source(counting, (struct source){ .pmu = PMU_CORE, .target.cpu = cpu });
	return counting->cpus[cpu];
}

struct source *counting_add_thread(struct counting *counting, int thread)
{
	return add_source(
		counting,
		(struct source){ .pmu = PMU_CORE, .target = { .thread = thread, .cpu = NOWHERE } });
}

struct source *counting_add_uncore(struct counting *counting, enum pmu pmu,
				   struct uncore_place place)
{
	return add_source(counting,
			  (struct source){ .pmu = pmu, .target.cpu = NOWHERE, .place = place });
}

static void raise_fd_limit(struct counting *counting)
{
	rlim_t per_source[PMUS] = { [PMU_CORE] = !!counting->booking }, wanted = OTHER_FDS;
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &counting->fd_limit))
		err(EXIT_FAILURE, "getrlimit");
	limit = (struct rlimit){ .rlim_cur = counting->fd_limit.rlim_max,
				 .rlim_max = counting->fd_limit.rlim_max };
	if (setrlimit(RLIMIT_NOFILE, &limit))
		limit = counting->fd_limit;
	for (int i = 0; i < counting->plan->set_count; i++) {
		const struct event_set *set = &counting->plan->sets[i];

		per_source[set->pmu] +=
			set->count + (set->pmu == PMU_CORE && (counting->booking || !set->count));
	}
	for (int i = 0; i < counting->source_count; i++)
		wanted += per_source[counting->sources[i]->pmu];
	counting->spares_fds = limit.rlim_cur < wanted;
}

/* The threads come last: if descriptors run out, it is they that took them. */
void counting_open_groups(struct counting *counting)
{
	for (int cpu = 0; counting->booking && cpu < counting->topology->cpu_count; cpu++) {
		if (counting->topology->cpus[cpu].online)
			counting_cpu(counting, cpu);
	}
	if (!counting->polls)
		raise_fd_limit(counting);
	for (int is_core = false; is_core <= true; is_core++) {
		for (int i = 0; i < counting->source_count; i++) {
			if ((counting->sources[i]->pmu == PMU_CORE) == is_core)
				source_open(counting, counting->sources[i]);
		}
	}
	if (counting->booking && !counting->polls)
		cgroup_paths_walk(&counting->booking->paths);
}

/* The kernel moves uncore events to another CPU, but their times do not survive the move. */
static bool has_lost_its_cpu(const struct counting *counting, const struct source *source)
{
	return source->target.cpu >= 0 && !counting->topology->cpus[source->target.cpu].online;
}

/* After the call to source @done. It books the records of the sources from @first on. */
static void keep_draining(const struct counting *counting, int done, int first)
{
	if (!counting->booking || (done + 1) % CALLS_BETWEEN_DRAINS)
		return;
	for (int i = first; i < counting->source_count; i++)
		source_drain(counting, counting->sources[i]);
}

static int64_t clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec;
}

/* A suspend resets registers, and the count of energy may then rise as well as fall. */
static bool has_been_suspended(struct counting *counting)
{
	int64_t before_ns = clock_ns(CLOCK_MONOTONIC), boot_ns = clock_ns(CLOCK_BOOTTIME);
	bool has_slept =
		counting->polls && boot_ns - clock_ns(CLOCK_MONOTONIC) > counting->most_slept_ns;

	counting->most_slept_ns = boot_ns - before_ns;
	return has_slept;
}

/* Records that follow a CPU's reading belong to the next period, if this is the last poll. */
void counting_poll(struct counting *counting)
{
	bool was_suspended = has_been_suspended(counting);

	topology_update_cpus(counting->topology);
	counting->polled_ns = counting->now_ns = now_ns();
	counting->polls++;
	for (int i = 0; i < counting->source_count; i++) {
		if (was_suspended || has_lost_its_cpu(counting, counting->sources[i]))
			source_close(counting, counting->sources[i], OFFLINE);
		else
			source_read(counting, counting->sources[i], false);
		keep_draining(counting, i, i + 1);
	}
	counting->poll_took_ns = now_ns() - counting->polled_ns;
	if (counting->booking)
		booking_settle(counting->booking);
	if (counting->no_uncore == NO_MODULE)
		encode_sets(counting);
}

static void start_slice(struct counting *counting)
{
	counting->slice.start_ns = counting->now_ns = now_ns();
	counting->slice_is_on = true;
	for (int i = 0; i < counting->source_count; i++) {
		source_start_slice(counting, counting->sources[i], counting->slice.turn,
				   counting->slice.round);
		keep_draining(counting, i, 0);
	}
	counting->slice_calls_ns += now_ns() - counting->now_ns;
}

/* We wake late when our CPU is busy, so long slices would give such times too much weight. */
void counting_end_slice(struct counting *counting)
{
	int64_t took_ns;

	if (!counting->slice_is_on)
		return;
	counting->now_ns = now_ns();
	took_ns = MAX(counting->now_ns - counting->slice.start_ns, counting->slice.length_ns);
	for (int i = 0; i < counting->source_count; i++) {
		source_end_slice(counting, counting->sources[i],
				 (double)counting->slice.length_ns / took_ns);
		keep_draining(counting, i, 0);
	}
	counting->slice_is_on = false;
	counting->slice_calls_ns += now_ns() - counting->now_ns;
	counting->slice_count++;
}

void counting_try_slice(struct counting *counting)
{
	counting->slice = (struct slice){ .length_ns = LEAST_SLICE_NS };
	start_slice(counting);
	counting_end_slice(counting);
}

static void read_shared(struct counting *counting)
{
	counting->now_ns = now_ns();
	counting->has_shared = false;
	for (int i = 0; i < counting->source_count; i++) {
		source_read(counting, counting->sources[i], true);
		keep_draining(counting, i, 0);
	}
	counting->next_step_ns =
		counting->now_ns + schedule_step_ns(&counting->schedule, counting->now_ns);
}

static int64_t next_switch_ns(const struct counting *counting)
{
	if (!counting->plan->turns)
		return INT64_MAX;
	return counting->slice.start_ns + (counting->slice_is_on ? counting->slice.length_ns : 0);
}

/* Returns whether the caller has something to see to. */
static bool sleep_until(struct counting *counting, int64_t wake_ns, int fd)
{
	int rings = counting->booking ? counting->topology->cpu_count : 0;
	struct pollfd alone, *waits = counting->booking ? counting->booking->waits : &alone;
	int64_t ns = MAX(wake_ns - now_ns(), 0);
	bool is_interrupted;

	waits[rings] = (struct pollfd){ .fd = fd, .events = POLLIN };
	is_interrupted =
		ppoll(waits, rings + 1,
		      &(struct timespec){ .tv_sec = ns / NS_PER_S, .tv_nsec = ns % NS_PER_S },
		      NULL) < 0;
	for (int cpu = 0; cpu < rings; cpu++) {
		/* The next poll finds out why the group has ended. */
		if (waits[cpu].revents & ~POLLIN)
			waits[cpu].fd = -1;
		booking_drain(counting->booking, cpu);
	}
	return is_interrupted || waits[rings].revents;
}

bool counting_wait(struct counting *counting, int64_t deadline_ns, int fd)
{
	int64_t poll_ns =
		counting->polled_ns +
		(counting->plan->holds_back && !counting->booking ? RARE_POLL_NS : POLL_NS);

	for (;;) {
		int64_t step_ns = counting->has_shared ? counting->next_step_ns : INT64_MAX, now;

		if (sleep_until(
			    counting,
			    MIN(MIN(deadline_ns, poll_ns), MIN(step_ns, next_switch_ns(counting))),
			    fd))
			return false;
		now = now_ns();
		if (now >= deadline_ns)
			return false;
		if (now >= poll_ns)
			return true;
		if (now >= step_ns)
			read_shared(counting);
		if (now >= next_switch_ns(counting) && counting->slice_is_on) {
			counting_end_slice(counting);
			counting->slice = schedule_next(&counting->schedule, now_ns());
		}
		if (now_ns() >= next_switch_ns(counting) && !counting->slice_is_on)
			start_slice(counting);
	}
}

void counting_start_period(struct counting *counting, int64_t period_ns)
{
	counting->period_started_ns = counting->now_ns = counting->polled_ns;
	counting->started_ns = counting->started_ns ?: counting->polled_ns;
	counting->first_poll_took_ns = counting->poll_took_ns;
	counting->has_shared = false;
	for (int i = 0; i < counting->source_count; i++)
		source_start_period(counting, counting->sources[i]);
	if (counting->booking) {
		ledger_clear(&counting->booking->ledger);
		cgroup_paths_start_period(&counting->booking->paths);
	}
	schedule_start(&counting->schedule, counting->polled_ns, period_ns,
		       counting->slice_calls_ns / MAX(counting->slice_count, 1));
	counting->slice_calls_ns = counting->slice_count = 0;
	counting->slice = schedule_next(&counting->schedule, now_ns());
	counting->next_step_ns =
		counting->polled_ns + schedule_step_ns(&counting->schedule, counting->polled_ns);
}
