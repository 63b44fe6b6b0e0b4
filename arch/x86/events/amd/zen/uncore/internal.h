/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The Data Fabric (DF), L3 and memory controller (UMC) counters of AMD Zen.
 *
 * They count events of hardware that many CPUs share: a domain. Every domain
 * has its counters at the same MSRs, and the CPU that runs the access selects
 * it. One CPU of each domain, its owner, therefore runs all of its events.
 * Registers are from AMD's Processor Programming References.
 */
#ifndef _AMD_ZEN_UNCORE_INTERNAL_H
#define _AMD_ZEN_UNCORE_INTERNAL_H

#include <linux/hrtimer.h>
#include <linux/perf_event.h>

/* The most that any PMU of these has had. It bounds whatever CPUID may claim. */
#define ZEN_UNCORE_MAX_COUNTERS 16
#define ZEN_UNCORE_ANY_NODE (-1)

/* Each counter has its control register, and then its count register. */
#define ZEN_UNCORE_MSRS_PER_COUNTER 2

/* The stock driver has the Data Fabric and the L3, and nothing would share them out. */
enum zen_uncore_scope { ZEN_UNCORE_ALL_UNITS, ZEN_UNCORE_ONLY_UMCS };

/* A kind of PMU, as one range of generations has it. */
struct zen_uncore_unit {
	const struct attribute_group **groups;
	u32 first_msr;
	u64 enable;
	/* The bits of attr.config that reach the control register as they are. */
	u64 config_mask;
	/* Optional: further control bits. */
	u64 (*select)(u64 config);
	/* None for counters that only an MSR shows. */
	unsigned int (*rdpmc_index)(unsigned int counter);
	bool per_l3;
};

struct zen_uncore_pmu {
	struct pmu pmu;
	struct list_head link;
	char name[sizeof("amd_umc_4294967295")];
	const struct zen_uncore_unit *unit;
	u32 first_msr;
	unsigned int counters;
	/* The Node ID of a PMU that only one node has. */
	int node;
	/* Whether perf_pmu_register() has been called, and whether it has returned with success. */
	bool offered, registered;

	/* CPU hotplug writes these, and its lock orders the writers. */
	struct list_head domains;
	struct zen_uncore_domain *__percpu *domain_of_cpu;
	struct cpumask owners;
};

/* It lasts as long as its PMU, so that events may point to it whatever the CPUs do. */
struct zen_uncore_domain {
	struct list_head link;
	unsigned int id;
	/* Negative while all its CPUs are offline. */
	int owner;
	/* The CPU of another node on which its events wait meanwhile, if any. */
	int shelter;
	atomic_t open_events;

	/* The CPU that has events on the counters, if any. What follows is its alone. */
	int user;
	struct perf_event *events[ZEN_UNCORE_MAX_COUNTERS];
	unsigned int running;
	struct hrtimer timer;
};

/* What CPUID says about the node of the CPU that runs it. */
struct zen_uncore_node {
	unsigned int id;
	unsigned int df_counters;
	unsigned int umcs;
	/* Of all its UMCs together. */
	unsigned int umc_counters;
};

static inline struct zen_uncore_pmu *to_zen_uncore_pmu(struct pmu *pmu)
{
	return container_of(pmu, struct zen_uncore_pmu, pmu);
}

static inline const struct zen_uncore_unit *zen_uncore_unit_of(struct perf_event *event)
{
	return to_zen_uncore_pmu(event->pmu)->unit;
}

/* It changes at load and unload, and otherwise only under the hotplug lock. */
extern struct list_head zen_uncore_pmus;
extern ktime_t zen_uncore_interval;

/* count.c */
void zen_uncore_read_by_rdpmc(struct perf_event *event);
void zen_uncore_read_by_msr(struct perf_event *event);
void zen_uncore_start_counter(struct perf_event *event);
void zen_uncore_init_timer(struct zen_uncore_domain *domain);
void zen_uncore_set_suspended(struct zen_uncore_domain *domain, bool suspended);

/* domain.c */
int zen_uncore_join_domains(unsigned int cpu, unsigned int node);
int zen_uncore_leave_domains(unsigned int cpu);
void zen_uncore_free_domains(struct zen_uncore_pmu *pmu);

/* event.c */
void zen_uncore_set_operations(struct pmu *pmu);

/* lifetime.c */
int zen_uncore_bring_up(enum zen_uncore_scope scope, unsigned int update_interval_ms);
void zen_uncore_take_down(void);

/* pmus.c */
int zen_uncore_add_pmus(enum zen_uncore_scope scope);
int zen_uncore_add_umcs(unsigned int cpu, const struct zen_uncore_node *node);
bool zen_uncore_register_pmus(void);
void zen_uncore_remove_pmus(void);

/* umc-clock.c */
bool zen_umc_clocks_add(void);
void zen_umc_clocks_remove(void);

/* units.c */
extern const struct zen_uncore_unit zen_uncore_umc;
const struct zen_uncore_unit *zen_uncore_df(void);
const struct zen_uncore_unit *zen_uncore_l3(void);
void zen_uncore_read_node(void *node);

/* unload.c */
void zen_guard_unload(void);

#endif
