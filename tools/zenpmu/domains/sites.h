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
/* @set is the number of the group's set among those of its PMU. */
void for_all_groups(struct monitor *monitor,
		    void (*visit)(struct monitor *, struct group *, int set));
/* How many events the sites of @unit have when all are open. */
int events_of(const struct monitor *monitor, enum domain domain, const struct unit *unit);

#endif
