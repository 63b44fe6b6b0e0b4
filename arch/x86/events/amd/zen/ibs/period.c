// SPDX-License-Identifier: GPL-2.0-only
/*
 * Periods and counts. A period that is longer than the hardware's takes several
 * rounds, and hw.period_left is what remains of it. The limits, and the order
 * of the rounds, follow mainline's step by step, so that both sample alike.
 */
#include "internal.h"

u64 zen_ibs_period_in(const struct zen_ibs_unit *unit, u64 ctl)
{
	ctl &= unit->ctl_period;
	return FIELD_GET(CTL_PERIOD, ctl) * PERIOD_STEP | (ctl & ~CTL_PERIOD);
}

static u64 ctl_for_period(const struct zen_ibs_unit *unit, u64 period)
{
	return (period / PERIOD_STEP & CTL_PERIOD) | (period & unit->ctl_period & ~CTL_PERIOD);
}

/* The period bits of CTL for the next round, beginning a new period if the last is over. */
u64 zen_ibs_next_round(struct perf_event *event)
{
	const struct zen_ibs_unit *unit = zen_ibs_unit_of(event);
	s64 longest = zen_ibs_period_in(unit, U64_MAX);
	s64 shortest = unit->min_period;
	struct hw_perf_event *hw = &event->hw;
	s64 left = local64_read(&hw->period_left);

	/* In frequency mode the core picks periods without knowing our limits. */
	hw->sample_period = max(hw->sample_period, unit->min_period);

	if (left <= 0) {
		left = hw->sample_period;
		hw->last_period = left;
		local64_set(&hw->period_left, left);
	}
	/* The last round must be long: a short one would sample the handler that began it. */
	if (left > longest)
		left = min(left - longest, longest);
	return ctl_for_period(unit, max(left, shortest));
}

static u64 counted(const struct zen_ibs_unit *unit, u64 ctl)
{
	if (!unit->is_op)
		return FIELD_GET(FETCH_CTL_COUNT, ctl) * PERIOD_STEP;
	if (ctl & OP_CTL_VALID)
		return zen_ibs_period_in(unit, ctl);
	if (!zen_ibs_has(IBS_CAP_COUNT_READABLE))
		return 0;
	if (!zen_ibs_has(IBS_CAP_WIDE_COUNT))
		ctl &= ~OP_CTL_COUNT_HIGH;
	return FIELD_GET(OP_CTL_COUNT, ctl);
}

/* Books the round that @ctl shows, whole or not. Returns whether the period is over. */
bool zen_ibs_account(struct perf_event *event, u64 ctl)
{
	u64 count = counted(zen_ibs_unit_of(event), ctl);

	local64_add(count, &event->count);
	/* The hardware cannot count out less than a step. */
	if (local64_sub_return(count, &event->hw.period_left) >= PERIOD_STEP)
		return false;
	local64_set(&event->hw.period_left, 0);
	return true;
}
