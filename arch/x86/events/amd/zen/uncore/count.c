// SPDX-License-Identifier: GPL-2.0-only
/*
 * Turns a counter into a count. No uncore counter interrupts, so a count is a
 * sum of steps between reads, and a timer sees to it that there are reads.
 *
 * The timer also sets a counter back to zero once it is half way to its top, so
 * none wraps or sticks. A step backwards, or one of half the range, is then no
 * count: another tool or a loss of power has written the counter.
 */
#include "../compat.h"
#include "internal.h"

#define HALF_WAY BIT_ULL(47)
#define UPDATING PERF_HES_ARCH

ktime_t zen_uncore_interval;

/* BPF may read from an NMI. If that meets an update in progress, the old count has to do. */
static __always_inline bool begin_update(struct hw_perf_event *hw)
{
	if (hw->state)
		return false;
	hw->state = UPDATING;
	barrier();
	return true;
}

static __always_inline void end_update(struct hw_perf_event *hw)
{
	barrier();
	hw->state &= ~UPDATING;
}

/* The bare accessor keeps a read free of calls. */
static __always_inline u64 read_counter(struct hw_perf_event *hw, bool by_rdpmc)
{
	return by_rdpmc ? zen_rdpmc(hw->event_base_rdpmc) : __rdmsr(hw->event_base);
}

static void enable(struct perf_event *event)
{
	wrmsrq(event->hw.config_base, event->hw.config | zen_uncore_unit_of(event)->enable);
}

static void count_from(struct hw_perf_event *hw, u64 value)
{
	if (value >= HALF_WAY) {
		value = 0;
		wrmsrq(hw->event_base, value);
	}
	local64_set(&hw->prev_count, value);
}

/* Goes on from @now, whatever another tool has left in the registers. */
static noinline void end_update_and_repair(struct perf_event *event, u64 now)
{
	u64 control;

	/* A counter that runs for someone else is theirs for now. */
	rdmsrq(event->hw.config_base, control);
	if (!(control & zen_uncore_unit_of(event)->enable))
		enable(event);

	count_from(&event->hw, now);
	end_update(&event->hw);
}

static __always_inline void update(struct perf_event *event, bool by_rdpmc)
{
	struct hw_perf_event *hw = &event->hw;
	u64 step;

	if (!begin_update(hw))
		return;
	step = read_counter(hw, by_rdpmc) - local64_read(&hw->prev_count);
	if (unlikely(step >= HALF_WAY)) {
		/* What was written is not known, so all since the last read is lost. */
		end_update_and_repair(event, local64_read(&hw->prev_count) + step);
		return;
	}
	local64_add(step, &hw->prev_count);
	local64_add(step, &event->count);
	end_update(hw);
}

void zen_uncore_read_by_rdpmc(struct perf_event *event)
{
	update(event, true);
}

void zen_uncore_read_by_msr(struct perf_event *event)
{
	update(event, false);
}

/* Enabling comes first: a UMC is reported to ignore writes while all its counters are off. */
void zen_uncore_start_counter(struct perf_event *event)
{
	enable(event);
	count_from(&event->hw, read_counter(&event->hw, zen_uncore_unit_of(event)->rdpmc_index));
}

static void for_running_events(struct zen_uncore_domain *domain, void (*visit)(struct perf_event *))
{
	unsigned int counter;

	for (counter = 0; counter < ARRAY_SIZE(domain->events); counter++) {
		struct perf_event *event = domain->events[counter];

		if (event && !(event->hw.state & PERF_HES_STOPPED))
			visit(event);
	}
}

/* A read cannot tell a counter that was switched off from one with nothing to count. */
static void refresh(struct perf_event *event)
{
	struct hw_perf_event *hw = &event->hw;

	event->pmu->read(event);
	if (begin_update(hw))
		end_update_and_repair(event, local64_read(&hw->prev_count));
}

static enum hrtimer_restart refresh_domain(struct hrtimer *timer)
{
	for_running_events(container_of(timer, struct zen_uncore_domain, timer), refresh);
	hrtimer_forward_now(timer, zen_uncore_interval);
	return HRTIMER_RESTART;
}

void zen_uncore_init_timer(struct zen_uncore_domain *domain)
{
	zen_setup_hard_timer(&domain->timer, refresh_domain);
}

/* The event stays in the middle of an update, so that nothing reads it before thaw(). */
static void freeze(struct perf_event *event)
{
	event->pmu->read(event);
	begin_update(&event->hw);
}

static void thaw(struct perf_event *event)
{
	zen_uncore_start_counter(event);
	end_update(&event->hw);
}

/* The registers may hold anything after a suspend. */
void zen_uncore_set_suspended(struct zen_uncore_domain *domain, bool suspended)
{
	for_running_events(domain, suspended ? freeze : thaw);
}
