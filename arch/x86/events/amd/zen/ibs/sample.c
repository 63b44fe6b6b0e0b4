// SPDX-License-Identifier: GPL-2.0-only
/* Turns the registers of a halted unit into a perf sample. NMI context. */
#include "../compat.h"
#include "internal.h"

static void read_one(struct zen_ibs_sample *sample, u32 msr)
{
	rdmsrq(msr, sample->regs[sample->count]);
	sample->count++;
}

/* Each read is slow, so stop at the last register that this event needs. */
static unsigned int regs_needed(struct perf_event *event, const struct zen_ibs_unit *unit)
{
	u64 type = event->attr.sample_type;

	if (!unit->is_op)
		return type & PERF_SAMPLE_RAW ? FETCH_REGS : REG_RIP + 1;
	if (zen_ibs_tells_of_access(event))
		return OP_REGS;
	return zen_ibs_has(IBS_CAP_RIP_INVALID) ? REG_DATA + 1 : REG_RIP + 1;
}

static void read_sample(struct perf_event *event, struct zen_ibs_sample *sample)
{
	const struct zen_ibs_unit *unit = zen_ibs_unit_of(event);
	unsigned int needed = regs_needed(event, unit);

	while (sample->count < needed)
		read_one(sample, unit->ctl_msr + sample->count);
	if (!(event->attr.sample_type & PERF_SAMPLE_RAW))
		return;

	if (unit->is_op && zen_ibs_has(IBS_CAP_BRANCH_TARGET))
		read_one(sample, ZEN_MSR_BRANCH_TARGET);
	if (unit->is_op && zen_ibs_has(IBS_CAP_DATA4))
		read_one(sample, ZEN_MSR_OP_DATA4);
	if (!unit->is_op && zen_ibs_has(IBS_CAP_FETCH_EXTENDED))
		read_one(sample, ZEN_MSR_FETCH_EXTENDED);
}

/* The hardware compares in steps of LATENCY_STEP; the user's threshold is exact. */
static bool is_too_fast(struct perf_event *event, const u64 *regs)
{
	const u64 missed_load = DATA3_LOAD | DATA3_L1_MISS;
	unsigned int latency = 0;

	if (!zen_ibs_unit_of(event)->is_op)
		latency = FIELD_GET(FETCH_CTL_LATENCY, regs[REG_CTL]);
	else if ((regs[REG_DATA3] & missed_load) == missed_load)
		latency = FIELD_GET(DATA3_MISS_LATENCY, regs[REG_DATA3]);
	return latency < zen_ibs_min_latency(event);
}

/* Returns whether the event must be stopped, because it is throttled or has reached its limit. */
bool zen_ibs_deliver(struct perf_event *event, u64 ctl, struct pt_regs *frame)
{
	struct zen_ibs_sample sample = { .count = 1, .caps = zen_ibs_caps, .regs[REG_CTL] = ctl };
	const struct zen_ibs_unit *unit = zen_ibs_unit_of(event);
	u64 type = event->attr.sample_type;
	/* Only its address and mode are the sample's. */
	struct pt_regs at_sample = *frame;
	struct perf_sample_data data;
	struct perf_raw_record raw;

	read_sample(event, &sample);

	at_sample.flags &= ~PERF_EFLAGS_EXACT;
	if (zen_ibs_rip_is_valid(unit, sample.regs)) {
		set_linear_ip(&at_sample, sample.regs[REG_RIP]);
		at_sample.flags |= PERF_EFLAGS_EXACT;
	}

	/* A dropped sample has cost an NMI too, and must count towards throttling. */
	if (is_too_fast(event, sample.regs) || zen_ibs_is_private(event, sample.regs, &at_sample))
		return perf_event_account_interrupt(event);

	perf_sample_data_init(&data, 0, event->hw.last_period);
	if (unit->is_op && type & MEMORY_SAMPLE_TYPES)
		zen_ibs_describe_access(&data, type, sample.regs);
	if (type & PERF_SAMPLE_RAW) {
		zen_ibs_censor_raw(event, sample.regs);
		raw = (struct perf_raw_record){
			.frag.data = &sample.caps,
			.frag.size = sizeof(sample.caps) + sample.count * sizeof(u64),
		};
		zen_save_raw_data(&data, event, &raw);
	}
	zen_ibs_save_frame(&data, event, frame);

	return perf_event_overflow(event, &data, &at_sample);
}
