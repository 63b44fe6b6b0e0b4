/* SPDX-License-Identifier: GPL-2.0-only */
/* How often each event happens. Nothing here needs QEMU, so tests compile it on its own. */
#ifndef ZEN_MODEL_EVENTS_H
#define ZEN_MODEL_EVENTS_H

#include <stdbool.h>
#include <stdint.h>

#include "state.h"

#define ZEN_CYCLES_PER_INSTRUCTION 3
#define ZEN_P0_CYCLES_PER_INSTRUCTION 2
/* Core rates are per this many instructions. */
#define ZEN_RATE_INSTRUCTIONS 1000000000ULL

enum zen_pmu { ZEN_CORE, ZEN_DF, ZEN_L3, ZEN_UMC };

struct zen_event {
	enum zen_pmu pmu;
	unsigned int generation, number;
	/* For a UMC: 0 both directions, 1 reads, 2 writes. */
	unsigned int umask;
};

static inline unsigned int zen_dispatch_width(unsigned int generation)
{
	return generation < 5 ? 6 : 8;
}

/* event-numbers.c */
bool zen_event_exists(struct zen_event event);
/* Whether a hypervisor that passes on only perf's generic events would pass on this one. */
bool zen_event_is_basic(struct zen_event event);

/* events.c. With @cmask: the cycles that have at least so many events, or with @invert fewer. */
uint64_t zen_core_rate(struct zen_event event, unsigned int cmask, bool invert);
uint64_t zen_uncore_rate_per_ms(struct zen_event event, unsigned int domain);

/* stalls.c: what zen_core_rate() gives for instructions. */
uint64_t zen_stall_rate(enum zen_stall stall, struct zen_event event, unsigned int cmask,
			bool invert);

#endif
