/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Every difference between the kernels that we build on. Makefile.probes sets the
 * macros by looking at the tree: version numbers prove nothing in a vendor's.
 */
#ifndef _AMD_ZEN_COMPAT_H
#define _AMD_ZEN_COMPAT_H

#include <linux/hrtimer.h>
#include <linux/perf_event.h>
#include <linux/sched.h>
#include <linux/syscore_ops.h>
#include <linux/version.h>
#include <asm/msr.h>
#include <asm/processor.h>

/* The drivers use the names that mainline has had since 6.16. */
#ifndef ZEN_HAS_MSRQ
#define rdmsrq rdmsrl
#define wrmsrq wrmsrl
#define rdmsrq_safe_on_cpu rdmsrl_safe_on_cpu
#endif

/* Before this flag, only io_uring had threads that are a user's and never run in user mode. */
#ifdef PF_USER_WORKER
#define ZEN_PF_USER_WORKER PF_USER_WORKER
#else
#define ZEN_PF_USER_WORKER PF_IO_WORKER
#endif

/*
 * The call got a result after it had been cured. Where it has none and there is
 * no source, the stable releases that have the cure are all that is known.
 */
#if defined(ZEN_UNREGISTER_UNLOCKS) || defined(ZEN_UNREGISTER_CAN_FAIL)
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

static __always_inline u64 zen_rdpmc(unsigned int index)
{
#ifdef rdpmcl
	u64 value;

	rdpmcl(index, value);
	return value;
#else
	return rdpmc(index);
#endif
}

static inline bool zen_has_perfmon_v2(void)
{
#ifdef X86_FEATURE_PERFMON_V2
	return boot_cpu_has(X86_FEATURE_PERFMON_V2);
#else
	const u32 leaf = 0x80000022;

	return boot_cpu_data.extended_cpuid_level >= leaf && cpuid_eax(leaf) & 1;
#endif
}

static inline void zen_setup_hard_timer(struct hrtimer *timer,
					enum hrtimer_restart (*function)(struct hrtimer *))
{
#ifdef ZEN_HAS_HRTIMER_SETUP
	hrtimer_setup(timer, function, CLOCK_MONOTONIC, HRTIMER_MODE_REL_HARD);
#else
	hrtimer_init(timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_HARD);
	timer->function = function;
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
