// SPDX-License-Identifier: GPL-2.0-only
/*
 * Gives a stock kernel ref-cycles, without touching its core PMU.
 *
 * A generic event that the core PMU does not know is offered to every PMU in turn.
 * This one turns ref-cycles into the raw event and declines it, and the core PMU,
 * which is asked later, then takes it. No event is ever ours, so open events
 * count on after the module has gone. An event that names the core PMU in the upper
 * half of its config goes there directly, and cannot be served.
 */
#include <linux/module.h>
#include <linux/perf_event.h>

#include "ref-cycles.h"
#include "zen/generation.h"

#define FIRST_GENERATION 4
/* Event 0x120 with unit mask 1: unhalted cycles at the P0 rate. */
#define P0_CYCLES 0x100000120ULL

/*
 * Before Linux 6.5, only a PMU of the software type is asked ahead of the older ones. It is then
 * offered every software event, which would fail while a module that it names is going. It need
 * name none: it can be found only in the list, and unregistering waits for those who walk that.
 */
#ifdef ZEN_NEWEST_PMU_COMES_FIRST
#define FORWARDER_TYPE (-1)
#define FORWARDER_MODULE THIS_MODULE
#else
#define FORWARDER_TYPE PERF_TYPE_SOFTWARE
#define FORWARDER_MODULE NULL
#endif

static int forward(struct perf_event *event)
{
	if (event->attr.type == PERF_TYPE_HARDWARE &&
	    event->attr.config == PERF_COUNT_HW_REF_CPU_CYCLES) {
		event->attr.type = PERF_TYPE_RAW;
		event->attr.config = P0_CYCLES;
	}
	return -ENOENT;
}

static struct pmu forwarder = {
	.module = FORWARDER_MODULE,
	.task_ctx_nr = perf_invalid_context,
	.event_init = forward,
};

static bool is_registered;

static bool __init opens(u32 type, u64 config)
{
	struct perf_event_attr attr = {
		.type = type, .size = sizeof(attr), .config = config, .disabled = 1
	};
	struct perf_event *event = perf_event_create_kernel_counter(&attr, -1, current, NULL, NULL);

	if (IS_ERR(event))
		return false;
	perf_event_release_kernel(event);
	return true;
}

const char *__init zen_ref_cycles_add(void)
{
	if (zen_generation() < FIRST_GENERATION)
		return "it needs Zen 4 or later";
	if (IS_ENABLED(CONFIG_PERF_EVENTS_AMD_ZEN_EVENT_MAP))
		return "this kernel has the series";
	if (opens(PERF_TYPE_HARDWARE, PERF_COUNT_HW_REF_CPU_CYCLES))
		return "this kernel has it";
	if (!opens(PERF_TYPE_RAW, P0_CYCLES))
		return "there is no core PMU";
	if (perf_pmu_register(&forwarder, "zenpmu_ref_cycles", FORWARDER_TYPE))
		return "perf has refused our PMU";
	/* The PMU stays even if it is of no use, since removing it may hang the kernel. */
	is_registered = true;
	if (!opens(PERF_TYPE_HARDWARE, PERF_COUNT_HW_REF_CPU_CYCLES))
		return "this kernel asks its PMUs in another order";
	return NULL;
}

bool zen_ref_cycles_has_pmu(void)
{
	return is_registered;
}

/* The second wait is for an opener that names our type, as in zen_uncore_remove_pmus(). */
void zen_ref_cycles_remove(void)
{
	perf_pmu_unregister(&forwarder);
	synchronize_rcu_tasks();
}
