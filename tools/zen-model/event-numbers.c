// SPDX-License-Identifier: GPL-2.0-only
/* The event numbers that each generation has. Any other counts nothing, which shows a wrong one. */
#include <stddef.h>

#include "events.h"

#define END UINT16_MAX
#define NUMBERS(...) ((const uint16_t[]){ __VA_ARGS__, END })
/* The rest of a Data Fabric event's number says at which port it counts. */
#define DF_PORT_KIND 0x3f

static const struct {
	enum zen_pmu pmu;
	unsigned int first_generation, last_generation;
	const uint16_t *numbers;
} ranges[] = {
	{ ZEN_CORE, 1, 6,
	  NUMBERS(0x002, 0x003, 0x00e, 0x025, 0x029, 0x035, 0x041, 0x045, 0x047, 0x04b, 0x052,
		  0x060, 0x061, 0x063, 0x064, 0x070, 0x071, 0x072, 0x076, 0x078, 0x082, 0x083,
		  0x084, 0x085, 0x08b, 0x08e, 0x091, 0x094, 0x0aa, 0x0af, 0x0c0, 0x0c1, 0x0c2,
		  0x0c3, 0x0c4, 0x0c5, 0x0c6, 0x0c8, 0x0c9, 0x0ca, 0x0d1, 0x0d3, 0x0d4, 0x1cf,
		  0x1d0) },
	{ ZEN_CORE, 1, 1, NUMBERS(0x001) },
	{ ZEN_CORE, 1, 3,
	  NUMBERS(0x000, 0x004, 0x040, 0x046, 0x062, 0x06d, 0x080, 0x081, 0x086, 0x087, 0x08a,
		  0x08c, 0x099, 0x0c7, 0x28a) },
	{ ZEN_CORE, 1, 4, NUMBERS(0x005) },
	{ ZEN_CORE, 1, 5, NUMBERS(0x0cb) },
	{ ZEN_CORE, 2, 2, NUMBERS(0x0d2) },
	{ ZEN_CORE, 2, 3, NUMBERS(0x02d) },
	{ ZEN_CORE, 2, 6,
	  NUMBERS(0x024, 0x026, 0x027, 0x02b, 0x02c, 0x037, 0x043, 0x059, 0x05a, 0x0a9, 0x0ae) },
	{ ZEN_CORE, 3, 5, NUMBERS(0x18e) },
	{ ZEN_CORE, 3, 6, NUMBERS(0x044, 0x05f, 0x0ab, 0x0cc, 0x1c7, 0x28f) },
	{ ZEN_CORE, 4, 4, NUMBERS(0x096) },
	{ ZEN_CORE, 4, 6,
	  NUMBERS(0x008, 0x00a, 0x00b, 0x00c, 0x00d, 0x0d6, 0x120, 0x1a0, 0x1c1, 0x1c2, 0x1c8,
		  0x1c9) },
	{ ZEN_CORE, 5, 6, NUMBERS(0x050, 0x09f, 0x165, 0x188, 0x1a2) },
	{ ZEN_CORE, 6, 6, NUMBERS(0x00f, 0x013, 0x175, 0x29c, 0x2c0) },

	{ ZEN_L3, 1, 6, NUMBERS(0x04) },
	{ ZEN_L3, 1, 3, NUMBERS(0x01, 0x06, 0x90, 0x9a) },
	{ ZEN_L3, 4, 6, NUMBERS(0xac, 0xad) },
	{ ZEN_DF, 1, 3, NUMBERS(0x07) },
	{ ZEN_DF, 4, 6, NUMBERS(0x1e, 0x1f) },
	{ ZEN_UMC, 4, 6, NUMBERS(0x00, 0x05, 0x06, 0x0a, 0x14) },
};

static bool lists(const uint16_t *numbers, unsigned int number)
{
	while (*numbers != END && *numbers != number)
		numbers++;
	return *numbers != END;
}

bool zen_event_exists(struct zen_event event)
{
	unsigned int number = event.pmu == ZEN_DF ? event.number & DF_PORT_KIND : event.number;

	for (size_t i = 0; i < sizeof(ranges) / sizeof(*ranges); i++) {
		if (ranges[i].pmu == event.pmu && event.generation >= ranges[i].first_generation &&
		    event.generation <= ranges[i].last_generation &&
		    lists(ranges[i].numbers, number))
			return true;
	}
	return false;
}

bool zen_event_is_basic(struct zen_event event)
{
	return lists(NUMBERS(0x060, 0x064, 0x076, 0x0a9, 0x0c0, 0x0c2, 0x0c3, 0x120), event.number);
}
