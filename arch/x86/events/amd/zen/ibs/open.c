// SPDX-License-Identifier: GPL-2.0-only
/*
 * Checks an event's attributes and turns them into register values. The checks
 * of groups, excludes, periods and filters follow mainline's step by step, as
 * the same request must get the same errno. Only the one of sigtrap is ours.
 */
#include "../generation.h"
#include "internal.h"

#define MAX_LDLAT 2048
#define MAX_FETCHLAT 1920

static bool group_uses_unit(struct perf_event *event)
{
	struct perf_event *leader = event->group_leader, *sibling;

	if (leader == event)
		return false;
	if (leader->pmu == event->pmu)
		return true;
	for_each_sibling_event(sibling, leader) {
		if (sibling->pmu == event->pmu)
			return true;
	}
	return false;
}

static int check_excludes(const struct perf_event_attr *attr)
{
	bool can_filter = attr->config2 & CONFIG2_SWFILT || zen_ibs_has(IBS_CAP_BIT63_FILTER);

	if (attr->exclude_host || attr->exclude_guest || attr->exclude_idle)
		return -EINVAL;
	if (!can_filter && (attr->exclude_user || attr->exclude_kernel || attr->exclude_hv))
		return -EINVAL;
	/*
	 * perf warns if such an event has a second user-mode sample before the
	 * signal for the first is out. An IBS sample is taken well before its NMI,
	 * so that does happen, and anyone could bring a warning about.
	 */
	if (attr->sigtrap && attr->exclude_kernel)
		return -EINVAL;
	return 0;
}

static int choose_period(struct perf_event *event, const struct zen_ibs_unit *unit)
{
	struct perf_event_attr *attr = &event->attr;
	u64 period = zen_ibs_period_in(unit, attr->config);

	/* sample_freq shares its place with sample_period. */
	if (attr->freq && !attr->sample_freq)
		return -EINVAL;
	/* Only a child may have both: its parent's period was copied out of config. */
	if (attr->sample_period && period && !event->parent)
		return -EINVAL;

	if (attr->freq)
		period = unit->min_period;
	else if (attr->sample_period)
		period = round_down(attr->sample_period, PERIOD_STEP);
	else
		attr->sample_period = period;
	if (period < unit->min_period)
		return -EINVAL;

	event->hw.sample_period = period;
	event->hw.last_period = period;
	local64_set(&event->hw.period_left, period);
	return 0;
}

/* A filter that the part lacks is ignored, like any other unknown bit of config1. */
static int set_op_filters(struct perf_event *event)
{
	u64 config1 = event->attr.config1;
	unsigned int ldlat = FIELD_GET(CONFIG1_LDLAT, config1);

	if (ldlat && zen_ibs_has(IBS_CAP_LOAD_LATENCY)) {
		if (ldlat < LATENCY_STEP || ldlat > MAX_LDLAT)
			return -EINVAL;
		event->hw.config |= OP_CTL_LATENCY_ENABLE;
		event->hw.config |= FIELD_PREP(OP_CTL_LATENCY, ldlat / LATENCY_STEP - 1);
		/* On Zen 5 the latency filter works only together with this one. */
		if (zen_generation() == 5)
			event->hw.config |= OP_CTL_L3_MISS_ONLY;
		zen_ibs_min_latency(event) = ldlat + 1;
	}
	if (config1 & CONFIG1_STRMST && zen_ibs_has(IBS_CAP_STREAMING_REMOTE))
		zen_ibs_ctl2(event) |= OP_CTL2_STREAMING_ONLY;
	return 0;
}

static int set_fetch_filters(struct perf_event *event)
{
	unsigned int fetchlat = FIELD_GET(CONFIG1_FETCHLAT, event->attr.config1);

	if (!fetchlat || !zen_ibs_has(IBS_CAP_FETCH_LATENCY))
		return 0;
	if (fetchlat < LATENCY_STEP || fetchlat > MAX_FETCHLAT)
		return -EINVAL;
	zen_ibs_ctl2(event) |= FIELD_PREP(FETCH_CTL2_LATENCY, fetchlat / LATENCY_STEP);
	zen_ibs_min_latency(event) = fetchlat;
	return 0;
}

/* This only saves interrupts; privacy.c checks every sample all the same. */
static void set_mode_filter(struct perf_event *event, const struct zen_ibs_unit *unit)
{
	if (!zen_ibs_has(IBS_CAP_BIT63_FILTER))
		return;
	if (event->attr.exclude_kernel)
		zen_ibs_ctl2(event) |= unit->is_op ? OP_CTL2_DROP_KERNEL : FETCH_CTL2_DROP_KERNEL;
	if (event->attr.exclude_user)
		zen_ibs_ctl2(event) |= unit->is_op ? OP_CTL2_DROP_USER : FETCH_CTL2_DROP_USER;
}

/* The order of the checks decides the errno, which user space relies on. */
int zen_ibs_event_init(struct perf_event *event)
{
	const struct zen_ibs_unit *unit = zen_ibs_unit_of(event);
	int err;

	if (event->attr.type != unit->pmu.type)
		return -ENOENT;
	if (event->attr.config & ~(unit->config_flags | unit->ctl_period))
		return -EINVAL;
	if (has_branch_stack(event))
		return -EOPNOTSUPP;
	if (group_uses_unit(event))
		return -EINVAL;
	err = check_excludes(&event->attr) ?: choose_period(event, unit);
	if (err)
		return err;

	/* A precise event has been through the core PMU, which leaves its own values here. */
	event->hw.config = event->attr.config & unit->config_flags;
	zen_ibs_ctl2(event) = 0;
	zen_ibs_min_latency(event) = 0;

	err = unit->is_op ? set_op_filters(event) : set_fetch_filters(event);
	if (err)
		return err;
	set_mode_filter(event, unit);
	zen_ibs_decide_rights(event);
	return 0;
}

/* Unlike open, PERF_EVENT_IOC_PERIOD does not round. */
int zen_ibs_check_period(struct perf_event *event, u64 period)
{
	if (event->attr.freq)
		return 0;
	if (!IS_ALIGNED(period, PERIOD_STEP) || period < zen_ibs_unit_of(event)->min_period)
		return -EINVAL;
	return 0;
}
