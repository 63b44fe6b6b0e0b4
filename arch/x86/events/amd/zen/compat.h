/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Every difference between the kernels that we build on. Makefile.probes sets the
 * macros by looking at the tree: version numbers prove nothing in a vendor's.
 */
#ifndef _AMD_ZEN_COMPAT_H
#define _AMD_ZEN_COMPAT_H

#include <linux/perf_event.h>
#include <linux/syscore_ops.h>
#include <linux/version.h>
#include <asm/processor.h>

/* Without the source, the stable releases that have the cure are all that is known. */
#if defined(ZEN_UNREGISTER_UNLOCKS)
#define ZEN_PMU_REMOVAL_IS_SAFE true
#elif defined(ZEN_HAS_PERF_SOURCE)
#define ZEN_PMU_REMOVAL_IS_SAFE false
#else
#define ZEN_PMU_REMOVAL_IS_SAFE                                                                    \
	(LINUX_VERSION_MAJOR == 6 && LINUX_VERSION_PATCHLEVEL == 6 && LINUX_VERSION_SUBLEVEL >= 83)
#endif

/* The fault came with the shared contexts, and no header tells of its cure. */
#define ZEN_MAY_MIGRATE_ONE_GROUP __is_defined(ZEN_PMUS_SHARE_CONTEXTS)

static inline unsigned int zen_l3_id(unsigned int cpu)
{
#ifdef ZEN_HAS_PER_CPU_LLC_ID
	return per_cpu_llc_id(cpu);
#else
	return get_llc_id(cpu);
#endif
}

/* Defines @name for zen_register_syscore(). Both callbacks take ZEN_SYSCORE_ARGS. */
#ifdef ZEN_SYSCORE_TAKES_DATA
#define ZEN_SYSCORE_ARGS void *unused
#define DEFINE_ZEN_SYSCORE(name, on_suspend, on_resume)                                            \
	struct syscore name = {                                                                    \
		.ops = &(const struct syscore_ops){ .suspend = on_suspend, .resume = on_resume },  \
	}
#define zen_register_syscore register_syscore
#define zen_unregister_syscore unregister_syscore
#else
#define ZEN_SYSCORE_ARGS void
#define DEFINE_ZEN_SYSCORE(name, on_suspend, on_resume)                                            \
	struct syscore_ops name = { .suspend = on_suspend, .resume = on_resume }
#define zen_register_syscore register_syscore_ops
#define zen_unregister_syscore unregister_syscore_ops
#endif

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
