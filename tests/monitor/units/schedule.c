// SPDX-License-Identifier: GPL-2.0-only
#include <sys/param.h>

#include "base/util.h"
#include "counting/estimate.h"
#include "counting/schedule.h"
#include "units.h"

#define MOST_TURNS 12
#define PARTS 10

/* Each turn has a slice in each round, slices never overlap, and they keep to their share. */
static void try_period(int turns, int share_percent, int64_t period_ns, int64_t calls_ns)
{
	int counts[MOST_TURNS] = {}, slices = 0;
	int64_t now_ns = 0, on_ns = 0;
	struct schedule schedule;

	schedule_init(&schedule, turns, MOST_ROUNDS, share_percent, lrand48());
	schedule_start(&schedule, 0, period_ns, calls_ns);
	for (;; slices++) {
		struct slice slice = schedule_next(&schedule, now_ns);

		expect(slice.start_ns >= now_ns && slice.length_ns >= LEAST_SLICE_NS);
		now_ns = slice.start_ns + slice.length_ns;
		if (now_ns > period_ns)
			break;
		expect(slice.round == counts[slice.turn]++ % BINS);
		on_ns += slice.length_ns;
	}
	for (int turn = 0; turn < turns; turn++)
		expect(counts[turn] == counts[0] && counts[0] >= BINS / 2);
	expect(on_ns <= MAX(period_ns * share_percent / 100, (int64_t)slices * LEAST_SLICE_NS));
	expect(slices * calls_ns <= period_ns / (counts[0] > BINS / 2 ? 10 : 2));
	schedule_free(&schedule);
}

static void test_no_place_is_favoured(void)
{
	int hits[PARTS] = {}, tries = 20000;
	struct schedule schedule;

	schedule_init(&schedule, 2, BINS, 1, lrand48());
	for (int i = 0; i < tries; i++) {
		struct slice slice;

		schedule_start(&schedule, 0, 64 * NS_PER_S, 0);
		do {
			slice = schedule_next(&schedule, 0);
		} while (slice.turn);
		hits[(slice.start_ns + slice.length_ns / 2) * PARTS / (2 * NS_PER_S)]++;
	}
	for (int part = 0; part < PARTS; part++)
		expect_near(hits[part], tries / PARTS, tries / PARTS / 7);
	schedule_free(&schedule);
}

/* As after a stop or a suspend. */
static void test_missed_slots_are_left_out(void)
{
	struct schedule schedule;

	schedule_init(&schedule, 3, BINS, 5, lrand48());
	schedule_start(&schedule, 0, 0, 0);
	expect_near(schedule_next(&schedule, 100 * NS_PER_S).start_ns, 100.0 * NS_PER_S,
		    100 * NS_PER_MS);
	expect_near(schedule_missed_share(&schedule, 100 * NS_PER_S), 1, 0.01);
	schedule_start(&schedule, 0, NS_PER_S, 0);
	schedule_next(&schedule, 50 * NS_PER_MS);
	expect(schedule_missed_share(&schedule, 60 * NS_PER_MS) == 0);
	expect_near(schedule_missed_share(&schedule, 500 * NS_PER_MS), 0.9, 0.02);
	schedule_free(&schedule);
}

void test_schedule(void)
{
	for (int i = 0; i < 1000; i++)
		try_period(1 + random_below(MOST_TURNS), 1 + random_below(100),
			   (1 + random_below(60)) * NS_PER_S, random_below(2 * NS_PER_MS));
	test_no_place_is_favoured();
	test_missed_slots_are_left_out();
}
