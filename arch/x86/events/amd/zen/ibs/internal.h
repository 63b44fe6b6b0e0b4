/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Instruction-Based Sampling on Zen 4 and later.
 *
 * Each thread has a fetch unit and an op unit. A unit counts fetches, or cycles
 * or ops, up to a period; then it follows one instruction through the pipeline,
 * sets its valid bit, halts and raises an NMI. It serves one event at a time.
 */
#ifndef _AMD_ZEN_IBS_INTERNAL_H
#define _AMD_ZEN_IBS_INTERNAL_H

#include <linux/bitfield.h>
#include <linux/perf_event.h>

#include "../../../perf_event.h"
#include "regs.h"

#define MEMORY_SAMPLE_TYPES                                                                        \
	(PERF_SAMPLE_DATA_SRC | PERF_SAMPLE_WEIGHT_TYPE | PERF_SAMPLE_ADDR | PERF_SAMPLE_PHYS_ADDR)

struct zen_ibs_cpu;

struct zen_ibs_unit {
	struct pmu pmu;
	struct zen_ibs_cpu __percpu *cpus;
	bool is_op;
	u32 ctl_msr;
	/* Zero if the part has no use for CTL2, which may then not exist. */
	u32 ctl2_msr;
	u64 ctl_enable;
	u64 ctl_valid;
	u64 ctl_period;
	/* The bits that attr.config may have, apart from a period. */
	u64 config_flags;
	u64 min_period;
};

struct zen_ibs_cpu {
	struct perf_event *event;
	/* Bits of unit.c; an NMI may change them at any time. */
	unsigned long state;
};

/* Laid out as PERF_SAMPLE_RAW wants it, from @caps on. */
struct zen_ibs_sample {
	u32 count;
	u32 caps;
	u64 regs[MAX_REGS];
};

extern u32 zen_ibs_caps;

static inline bool zen_ibs_has(u32 cap)
{
	return zen_ibs_caps & cap;
}

static inline struct zen_ibs_unit *zen_ibs_unit_of(struct perf_event *event)
{
	return container_of(event->pmu, struct zen_ibs_unit, pmu);
}

/*
 * The kABI allows no new member in struct hw_perf_event, so what is decided at
 * open lives in members that IBS has no other use for. CTL is in hw.config.
 */
#define zen_ibs_ctl2(event) ((event)->hw.extra_reg.config)
#define zen_ibs_min_latency(event) ((event)->hw.extra_reg.reg)
#define zen_ibs_may_see_kernel(event) ((event)->hw.branch_reg.config)

static inline bool zen_ibs_rip_is_valid(const struct zen_ibs_unit *unit, const u64 *regs)
{
	return !(unit->is_op && zen_ibs_has(IBS_CAP_RIP_INVALID) &&
		 regs[REG_DATA] & DATA_RIP_INVALID);
}

/*
 * Whether an op's memory access shows in its sample, or decides that there is a
 * sample at all. The L3-miss filter is the hardware's, and matters only to privacy.c.
 */
static inline bool zen_ibs_tells_of_access(struct perf_event *event)
{
	return event->attr.sample_type & (PERF_SAMPLE_RAW | MEMORY_SAMPLE_TYPES) ||
	       zen_ibs_min_latency(event) ||
	       (event->attr.exclude_kernel && event->hw.config & OP_CTL_L3_MISS_ONLY);
}

/* caps.c */
void zen_ibs_read_caps(void);

/* memory.c */
void zen_ibs_describe_access(struct perf_sample_data *data, u64 sample_type, const u64 *regs);

/* open.c */
int zen_ibs_event_init(struct perf_event *event);
int zen_ibs_check_period(struct perf_event *event, u64 period);

/* period.c */
u64 zen_ibs_period_in(const struct zen_ibs_unit *unit, u64 ctl);
u64 zen_ibs_next_round(struct perf_event *event);
bool zen_ibs_account(struct perf_event *event, u64 ctl);

/* privacy.c */
void zen_ibs_decide_rights(struct perf_event *event);
bool zen_ibs_is_private(struct perf_event *event, const u64 *regs, struct pt_regs *at_sample);
void zen_ibs_censor_raw(struct perf_event *event, u64 *regs);
void zen_ibs_save_frame(struct perf_sample_data *data, struct perf_event *event,
			struct pt_regs *frame);

/* sample.c */
bool zen_ibs_deliver(struct perf_event *event, u64 ctl, struct pt_regs *frame);

/* sysfs.c */
extern const struct attribute_group *zen_ibs_fetch_groups[];
extern const struct attribute_group *zen_ibs_op_groups[];

/* unit.c */
int zen_ibs_add(struct perf_event *event, int flags);
void zen_ibs_del(struct perf_event *event, int flags);
void zen_ibs_start(struct perf_event *event, int flags);
void zen_ibs_stop(struct perf_event *event, int flags);
int zen_ibs_handle_nmi(struct zen_ibs_unit *unit, struct pt_regs *frame);
void zen_ibs_restore(struct zen_ibs_unit *unit);

#endif
