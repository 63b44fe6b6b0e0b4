/* SPDX-License-Identifier: GPL-2.0-only */
/* The uncore's events that count memory traffic, whether invented or real. */
#ifndef ZEN_MODEL_UNCORE_H
#define ZEN_MODEL_UNCORE_H

#include "model.h"

#define ZEN_UMC_CAS 0x0a
#define ZEN_UMC_READS_ONLY 1
#define ZEN_UMC_WRITES_ONLY 2

/* The fabric's data beats. Its first ports are the memory channels. */
#define ZEN_DF_BEATS 0x1f
#define ZEN_DF_EVENTS_PER_PORT 0x40
#define ZEN_DF_ANY_TRANSFER 0x3fe
#define ZEN_DF_WRITES BIT(0)
#define ZEN_DF_LOCAL BIT(10)
#define ZEN_DF_REMOTE BIT(11)

static inline bool zen_is_cas(struct zen_event event)
{
	return event.pmu == ZEN_UMC && event.number == ZEN_UMC_CAS;
}

static inline bool zen_is_dram_beats(struct zen_event event)
{
	return event.pmu == ZEN_DF && event.generation >= 4 &&
	       event.number % ZEN_DF_EVENTS_PER_PORT == ZEN_DF_BEATS &&
	       event.number / ZEN_DF_EVENTS_PER_PORT < ZEN_MAX_UMCS &&
	       (event.umask & ZEN_DF_ANY_TRANSFER) == ZEN_DF_ANY_TRANSFER;
}

/* traffic.c. @cpu is one of the domain. */
uint64_t zen_traffic_so_far(const struct zen_cpu *cpu, struct zen_event event, unsigned int domain);

#endif
