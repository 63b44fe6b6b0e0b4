/* SPDX-License-Identifier: GPL-2.0-only */
/* A domain is a kind of row. Its file finds the units, and says where each is counted. */
#ifndef ZENPMU_DOMAINS_DOMAIN_H
#define ZENPMU_DOMAINS_DOMAIN_H

#include "metrics/figures.h"
#include "pmu/group.h"

struct monitor;
struct report;

/* A place where one PMU counts for a unit. */
struct site {
	enum pmu pmu;
	/* The monitor finds the CPU of any but a core PMU. */
	struct target target;
	/* One for each of the plan's sets on that PMU. */
	struct group *groups;
};

/* What one row is about. */
struct unit {
	/* NOWHERE for what the domain does not have. */
	int id, socket, node;
	/* Printable. It takes the place of @id, unless it is NULL. */
	char *name;
	/* Why it has no values at all, if it has none. */
	enum reason missing;
	struct site *sites;
	int site_count;
	/* When its groups were first opened. */
	int64_t since_ns;
	/* Set when it is added, and by a domain that chooses it again. */
	bool is_wanted;
	/* The domain's own. It is freed with the unit. */
	void *state;
};

/* Each function may be NULL. */
struct domain_type {
	const char *name, *heading;
	/* The domains whose rows its counts are added to, itself included. */
	unsigned int feeds;
	/* At each poll: adds the units and sites that have come. */
	void (*follow)(struct monitor *monitor);
	/* Between two periods: may also remove units. */
	void (*choose)(struct monitor *monitor);
	/* Whether @cpu, which an uncore PMU lists as an owner, reads for @unit. */
	bool (*reads_for)(const struct monitor *monitor, const struct unit *unit, int cpu);
	/* After the counts are added up: sets gauges, and marks totals that lack a part. */
	void (*finish)(struct report *report, struct monitor *monitor);
	void (*release)(struct unit *unit);
};

extern const struct domain_type ccx_domain, umc_domain, socket_domain, machine_domain, link_domain,
	cpu_domain, cpus_domain, process_domain, cgroup_domain, resctrl_domain;
extern const struct domain_type *const domain_types[DOMAINS];

/* These move the domain's other units, or the unit's other sites. */
struct unit *add_unit(struct monitor *monitor, enum domain domain, int id, int socket);
void remove_unit(struct monitor *monitor, enum domain domain, int index);
/* Removes the units that @want has neither added nor marked as wanted. */
void renew_units(struct monitor *monitor, enum domain domain, void (*want)(struct monitor *));
struct site *add_site(const struct monitor *monitor, struct unit *unit, enum pmu pmu,
		      struct target target);
void remove_sites(const struct monitor *monitor, struct unit *unit);

#define ON_CPU(cpu) ((struct target){ EVERY_TASK, -1, cpu })

#endif
