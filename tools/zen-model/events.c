// SPDX-License-Identifier: GPL-2.0-only
/*
 * The rates are invented and all differ, so that a wrong event number or unit
 * mask gives a wrong count. Those that a formula depends on are chosen. For the
 * others, each bit of the unit mask has a rate made from a hash, and the bits add up.
 *
 * scripts/vm makes an instruction take 2 ns, and the TSC runs at 1 GHz. The P0
 * clock therefore equals the TSC, as on hardware, and the core runs boosted.
 */
#include <stddef.h>

#include "events.h"

#define CYCLES (ZEN_CYCLES_PER_INSTRUCTION * ZEN_RATE_INSTRUCTIONS)
/* From the unit of the table to that of the result. */
#define CORE_SCALE (ZEN_RATE_INSTRUCTIONS / 1000)
#define UNCORE_SCALE 1000

/* Event FFh is the model's own. It passes the top of a counter in under three seconds. */
#define FAST 100000000

#define EMPTY_SLOTS 0x1a0
#define BURST_PERCENT 75

#define UMC_READS 1
#define UMC_WRITES 2
/* In a Data Fabric unit mask. Its other bits together name one kind of transfer. */
#define DF_LOCAL 0x400
#define DF_REMOTE 0x800

enum {
	/* It grows twice as fast from domain to domain, so that its ratios differ too. */
	STEEP = 1 << 0,
	/* The unit mask is a code, and says nothing about its bits. */
	CODE = 1 << 1,
};

struct chosen {
	enum zen_pmu pmu;
	uint16_t number, umask;
	uint8_t first_generation, last_generation;
	/* Per 1000 instructions for the core, else per microsecond. The mask's bits share it. */
	uint32_t rate;
	unsigned int flags;
};

static const struct chosen chosen[] = {
	{ ZEN_CORE, 0x076, 0x00, 1, 6, ZEN_CYCLES_PER_INSTRUCTION * 1000, 0 },
	{ ZEN_CORE, 0x120, 0x01, 4, 6, ZEN_P0_CYCLES_PER_INSTRUCTION * 1000, 0 },
	{ ZEN_CORE, 0x0c0, 0x00, 1, 6, 1000, 0 }, /* retired instructions */
	{ ZEN_CORE, 0x0c2, 0x00, 1, 6, 200, 0 }, /* retired branches */
	{ ZEN_CORE, 0x060, 0xff, 1, 6, 40, 0 }, /* L2 requests */
	{ ZEN_CORE, 0x064, 0x09, 1, 6, 8, 0 }, /* L2 misses */
	{ ZEN_CORE, 0x0a9, 0x00, 2, 6, 300, 0 }, /* cycles with an empty op queue */
	{ ZEN_CORE, 0x087, 0x02, 1, 1, 350, 0 }, /* front-end stalls */
	{ ZEN_CORE, 0x087, 0x01, 1, 1, 450, 0 }, /* back-end stalls */
	{ ZEN_CORE, 0x013, 0x02, 6, 6, 11, 0 }, /* floating-point queue stalls, by resource */
	{ ZEN_CORE, 0x013, 0x04, 6, 6, 23, 0 },
	{ ZEN_CORE, 0x013, 0x08, 6, 6, 47, 0 },

	/* Dispatched ops and empty slots add up to all slots: 18000 on Zen 4, and 24000 later. */
	{ ZEN_CORE, 0x0aa, 0x07, 4, 6, 1920, 0 }, /* dispatched ops */
	{ ZEN_CORE, 0x0c1, 0x00, 1, 6, 1200, 0 }, /* of them, retired */
	{ ZEN_CORE, 0x1c2, 0x00, 4, 6, 240, 0 }, /* of those, from microcode */
	{ ZEN_CORE, EMPTY_SLOTS, 0x01, 4, 4, 3600, 0 }, /* the front end had no op */
	{ ZEN_CORE, EMPTY_SLOTS, 0x01, 5, 6, 4800, 0 },
	{ ZEN_CORE, EMPTY_SLOTS, 0x1e, 4, 4, 10680, 0 }, /* the back end took none */
	{ ZEN_CORE, EMPTY_SLOTS, 0x1e, 5, 6, 14880, 0 },
	{ ZEN_CORE, EMPTY_SLOTS, 0x60, 4, 4, 1800, 0 }, /* the other thread had the slot */
	{ ZEN_CORE, EMPTY_SLOTS, 0x60, 5, 6, 2400, 0 },
	{ ZEN_CORE, 0x0c3, 0x00, 1, 6, 5, 0 }, /* mispredicted branches */
	{ ZEN_CORE, 0x096, 0x00, 4, 4, 1, 0 }, /* pipeline restarts */
	{ ZEN_CORE, 0x09f, 0x01, 5, 6, 1, 0 },
	{ ZEN_CORE, 0x0d6, 0x02, 4, 6, 1500, 0 }, /* cycles in which the oldest op is not done */
	{ ZEN_CORE, 0x0d6, 0xa2, 4, 6, 1050, CODE }, /* and is a load */

	{ ZEN_DF, 0x81f, 0x7fe, 4, 6, 4000, CODE }, /* read beats of I/O port 0 */
	{ ZEN_DF, 0x95f, 0x7fe, 4, 6, 3000, CODE }, /* read beats of I/O port 5 */
	{ ZEN_DF, 0x807, 0x038, 1, 3, 3500, CODE }, /* a DRAM channel's requests */
	{ ZEN_DF, 0x0ff, 0x000, 1, 6, FAST, 0 },

	{ ZEN_L3, 0x04, 0x01, 1, 6, 500, 0 }, /* misses */
	{ ZEN_L3, 0x04, 0xfe, 1, 6, 4500, 0 }, /* hits */
	{ ZEN_L3, 0xac, 0x3f, 4, 6, 360, STEEP }, /* sampled latency, in tens of ns */
	{ ZEN_L3, 0xad, 0x3f, 4, 6, 40, 0 }, /* sampled requests */
	{ ZEN_L3, 0x90, 0x00, 1, 3, 9000, STEEP }, /* latency in 16 clocks */
	{ ZEN_L3, 0x9a, 0xff, 3, 3, 480, 0 }, /* its requests */
	{ ZEN_L3, 0x9a, 0x3f, 1, 2, 450, 0 },
	{ ZEN_L3, 0xff, 0x00, 1, 6, FAST, 0 },

	{ ZEN_UMC, 0x00, UMC_READS | UMC_WRITES, 4, 6, 2400, 0 }, /* memory clock */
	{ ZEN_UMC, 0x0a, UMC_READS, 4, 6, 400, 0 }, /* CAS commands */
	{ ZEN_UMC, 0x0a, UMC_WRITES, 4, 6, 200, 0 },
	{ ZEN_UMC, 0x14, UMC_READS, 4, 6, 960, STEEP }, /* half clocks with data on the bus */
	{ ZEN_UMC, 0x14, UMC_WRITES, 4, 6, 480, STEEP },
	{ ZEN_UMC, 0xff, UMC_READS | UMC_WRITES, 4, 6, FAST, 0 },
};

static bool is_about(const struct chosen *row, struct zen_event event)
{
	return row->pmu == event.pmu && row->number == event.number &&
	       event.generation >= row->first_generation &&
	       event.generation <= row->last_generation;
}

/* The first row about @event, from @row on. */
static const struct chosen *row_from(const struct chosen *row, struct zen_event event)
{
	for (; row < chosen + sizeof(chosen) / sizeof(*chosen); row++) {
		if (is_about(row, event))
			return row;
	}
	return NULL;
}

#define for_each_row_of(row, event)                                                                \
	for (const struct chosen *row = row_from(chosen, event); row;                              \
	     row = row_from(row + 1, event))

/* From 1 to 3 times @least, and as good as unique to the arguments. */
static uint64_t hashed(struct zen_event event, unsigned int part, uint64_t least)
{
	uint64_t value = (uint64_t)event.pmu << 48 | (uint64_t)event.number << 24 | part;

	for (int round = 0; round < 3; round++)
		value = (value ^ value >> 29) * 6364136223846793005ULL + 1;
	return least + (value >> 16) % (2 * least);
}

static uint64_t scale_of(struct zen_event event)
{
	return event.pmu == ZEN_CORE ? CORE_SCALE : UNCORE_SCALE;
}

/* What @umask counts if no row has a say: rarely for the core, and by the hundred elsewhere. */
static uint64_t plain_rate(struct zen_event event, unsigned int umask)
{
	uint64_t least = scale_of(event) * (event.pmu == ZEN_CORE ? 1 : 50), sum = 0;

	for (; umask; umask &= umask - 1)
		sum += hashed(event, umask & -umask, least);
	return sum;
}

static uint64_t rate_of(struct zen_event event)
{
	unsigned int unclaimed = event.umask;
	uint64_t sum = 0;

	for_each_row_of(row, event) {
		if (row->umask == event.umask)
			return row->rate * scale_of(event);
	}
	if (!zen_event_exists(event))
		return 0;
	if (!event.umask || event.pmu == ZEN_DF)
		return hashed(event, event.umask, plain_rate(event, 1));

	for_each_row_of(row, event) {
		if (row->flags & CODE || !row->umask)
			continue;
		sum += row->rate * scale_of(event) * plain_rate(event, event.umask & row->umask) /
		       plain_rate(event, row->umask);
		unclaimed &= ~row->umask;
	}
	return sum + plain_rate(event, unclaimed);
}

/*
 * Most empty slots come as whole cycles without an op. The others, and all
 * other events, are spread over the cycles as evenly as can be.
 */
static uint64_t cycles_with_at_least(struct zen_event event, unsigned int least)
{
	unsigned int width = zen_dispatch_width(event.generation);
	uint64_t rate = rate_of(event), full = 0, others, spread, below;

	if (event.number == EMPTY_SLOTS)
		full = rate * BURST_PERCENT / 100 / width;
	others = CYCLES - full;
	spread = rate - full * width;
	below = (least - 1) * others;
	spread = spread > below ? spread - below : 0;
	return (least <= width ? full : 0) + (spread < others ? spread : others);
}

uint64_t zen_core_rate(struct zen_event event, unsigned int cmask, bool invert)
{
	if (!cmask)
		return rate_of(event);
	return invert ? CYCLES - cycles_with_at_least(event, cmask)
		      : cycles_with_at_least(event, cmask);
}

static struct zen_event without(struct zen_event event, unsigned int bits)
{
	event.umask &= ~bits;
	return event;
}

/* Each domain is five percent of the first one's rate faster than the one before. */
uint64_t zen_uncore_rate_per_ms(struct zen_event event, unsigned int domain)
{
	unsigned int percent_per_domain = 5;

	if (event.pmu == ZEN_DF && event.umask & DF_LOCAL && event.umask & DF_REMOTE)
		return zen_uncore_rate_per_ms(without(event, DF_LOCAL), domain) +
		       zen_uncore_rate_per_ms(without(event, DF_REMOTE), domain);
	if (event.pmu == ZEN_UMC && !event.umask)
		event.umask = UMC_READS | UMC_WRITES;

	for_each_row_of(row, event) {
		if (row->flags & STEEP)
			percent_per_domain = 10;
	}
	return rate_of(event) * (100 + percent_per_domain * domain) / 100;
}
