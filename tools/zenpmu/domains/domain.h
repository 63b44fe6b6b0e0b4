/* SPDX-License-Identifier: GPL-2.0-only */
/* A domain is a kind of row. Its file finds the units, and says which sources count for each. */
#ifndef ZENPMU_DOMAINS_DOMAIN_H
#define ZENPMU_DOMAINS_DOMAIN_H

#include "counting/counting.h"

struct monitor;
struct report;
struct row;

/* What one row is about. */
struct unit {
	/* NOWHERE for what the domain does not have. */
	int id, socket, node;
	/* Printable. It takes the place of @id, unless it is NULL. */
	char *name;
	/* Why it has no values at all, if it has none. */
	enum reason missing;
	struct source **sources;
	int source_count;
	/* The domain's own. It is freed with the unit. */
	void *state;
};

/* Each function may be NULL. */
struct domain_type {
	const char *name, *heading;
	/* The domains whose rows its counts are added to, itself included. */
	unsigned int feeds;
	/* At each poll: adds the units and sources that have come. */
	void (*follow)(struct monitor *monitor);
	/* These two may also remove units that have no sources. */
	void (*start_period)(struct monitor *monitor);
	void (*end_period)(struct monitor *monitor);
	/* Gives a row the tallies and gauges that do not come from its unit's sources. */
	void (*fill)(struct row *row, const struct monitor *monitor, const struct unit *unit);
	/* After the sockets have their parts: marks the totals that lack one. */
	void (*finish)(struct report *report, const struct monitor *monitor);
	/* Frees what a unit's state points to. */
	void (*release)(struct unit *unit);
	/* The same for the domain's state. */
	void (*stop)(struct monitor *monitor);
};

extern const struct domain_type ccx_domain, umc_domain, socket_domain, machine_domain, link_domain,
	cpu_domain, cpus_domain, process_domain, cgroup_domain, resctrl_domain;
extern const struct domain_type *const domain_types[DOMAINS];

/* These move the domain's other units. */
struct unit *add_unit(struct monitor *monitor, enum domain domain, int id, int socket);
void remove_unit(struct monitor *monitor, enum domain domain, int index);
void remove_units(struct monitor *monitor, enum domain domain);
void unit_add_source(struct unit *unit, struct source *source);

#endif
