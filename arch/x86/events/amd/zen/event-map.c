// SPDX-License-Identifier: GPL-2.0-only
/*
 * What perf's generic hardware events count on Zen 2 and later.
 *
 * ref-cycles is in unhalted cycles at the P0 rate, like MPERF; the other cycle
 * events follow the actual clock. Event numbers are those of the PMCx pages of
 * AMD's Processor Programming References.
 */
#include <linux/init.h>
#include <linux/perf_event.h>

#include "../../perf_event.h"
#include "cmdline.h"
#include "event-map.h"
#include "generation.h"

/* The event number is split in the select register: low byte here, the rest there. */
#define SELECT_EVENT_LOW_SHIFT 0
#define SELECT_EVENT_HIGH_SHIFT 32
#define SELECT_UMASK_SHIFT 8

#define OLDEST_GENERATION 2

struct generic_event {
	u8 id;
	u8 since_generation;
	u16 number;
	u8 umask;
};

/* No event stands for back-end stalls or bus cycles on these parts. */
static const struct generic_event generic_events[] __initconst = {
	{ PERF_COUNT_HW_CPU_CYCLES, 2, 0x076, 0x00 },
	{ PERF_COUNT_HW_INSTRUCTIONS, 2, 0x0c0, 0x00 },
	{ PERF_COUNT_HW_CACHE_REFERENCES, 2, 0x060, 0xff },
	{ PERF_COUNT_HW_CACHE_MISSES, 2, 0x064, 0x09 },
	{ PERF_COUNT_HW_BRANCH_INSTRUCTIONS, 2, 0x0c2, 0x00 },
	{ PERF_COUNT_HW_BRANCH_MISSES, 2, 0x0c3, 0x00 },
	{ PERF_COUNT_HW_STALLED_CYCLES_FRONTEND, 2, 0x0a9, 0x00 },
	{ PERF_COUNT_HW_REF_CPU_CYCLES, 4, 0x120, 0x01 },
};

/* Zero makes the x86 core refuse the event and hide its sysfs file. */
static u64 select_by_id[PERF_COUNT_HW_MAX] __ro_after_init;

/* Every caller has bounded @id by x86_pmu.max_events. */
static u64 zen_event_map(int id)
{
	return select_by_id[id];
}

static u64 __init select_value(const struct generic_event *event)
{
	u64 low = event->number & U8_MAX;
	u64 high = event->number >> BITS_PER_BYTE;

	return high << SELECT_EVENT_HIGH_SHIFT | low << SELECT_EVENT_LOW_SHIFT |
	       event->umask << SELECT_UMASK_SHIFT;
}

/* Must run before the PMU is registered, which is when its sysfs files are chosen. */
void __init zen_event_map_init(void)
{
	unsigned int generation = zen_generation();
	unsigned int i;

	if (!zenpmu_enabled || generation < OLDEST_GENERATION)
		return;

	for (i = 0; i < ARRAY_SIZE(generic_events); i++) {
		const struct generic_event *event = &generic_events[i];

		if (generation >= event->since_generation)
			select_by_id[event->id] = select_value(event);
	}
	x86_pmu.event_map = zen_event_map;
}

/* Later, because only then is it known that there is a PMU. */
static int __init zen_event_map_announce(void)
{
	if (x86_pmu.event_map == zen_event_map)
		pr_info("zenpmu: event map for Zen %u\n", zen_generation());
	return 0;
}
arch_initcall(zen_event_map_announce);
