/* SPDX-License-Identifier: GPL-2.0-only */
/* The monitor joins a plan, the counting for it, and the units that its rows are about. */
#ifndef ZENPMU_DOMAINS_MONITOR_H
#define ZENPMU_DOMAINS_MONITOR_H

#include "domain.h"

struct monitor {
	struct monitor_options options;
	struct processor processor;
	struct topology topology;
	struct plan plan;
	struct counting counting;
	struct unit *units[DOMAINS];
	int unit_counts[DOMAINS];
	/* Each domain's own. It is freed with the monitor. */
	void *states[DOMAINS];
};

struct capabilities capabilities_of(const struct processor *processor);

/* Starts the first period, which is to last @period_ns. At 0 it has no known end. */
void monitor_open(struct monitor *monitor, const struct monitor_options *options,
		  int64_t period_ns);
void monitor_close(struct monitor *monitor);
/* Counts until @deadline_ns. It returns sooner if @fd can be read, or a signal was handled. */
void monitor_wait(struct monitor *monitor, int64_t deadline_ns, int fd);
/* Reads every counter, and follows CPUs and drivers that have come or gone. */
void monitor_end_period(struct monitor *monitor);
void monitor_start_period(struct monitor *monitor, int64_t period_ns);

static inline bool monitor_uses(const struct monitor *monitor, enum domain domain)
{
	return domain_types[domain]->feeds & monitor->plan.domains;
}

/* Why there are no UMCs, if there are none. */
enum reason why_no_umcs(const struct monitor *monitor);
/* The CPU that read a UMC when it was first seen with one. */
int umc_owner(const struct unit *umc);

#endif
