// SPDX-License-Identifier: GPL-2.0-only
/*
 * How often each event happens. The rates are invented and all differ, so
 * that a wrong event number or unit mask gives a wrong count.
 *
 * scripts/vm makes an instruction take 2 ns, and the TSC runs at 1 GHz. The P0
 * clock therefore equals the TSC, as on hardware, and the core runs boosted.
 */
#include "model.h"

struct core_event {
	uint16_t event;
	uint8_t umask;
	uint8_t first_generation, last_generation;
	unsigned int per_1000_instructions;
};

static const struct core_event core_events[] = {
	{ 0x076, 0x00, 1, 6, ZEN_CYCLES_PER_INSTRUCTION * 1000 }, /* cycles */
	{ 0x120, 0x01, 4, 6, 2000 }, /* cycles at the P0 rate */
	{ 0x0c0, 0x00, 1, 6, 1000 }, /* retired instructions */
	{ 0x0c2, 0x00, 1, 6, 200 }, /* retired branches */
	{ 0x0c3, 0x00, 1, 6, 5 }, /* mispredicted branches */
	{ 0x060, 0xff, 1, 6, 40 }, /* L2 requests */
	{ 0x064, 0x09, 1, 6, 8 }, /* L2 misses */
	{ 0x0a9, 0x00, 2, 6, 300 }, /* cycles with an empty op queue */
	/* Of 24000 dispatch slots: 5% retire, 3% are wasted, and 20%, 62% and 10% stay empty. */
	{ 0x0c1, 0x00, 1, 6, 1200 }, /* retired ops */
	{ 0x0aa, 0x07, 4, 6, 1920 }, /* dispatched ops */
	{ 0x1a0, 0x01, 4, 6, 4800 }, /* slots that the front end left empty */
	{ 0x1a0, 0x1e, 4, 6, 14880 }, /* slots that the back end refused */
	{ 0x1a0, 0x60, 4, 6, 2400 }, /* slots that the other thread had */
	{ 0x013, 0x02, 6, 6, 11 }, /* floating-point queue stalls, by resource */
	{ 0x013, 0x04, 6, 6, 23 },
	{ 0x013, 0x08, 6, 6, 47 },
	{ 0x013, 0x0e, 6, 6, 81 },
	{ 0x087, 0x02, 1, 1, 350 }, /* front-end stalls */
	{ 0x087, 0x01, 1, 1, 450 }, /* back-end stalls */
};

unsigned int zen_core_rate_per_1000(unsigned int generation, unsigned int event, unsigned int umask)
{
	for (size_t i = 0; i < ARRAY_SIZE(core_events); i++) {
		const struct core_event *row = &core_events[i];

		if (row->event == event && row->umask == umask &&
		    generation >= row->first_generation && generation <= row->last_generation)
			return row->per_1000_instructions;
	}
	return 0;
}

struct uncore_event {
	enum zen_uncore_kind kind;
	uint16_t event;
	/* For a UMC: 0 both directions, 1 reads, 2 writes. */
	uint16_t umask;
	uint32_t per_us;
	/* It grows twice as fast from domain to domain, so that its ratios differ too. */
	bool steep;
};

/* Event FFh is the model's own. It passes the top of a counter in under three seconds. */
#define FAST 100000000

static const struct uncore_event uncore_events[] = {
	{ ZEN_DF, 0x01f, 0x7fe, 4000 }, /* read beats of channel 0 */
	{ ZEN_DF, 0x15f, 0x7fe, 3000 }, /* read beats of channel 5 */
	{ ZEN_DF, 0x807, 0x038, 3500 }, /* a DRAM channel's requests, before Zen 4 */
	{ ZEN_DF, 0x0ff, 0x000, FAST }, /* the model's own */
	{ ZEN_L3, 0x04, 0xff, 5000 }, /* requests */
	{ ZEN_L3, 0x04, 0x01, 500 }, /* misses */
	{ ZEN_L3, 0xac, 0x3f, 360, true }, /* sampled latency, in tens of ns */
	{ ZEN_L3, 0xad, 0x3f, 40 }, /* sampled requests */
	{ ZEN_L3, 0x90, 0x00, 9000, true }, /* latency in 16 clocks, before Zen 4 */
	{ ZEN_L3, 0x9a, 0xff, 480 }, /* its requests on Zen 3 */
	{ ZEN_L3, 0x9a, 0x3f, 450 }, /* and on Zen 1 and 2 */
	{ ZEN_L3, 0xff, 0x00, FAST }, /* the model's own */
	{ ZEN_UMC, 0x00, 0, 2400 }, /* memory clock */
	{ ZEN_UMC, 0x0a, 0, 600 }, /* CAS commands */
	{ ZEN_UMC, 0x0a, 1, 400 }, /* of them, reads */
	{ ZEN_UMC, 0x0a, 2, 200 }, /* and writes */
	{ ZEN_UMC, 0x14, 0, 1440, true }, /* half clocks with data on the bus */
	{ ZEN_UMC, 0xff, 0, FAST }, /* the model's own */
};

/* Each domain is five percent of the first one's rate faster than the one before. */
uint64_t zen_uncore_rate_per_ms(enum zen_uncore_kind kind, unsigned int domain, unsigned int event,
				unsigned int umask)
{
	for (size_t i = 0; i < ARRAY_SIZE(uncore_events); i++) {
		const struct uncore_event *row = &uncore_events[i];

		if (row->kind == kind && row->event == event && row->umask == umask)
			return (uint64_t)row->per_us * (1000 + (row->steep ? 100 : 50) * domain);
	}
	return 0;
}
