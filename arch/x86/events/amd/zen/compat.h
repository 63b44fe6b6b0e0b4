/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Every difference between the kernels that we build on. The Makefile sets the
 * macros by looking at the tree: version numbers prove nothing in a vendor's.
 */
#ifndef _AMD_ZEN_COMPAT_H
#define _AMD_ZEN_COMPAT_H

#include <linux/perf_event.h>
#include <asm/processor.h>

static inline unsigned int zen_l3_id(unsigned int cpu)
{
#ifdef ZEN_HAS_PER_CPU_LLC_ID
	return per_cpu_llc_id(cpu);
#else
	return get_llc_id(cpu);
#endif
}

#ifdef CONFIG_PERF_EVENTS_AMD_ZEN_IBS

static inline void zen_save_raw_data(struct perf_sample_data *data, struct perf_event *event,
				     struct perf_raw_record *raw)
{
#ifdef ZEN_SAVE_RAW_TAKES_EVENT
	perf_sample_save_raw_data(data, event, raw);
#else
	perf_sample_save_raw_data(data, raw);
#endif
}

static inline bool zen_may_profile_kernel(struct perf_event *event)
{
#ifdef ZEN_ALLOW_KERNEL_TAKES_ATTR
	return !perf_allow_kernel(&event->attr);
#else
	return !perf_allow_kernel();
#endif
}

#endif /* CONFIG_PERF_EVENTS_AMD_ZEN_IBS */

#endif
