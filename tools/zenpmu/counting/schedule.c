// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <sys/param.h>

#include "base/util.h"
#include "estimate.h"
#include "schedule.h"

/* The calls for the slices take a tenth of our time, or up to half if the rounds would be too few. */
#define CHEAP_SLOT_CALLS 10
#define LEAST_SLOT_CALLS 2
#define WANTED_ROUNDS (BINS / 2)
/* A long period gets more rounds than BINS, for its short phases. Each slice interrupts every CPU. */
#define QUIET_SLOT_NS (20 * NS_PER_MS)
/* A busy machine often wakes us a little late. The slices are then fewer, but still spread. */
#define HARMLESS_GAP_NS (100 * NS_PER_MS)
/* In a period without a known end, slots grow to this length. */
#define LONGEST_OPEN_SLOT_NS (50 * NS_PER_MS)

void schedule_init(struct schedule *schedule, int turns, int most_rounds, int share_percent,
		   uint64_t seed)
{
	seed *= MIXER;
	*schedule = (struct schedule){
		.turns = turns,
		.most_rounds = most_rounds,
		.share_percent = share_percent,
		.random = { seed >> 16, seed >> 32, seed >> 48 },
		.order = new_array(turns, sizeof(int)),
	};
	for (int turn = 0; turn < turns; turn++)
		schedule->order[turn] = turn;
}

void schedule_free(struct schedule *schedule)
{
	free(schedule->order);
}

static int64_t least_slot_ns(const struct schedule *schedule, int calls)
{
	return LEAST_SLICE_NS + calls * schedule->calls_ns;
}

int64_t schedule_least_period_ns(const struct schedule *schedule)
{
	return schedule->turns * WANTED_ROUNDS * least_slot_ns(schedule, LEAST_SLOT_CALLS);
}

static int64_t slot_length_ns(const struct schedule *schedule)
{
	int64_t turn_ns = schedule->period_ns / schedule->turns, rounds, grown_ns;

	if (schedule->period_ns) {
		rounds = MIN(MAX(turn_ns / QUIET_SLOT_NS, BINS), schedule->most_rounds);
		rounds = MAX(
			MIN(turn_ns / least_slot_ns(schedule, CHEAP_SLOT_CALLS), rounds),
			MIN(turn_ns / least_slot_ns(schedule, LEAST_SLOT_CALLS), WANTED_ROUNDS));
		return turn_ns / MAX(rounds, 1);
	}
	grown_ns = (schedule->slot_start_ns - schedule->started_ns) / (schedule->turns * BINS);
	return MAX(MIN(grown_ns, LONGEST_OPEN_SLOT_NS), least_slot_ns(schedule, CHEAP_SLOT_CALLS));
}

static void start_round(struct schedule *schedule, int round)
{
	schedule->round = round;
	schedule->place = 0;
	schedule->slot_ns = slot_length_ns(schedule);
	for (int i = schedule->turns - 1; i > 0; i--) {
		int other = erand48(schedule->random) * (i + 1), turn = schedule->order[other];

		schedule->order[other] = schedule->order[i];
		schedule->order[i] = turn;
	}
}

void schedule_start(struct schedule *schedule, int64_t now_ns, int64_t period_ns, int64_t calls_ns)
{
	schedule->calls_ns = calls_ns;
	schedule->started_ns = schedule->slot_start_ns = now_ns;
	schedule->period_ns = period_ns;
	schedule->skipped_ns = 0;
	start_round(schedule, 0);
}

static int64_t gap_ns(const struct schedule *schedule, int64_t now_ns)
{
	int64_t late_ns = now_ns - schedule->slot_start_ns;

	return late_ns > HARMLESS_GAP_NS ? late_ns : 0;
}

struct slice schedule_next(struct schedule *schedule, int64_t now_ns)
{
	struct slice slice;

	schedule->skipped_ns += gap_ns(schedule, now_ns);
	do {
		if (schedule->place == schedule->turns)
			start_round(schedule, (schedule->round + 1) % BINS);
		slice = (struct slice){
			.turn = schedule->order[schedule->place++],
			.round = schedule->round,
			.start_ns = schedule->slot_start_ns,
			.length_ns = MAX(schedule->slot_ns * schedule->share_percent / 100,
					 MIN(schedule->slot_ns, LEAST_SLICE_NS)),
		};
		schedule->slot_start_ns += schedule->slot_ns;
	} while (schedule->slot_start_ns <= now_ns);
	slice.start_ns +=
		(int64_t)(erand48(schedule->random) * (schedule->slot_ns - slice.length_ns));
	return slice;
}

double schedule_missed_share(const struct schedule *schedule, int64_t now_ns)
{
	double missed_ns = schedule->skipped_ns + gap_ns(schedule, now_ns);

	return MIN(missed_ns / MAX(now_ns - schedule->started_ns, 1), 1);
}

int64_t schedule_step_ns(const struct schedule *schedule, int64_t now_ns)
{
	return MAX((schedule->period_ns ?: now_ns - schedule->started_ns) / BINS,
		   least_slot_ns(schedule, CHEAP_SLOT_CALLS));
}
