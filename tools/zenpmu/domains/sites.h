/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_DOMAINS_SITES_H
#define ZENPMU_DOMAINS_SITES_H

#include "monitor.h"

static inline bool counts_set(enum domain domain, const struct set *set)
{
	return set->domains & domain_types[domain]->feeds;
}

/* Opens every group that is wanted and may work now. */
void open_sites(struct monitor *monitor);
/* At each site, visits the group of @first_set and of every @step-th set after it. */
void for_groups(struct monitor *monitor, int first_set, int step,
		void (*visit)(struct monitor *, struct group *));
/* How many events the sites of @unit have when all are open. */
int events_of(const struct monitor *monitor, enum domain domain, const struct unit *unit);

#endif
