// SPDX-License-Identifier: GPL-2.0-only
/*
 * Keeps the kernel out of the samples of those who may not profile it.
 *
 * perf lets anyone open an event that has exclude_kernel, and trusts the PMU
 * with the rest. IBS has no notion of privilege, and its NMI may land in the
 * kernel after a user-mode sample, so each rule here closes a real leak.
 *
 * The rules for the mode, the data address, the branch target, the physical
 * address and the registers follow mainline's step by step, so that both deliver
 * the same samples. shows_kernel_data() and outside_user_space() are stricter.
 */
#include <linux/perf_regs.h>

#include "../compat.h"
#include "internal.h"

/*
 * Rights are the opener's. They cannot be checked in an NMI, and a child must
 * not gain or lose any through the credentials of the task that forks.
 */
static bool opener_may_see_kernel(struct perf_event *event)
{
	if (event->parent)
		return zen_ibs_may_see_kernel(event->parent);
	/* A refusal is audited, so ask only where the answer matters. */
	return event->attr.sample_type & (PERF_SAMPLE_RAW | PERF_SAMPLE_CALLCHAIN) &&
	       zen_may_profile_kernel(event);
}

/* 6.6 neither checks nor trims a kernel call chain. A refusal would break "perf record -g". */
static void hide_kernel_callchain(struct perf_event *event)
{
	event->attr.exclude_callchain_kernel = 1;
}

void zen_ibs_decide_rights(struct perf_event *event)
{
	zen_ibs_may_see_kernel(event) = opener_may_see_kernel(event);
	if (event->attr.sample_type & PERF_SAMPLE_CALLCHAIN && !zen_ibs_may_see_kernel(event))
		hide_kernel_callchain(event);
}

static bool mode_is_excluded(struct perf_event *event, struct pt_regs *at_sample)
{
	return user_mode(at_sample) ? event->attr.exclude_user : event->attr.exclude_kernel;
}

/*
 * A prefetch takes any address. perf would look up the page size of one that is
 * not canonical by its low bits, in the kernel's half of the page tables.
 */
static bool outside_user_space(u64 address)
{
	return address >= TASK_SIZE_MAX;
}

/* Without the address, a TLB level or a latency still tells where the kernel is mapped. */
static bool shows_kernel_data(struct perf_event *event, const u64 *regs)
{
	return zen_ibs_tells_of_access(event) && regs[REG_DATA3] & DATA3_LINEAR_VALID &&
	       outside_user_space(regs[REG_LINEAR]);
}

static bool shows_kernel_target(struct perf_event *event, const u64 *regs)
{
	return event->attr.sample_type & PERF_SAMPLE_RAW && zen_ibs_has(IBS_CAP_BRANCH_TARGET) &&
	       regs[REG_DATA] & DATA_BRANCH_RETIRED && outside_user_space(regs[REG_BRANCH_TARGET]);
}

bool zen_ibs_is_private(struct perf_event *event, const u64 *regs, struct pt_regs *at_sample)
{
	if (mode_is_excluded(event, at_sample))
		return true;
	if (!event->attr.exclude_kernel || !zen_ibs_unit_of(event)->is_op)
		return false;
	return shows_kernel_data(event, regs) || shows_kernel_target(event, regs);
}

/* The valid bit stays: other fields of the sample depend on it. */
static void hide_physical_address(const struct zen_ibs_unit *unit, u64 *regs)
{
	regs[unit->is_op ? REG_PHYSICAL : REG_FETCH_PHYSICAL] = 0;
}

/* Nothing promises that a register flagged invalid is not left over from a kernel sample. */
static void hide_stale_addresses(const struct zen_ibs_unit *unit, u64 *regs)
{
	if (!zen_ibs_rip_is_valid(unit, regs))
		regs[REG_RIP] = 0;
	if (!(regs[REG_DATA3] & DATA3_LINEAR_VALID))
		regs[REG_LINEAR] = 0;
	if (zen_ibs_has(IBS_CAP_BRANCH_TARGET) && !(regs[REG_DATA] & DATA_BRANCH_RETIRED))
		regs[REG_BRANCH_TARGET] = 0;
}

void zen_ibs_censor_raw(struct perf_event *event, u64 *regs)
{
	const struct zen_ibs_unit *unit = zen_ibs_unit_of(event);

	if (zen_ibs_may_see_kernel(event))
		return;
	hide_physical_address(unit, regs);
	if (unit->is_op)
		hide_stale_addresses(unit, regs);
}

/* The ABI word, and the registers if there are any. */
static unsigned int regs_size(const struct perf_regs *saved, u64 mask)
{
	return sizeof(u64) * (1 + (saved->regs ? hweight64(mask) : 0));
}

static void save_regs(struct perf_regs *saved, struct pt_regs *regs)
{
	saved->regs = regs;
	saved->abi = regs ? perf_reg_abi(current) : PERF_SAMPLE_REGS_ABI_NONE;
}

/* A stack dump goes by these registers too, without putting them into the sample. */
static void save_user_regs(struct perf_sample_data *data, struct perf_event *event,
			   struct pt_regs *frame)
{
	if (user_mode(frame))
		save_regs(&data->regs_user, frame);
	else if (current->mm && !(current->flags & (PF_KTHREAD | ZEN_PF_USER_WORKER)))
		perf_get_regs_user(&data->regs_user, frame);
	else
		save_regs(&data->regs_user, NULL);

	if (event->attr.sample_type & PERF_SAMPLE_REGS_USER)
		data->dyn_size += regs_size(&data->regs_user, event->attr.sample_regs_user);
	data->sample_flags |= PERF_SAMPLE_REGS_USER;
}

static void save_interrupt_regs(struct perf_sample_data *data, struct perf_event *event,
				struct pt_regs *frame)
{
	save_regs(&data->regs_intr, event->attr.exclude_kernel && !user_mode(frame) ? NULL : frame);
	data->dyn_size += regs_size(&data->regs_intr, event->attr.sample_regs_intr);
	data->sample_flags |= PERF_SAMPLE_REGS_INTR;
}

static void save_callchain(struct perf_sample_data *data, struct perf_event *event,
			   struct pt_regs *frame)
{
	perf_sample_save_callchain(data, event, frame);
}

/*
 * Left to itself, perf would fill these in from the registers that carry the
 * sample's address and mode, and so pass a kernel frame off as a user one.
 */
void zen_ibs_save_frame(struct perf_sample_data *data, struct perf_event *event,
			struct pt_regs *frame)
{
	u64 type = event->attr.sample_type;

	if (type & (PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER))
		save_user_regs(data, event, frame);
	if (type & PERF_SAMPLE_REGS_INTR)
		save_interrupt_regs(data, event, frame);
	if (type & PERF_SAMPLE_CALLCHAIN)
		save_callchain(data, event, frame);
}
