// SPDX-License-Identifier: GPL-2.0-only
/* What the core counts while it waits. The rates are invented, and all other events stand still. */
#include <stddef.h>

#include "events.h"

#define CYCLES (ZEN_CYCLES_PER_INSTRUCTION * 1000)
#define EMPTY_SLOTS 0x1a0
#define DISPATCHED_OPS 0x0aa
#define RETIRED_OPS 0x0c1
#define NEAR_FILLS (1000 / ZEN_STALLS_PER_NEAR_FILL)
#define FAR_FILLS (1000 / ZEN_STALLS_PER_FAR_FILL)
#define ANY_STALL ZEN_STALLS

static const struct {
	enum zen_stall stall;
	uint16_t number;
	/* The event must have these bits of the unit mask. */
	uint8_t umask;
	/* Per 1000 stalls. Slots and ops are given for one slot of each cycle. */
	uint32_t rate;
} rows[] = {
	{ ANY_STALL, 0x076, 0x00, CYCLES },
	{ ANY_STALL, 0x120, 0x01, ZEN_P0_CYCLES_PER_INSTRUCTION * 1000 },
	{ ZEN_WAITS_FOR_MEMORY, EMPTY_SLOTS, 0x1e, CYCLES },
	{ ZEN_WAITS_FOR_MEMORY, 0x0d6, 0x02, CYCLES }, /* the oldest op is a load, and not done */
	{ ZEN_WAITS_FOR_MEMORY, 0x044, 0x08, NEAR_FILLS }, /* fills of the L1 from local DRAM */
	{ ZEN_WAITS_FOR_MEMORY, 0x165, 0x08, NEAR_FILLS }, /* and of the L2 */
	{ ZEN_WAITS_FOR_FAR_MEMORY, EMPTY_SLOTS, 0x1e, CYCLES },
	{ ZEN_WAITS_FOR_FAR_MEMORY, 0x0d6, 0x02, CYCLES },
	{ ZEN_WAITS_FOR_FAR_MEMORY, 0x044, 0x40, FAR_FILLS },
	{ ZEN_WAITS_FOR_FAR_MEMORY, 0x165, 0x40, FAR_FILLS },
	{ ZEN_WAITS_FOR_CODE, EMPTY_SLOTS, 0x01, CYCLES },
	{ ZEN_WAITS_FOR_CODE, 0x044, 0x02, 10 }, /* fills from the core's own CCX */
	{ ZEN_GUESSES_WRONG, DISPATCHED_OPS, 0x07, CYCLES },
	{ ZEN_GUESSES_WRONG, 0x0c3, 0x00, 200 }, /* mispredicted branches */
	{ ZEN_WAITS_FOR_SIBLING, EMPTY_SLOTS, 0x60, CYCLES },
	{ ZEN_FILLS_ALL_SLOTS, DISPATCHED_OPS, 0x07, CYCLES },
	{ ZEN_FILLS_ALL_SLOTS, RETIRED_OPS, 0x00, CYCLES },
};

uint64_t zen_stall_rate(enum zen_stall stall, struct zen_event event, unsigned int cmask,
			bool invert)
{
	uint64_t rate = 0;

	for (size_t i = 0; i < sizeof(rows) / sizeof(*rows); i++) {
		if ((rows[i].stall == stall || rows[i].stall == ANY_STALL) &&
		    rows[i].number == event.number &&
		    (event.umask & rows[i].umask) == rows[i].umask)
			rate = rows[i].rate;
	}
	if (event.number == EMPTY_SLOTS || event.number == DISPATCHED_OPS ||
	    event.number == RETIRED_OPS)
		rate *= zen_dispatch_width(event.generation);
	if (cmask)
		rate = (rate >= cmask * CYCLES) != invert ? CYCLES : 0;
	return rate * (ZEN_RATE_INSTRUCTIONS / 1000);
}
