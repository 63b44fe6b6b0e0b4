// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "base/sysfs.h"
#include "base/util.h"
#include "monitor.h"

struct capabilities capabilities_of(const struct processor *processor)
{
	struct capabilities capabilities = {
		.generation = processor->generation,
		.not_zen = why_not_zen(processor),
		.has_aperf = processor->generation,
		.fabric_width = processor->is_server ? WIDE_FABRIC_GROUP : 0,
	};

	if (capabilities.has_aperf) {
		const struct event *events[] = { &catalogue_find("aperf", &capabilities)->event,
						 &catalogue_find("mperf", &capabilities)->event };

		capabilities.has_aperf = !encode_events(events, COUNT_OF(events), NULL).missing;
	}
	return capabilities;
}

static bool fabric_has_room(const struct plan *plan)
{
	const struct event_set *set;
	struct encoding encoding;

	if (!sets_on(plan, PMU_DF))
		return true;
	set = &plan->sets[plan->first_set[PMU_DF]];
	encoding = encode_events(set->events, set->count, pmu_kinds[PMU_DF].name);
	return group_finds_counters(
		&encoding, set->width,
		(struct target){ .cpu = take_first(sysfs_read(SYSFS_PMUS "/amd_df/cpumask")) });
}

static void make_plan(struct monitor *monitor)
{
	struct capabilities capabilities = capabilities_of(&monitor->processor);

	/* APERF cannot leave the kernel out. */
	capabilities.has_aperf &= !monitor->options.only_user_code;
	plan_make(&monitor->plan, &monitor->options, capabilities);
	if (fabric_has_room(&monitor->plan))
		return;
	plan_free(&monitor->plan);
	capabilities.fabric_width = pmu_kinds[PMU_DF].group_size;
	plan_make(&monitor->plan, &monitor->options, capabilities);
}

#define tell_domains(monitor, news)                                                                \
	do {                                                                                       \
		for (enum domain domain = 0; domain < DOMAINS; domain++) {                         \
			if (domain_types[domain]->news && monitor_uses(monitor, domain))           \
				domain_types[domain]->news(monitor);                               \
		}                                                                                  \
	} while (0)

static void follow_machine(struct monitor *monitor)
{
	tell_domains(monitor, follow);
	counting_open_groups(&monitor->counting);
}

void monitor_open(struct monitor *monitor, const struct monitor_options *options, int64_t period_ns)
{
	*monitor = (struct monitor){ .options = *options };
	processor_identify(&monitor->processor);
	topology_init(&monitor->topology);
	make_plan(monitor);
	counting_init(&monitor->counting, &monitor->plan, &monitor->processor, &monitor->topology);
	follow_machine(monitor);
	counting_try_slice(&monitor->counting);
	counting_poll(&monitor->counting);
	monitor_start_period(monitor, period_ns);
}

void monitor_close(struct monitor *monitor)
{
	tell_domains(monitor, stop);
	for (enum domain domain = 0; domain < DOMAINS; domain++) {
		remove_units(monitor, domain);
		free(monitor->units[domain]);
		free(monitor->states[domain]);
	}
	counting_free(&monitor->counting);
	free(monitor->topology.cpus);
	free(monitor->topology.ccxs);
	plan_free(&monitor->plan);
}

void monitor_wait(struct monitor *monitor, int64_t deadline_ns, int fd)
{
	while (counting_wait(&monitor->counting, deadline_ns, fd)) {
		counting_poll(&monitor->counting);
		follow_machine(monitor);
	}
}

void monitor_end_period(struct monitor *monitor)
{
	counting_end_slice(&monitor->counting);
	counting_poll(&monitor->counting);
	follow_machine(monitor);
	tell_domains(monitor, end_period);
}

void monitor_start_period(struct monitor *monitor, int64_t period_ns)
{
	tell_domains(monitor, start_period);
	counting_start_period(&monitor->counting, period_ns);
}
