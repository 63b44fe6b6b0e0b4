// SPDX-License-Identifier: GPL-2.0-only
/*
 * Opens events and gives them counters. The checks at open, and how a group's
 * size is counted, follow mainline's driver step by step: the errno must match.
 */
#include "../compat.h"
#include "internal.h"

static struct zen_uncore_domain *domain_of(struct perf_event *event)
{
	return event->pmu_private;
}

static void zen_uncore_start(struct perf_event *event, int flags)
{
	struct zen_uncore_domain *domain = domain_of(event);

	if (!(event->hw.state & PERF_HES_STOPPED))
		return;

	zen_uncore_start_counter(event);
	barrier();
	event->hw.state = 0;

	if (!domain->running++)
		hrtimer_start(&domain->timer, zen_uncore_interval, HRTIMER_MODE_REL_PINNED_HARD);
	perf_event_update_userpage(event);
}

static void zen_uncore_stop(struct perf_event *event, int flags)
{
	struct zen_uncore_domain *domain = domain_of(event);

	if (event->hw.state & PERF_HES_STOPPED)
		return;

	event->pmu->read(event);
	event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
	wrmsrq(event->hw.config_base, event->hw.config);

	if (!--domain->running)
		hrtimer_cancel(&domain->timer);
}

/*
 * While the owner changes, a new event may reach the new owner before the old
 * one has given up its own. To perf that is a PMU with no free counter. So is
 * one whose events wait on a CPU that cannot reach its registers.
 */
static bool claim(struct zen_uncore_pmu *pmu, struct zen_uncore_domain *domain)
{
	int cpu = smp_processor_id();

	if (READ_ONCE(domain->user) == cpu)
		return true;
	return this_cpu_read(*pmu->domain_of_cpu) == domain &&
	       cmpxchg(&domain->user, -1, cpu) == -1;
}

static int zen_uncore_add(struct perf_event *event, int flags)
{
	struct zen_uncore_pmu *pmu = to_zen_uncore_pmu(event->pmu);
	struct zen_uncore_domain *domain = domain_of(event);
	struct hw_perf_event *hw = &event->hw;
	unsigned int counter = 0;

	if (!claim(pmu, domain))
		return -EBUSY;

	while (counter < pmu->counters && domain->events[counter])
		counter++;
	if (counter == pmu->counters)
		return -EBUSY;

	hw->idx = counter;
	hw->config_base = pmu->first_msr + counter * ZEN_UNCORE_MSRS_PER_COUNTER;
	hw->event_base = hw->config_base + 1;
	if (pmu->unit->rdpmc_index)
		hw->event_base_rdpmc = pmu->unit->rdpmc_index(counter);
	domain->events[counter] = event;

	if (flags & PERF_EF_START)
		zen_uncore_start(event, PERF_EF_RELOAD);
	return 0;
}

static void zen_uncore_del(struct perf_event *event, int flags)
{
	struct zen_uncore_domain *domain = domain_of(event);

	zen_uncore_stop(event, PERF_EF_UPDATE);
	domain->events[event->hw.idx] = NULL;
	if (!memchr_inv(domain->events, 0, sizeof(domain->events))) {
		/* Pairs with the cmpxchg() in claim(). */
		smp_store_release(&domain->user, -1);
	}
	perf_event_update_userpage(event);
}

static unsigned int group_size(struct perf_event *event)
{
	struct perf_event *leader = event->group_leader, *sibling;
	unsigned int size = 1;

	if (leader == event)
		return size;
	size += leader->pmu == event->pmu;
	for_each_sibling_event(sibling, leader)
		size += sibling->pmu == event->pmu && sibling->state > PERF_EVENT_STATE_OFF;
	return size;
}

static void zen_uncore_event_destroy(struct perf_event *event)
{
	atomic_dec(&domain_of(event)->open_events);
}

static int zen_uncore_event_init(struct perf_event *event)
{
	struct zen_uncore_pmu *pmu = to_zen_uncore_pmu(event->pmu);
	const struct zen_uncore_unit *unit = pmu->unit;
	struct zen_uncore_domain *domain;
	int owner;

	/* Pairs with the release in zen_uncore_register_pmus(). */
	if (!smp_load_acquire(&pmu->registered) || event->attr.type != pmu->pmu.type)
		return -ENOENT;
	if (event->cpu < 0)
		return -EINVAL;

	/* Pairs with the release in zen_uncore_join_domains(). */
	domain = smp_load_acquire(per_cpu_ptr(pmu->domain_of_cpu, event->cpu));
	owner = domain ? READ_ONCE(domain->owner) : -1;
	if (owner < 0)
		return -ENODEV;
	if (group_size(event) > pmu->counters)
		return -EINVAL;

	event->cpu = owner;
	event->pmu_private = domain;
	/* An NMI may find the event active before add() has given it a counter. */
	event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
	event->hw.config = event->attr.config & unit->config_mask;
	if (unit->select)
		event->hw.config |= unit->select(event->attr.config);
	atomic_inc(&domain->open_events);
	event->destroy = zen_uncore_event_destroy;
	return 0;
}

void zen_uncore_set_operations(struct pmu *pmu)
{
	pmu->task_ctx_nr = perf_invalid_context;
	pmu->capabilities = PERF_PMU_CAP_NO_EXCLUDE | PERF_PMU_CAP_NO_INTERRUPT;
	pmu->event_init = zen_uncore_event_init;
	pmu->add = zen_uncore_add;
	pmu->del = zen_uncore_del;
	pmu->start = zen_uncore_start;
	pmu->stop = zen_uncore_stop;
	pmu->read = to_zen_uncore_pmu(pmu)->unit->rdpmc_index ? zen_uncore_read_by_rdpmc
							      : zen_uncore_read_by_msr;
}
