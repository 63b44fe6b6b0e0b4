// SPDX-License-Identifier: GPL-2.0-only
/* The service's schedule and the estimator, on simulated loads whose counts are known. */
#include <sys/param.h>

#include "base/util.h"
#include "counting/estimate.h"
#include "counting/schedule.h"
#include "units.h"

#define PERIOD_MS 15000
#define PERIODS 600
#define TURNS 7
#define ROUND_MS 140
#define SHARE_PERCENT 5
#define CYCLES_PER_MS 3000000

/* A millisecond of a load: whether it is busy, and its events for each cycle. */
struct moment {
	bool is_busy;
	double ratio;
};

static struct moment steady(int ms)
{
	return (struct moment){ ms % 4, 0.3 + 0.02 * drand48() };
}

/* Bursts of up to @longest_ms, each of another kind. */
static struct moment in_bursts(int longest_ms, double busy_share)
{
	static struct moment burst;
	static int left_ms;

	if (left_ms-- <= 0) {
		left_ms = random_below(longest_ms);
		burst = (struct moment){ drand48() < busy_share, 0.1 + 0.8 * drand48() };
	}
	return burst;
}

static struct moment requests(__attribute__((unused)) int ms)
{
	return in_bursts(8, 0.1);
}

static struct moment bursty(__attribute__((unused)) int ms)
{
	return in_bursts(600, 0.25);
}

static struct moment phases(__attribute__((unused)) int ms)
{
	return in_bursts(5000, 1);
}

/* It works in the last fifth of each period, and differently in its two halves. */
static struct moment on_the_beat(int ms)
{
	return (struct moment){ ms >= PERIOD_MS * 4 / 5, ms < PERIOD_MS * 9 / 10 ? 0.2 : 0.6 };
}

/* It has the beat of the rounds. */
static struct moment in_step(int ms)
{
	return (struct moment){ true, ms % ROUND_MS < ROUND_MS / TURNS ? 0.9 : 0.1 };
}

/* A twentieth of its time has a third of its events. */
static struct moment rare_spikes(int ms)
{
	return (struct moment){ true, ms % 2000 < 100 ? 1 : 0.1 };
}

static struct value estimate(struct schedule *schedule, const struct moment *moments, double cycles)
{
	struct step step = { .operation = PUSH_EVENT, .port = ALL_PORTS };
	struct value gauges[GAUGES] = { [GAUGE_DURATION_S].number = 1 }, value;
	struct pool pool = { .tally.sources = 1 };
	struct slices slices = {};
	struct tally tally;

	schedule_start(schedule, 0, PERIOD_MS * NS_PER_MS, 0);
	for (int64_t now_ns = 0;;) {
		struct slice slice = schedule_next(schedule, now_ns);
		uint64_t count = 0, work = 0;

		now_ns = slice.start_ns + slice.length_ns;
		if (now_ns >= PERIOD_MS * NS_PER_MS)
			break;
		for (int ms = slice.start_ns / NS_PER_MS; !slice.turn && ms < now_ns / NS_PER_MS;
		     ms++) {
			work += moments[ms].is_busy * CYCLES_PER_MS;
			count += moments[ms].is_busy * CYCLES_PER_MS * moments[ms].ratio;
		}
		if (work)
			slices_add(&slices, slice.round, 1, work, &count, 1);
	}
	pool_add_slices(&pool, &slices, cycles, 1, 0);
	tally = pool_estimate(&pool);
	value = formula_evaluate(&(struct formula){ .steps = &step, .count = 1 }, &tally, gauges,
				 ALL_PORTS);
	tally_free(&tally);
	slices_free(&slices);
	return value;
}

static void try_load(const char *name, struct moment (*load)(int ms))
{
	static struct moment moments[PERIOD_MS];
	double all_true = 0, all_shown = 0, errors = 0;
	int shown = 0, covered = 0;
	struct schedule schedule;

	schedule_init(&schedule, TURNS, MOST_ROUNDS, SHARE_PERCENT, lrand48());
	for (int period = 0; period < PERIODS; period++) {
		double cycles = 0, events = 0;
		struct value value;

		for (int ms = 0; ms < PERIOD_MS; ms++) {
			moments[ms] = load(ms);
			cycles += moments[ms].is_busy * CYCLES_PER_MS;
			events += moments[ms].is_busy * CYCLES_PER_MS * moments[ms].ratio;
		}
		value = estimate(&schedule, moments, cycles);
		if (value.missing)
			continue;
		expect(value.scaled);
		shown++;
		covered += fabs(value.number - events) <= value.error;
		all_true += events;
		all_shown += value.number;
		errors += value.error;
	}
	schedule_free(&schedule);
	printf("%s: %.0f%% shown, with a bias of %.1f%%; %.0f%% are within their errors of %.0f%%\n",
	       name, 100.0 * shown / PERIODS, 100 * (all_shown / all_true - 1),
	       100.0 * covered / shown, 100 * errors / all_shown);
	expect(shown >= 0.9 * PERIODS);
	expect_near(all_shown / all_true, 1, 0.03);
	expect(covered >= 0.9 * shown);
}

static void test_parts_without_slices(void)
{
	struct slices seen = {}, unseen = {};
	struct pool pool = {}, blind = {};
	struct tally tally;

	slices_add(&seen, 0, 1, 100, &(uint64_t){ 30 }, 1);
	pool_add_slices(&pool, &seen, 1000, 1, 0);
	pool_add_slices(&pool, &unseen, 500, 1, 0);
	pool_add_exact(&pool, &(uint64_t){ 7 }, 1, 10, 1);
	tally = pool_estimate(&pool);
	expect_near(tally.per_s[0], 457, 1e-9);
	expect(tally.scaled && tally.doubt > 0.5);
	pool_add_slices(&blind, &unseen, 500, 1, 0);
	expect(pool_estimate(&blind).missing == UNCERTAIN);
	tally_free(&tally);
	slices_free(&seen);
}

void test_estimates(void)
{
	test_parts_without_slices();
	try_load("steady", steady);
	try_load("requests", requests);
	try_load("bursty", bursty);
	try_load("phases", phases);
	try_load("on the beat", on_the_beat);
	try_load("in step", in_step);
	try_load("rare spikes", rare_spikes);
}
