/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A model of the performance monitoring units of AMD Zen, for QEMU TCG.
 *
 * Register layouts are real; event rates are invented. It shares no header
 * with the drivers, so that one wrong constant cannot satisfy both.
 */
#ifndef ZEN_MODEL_MODEL_H
#define ZEN_MODEL_MODEL_H

#include "qemu/osdep.h"
#include "hw/qdev-core.h"
#include "hw/registerfields.h"

#include "events.h"
#include "hooks.h"

#define ZEN_CORE_COUNTERS 6
#define ZEN_COUNTER_BITS 48
#define ZEN_COUNTER_MASK MAKE_64BIT_MASK(0, ZEN_COUNTER_BITS)

/* Further away than any run gets, with room to add to it. */
#define ZEN_NEVER (INT64_MAX / 4)

/* For a property whose value the generation decides, unless it is given. */
#define ZEN_BY_GENERATION UINT32_MAX

/* CPUID 8000_0001h ECX */
#define ZEN_FEATURE_IBS BIT(10)
#define ZEN_FEATURE_CORE_COUNTERS BIT(23)
#define ZEN_FEATURE_DF BIT(24)
#define ZEN_FEATURE_L3 BIT(28)
#define ZEN_FEATURES (ZEN_FEATURE_IBS | ZEN_FEATURE_CORE_COUNTERS | ZEN_FEATURE_DF | ZEN_FEATURE_L3)

#define ZEN_PERFMON_EAX_V2 BIT(0)
#define ZEN_MAX_DF_COUNTERS 16
#define ZEN_DF_COUNTERS_BEFORE_V2 4
#define ZEN_MAX_COUNTERS_PER_UMC 4

#define ZEN_MAX_NODES 64
#define ZEN_MAX_UMCS 16
#define ZEN_ALL_CHANNELS (-1)

/* By the number that the guest writes to the MSR of faults.c. */
enum zen_part_fault {
	ZEN_SOUND,
	ZEN_LATENCY_IN_OTHER_UNIT,
	ZEN_SMALL_DRAM_BEATS,
	ZEN_SIDES_SWAPPED,
	ZEN_SMALL_LINK_BEATS,
	/* Every other UMC's counters are not where CPUID suggests. */
	ZEN_UMCS_ELSEWHERE,
	ZEN_SMALL_FILLS,
	ZEN_INSTRUCTIONS_TWICE,
	ZEN_SMALL_ENERGY_UNIT,
	/* A UMC has twice the counters that CPUID suggests, so two PMUs count each. */
	ZEN_UMCS_TWICE,
	ZEN_PART_FAULTS
};

/* The zen-pmu device; its properties describe the machine. */
struct zen_machine {
	DeviceState parent;
	uint8_t generation;
	/* Off is what a guest sees whose hypervisor offers no PMU. */
	bool visible;
	/* CPUID 8000_0001h ECX, of which only ZEN_FEATURES count, and 8000_0022h EAX. */
	uint32_t features, perfmon_eax;
	/* As under a hypervisor with an event filter, other events count nothing. */
	bool only_basic_events;
	/* CPUID 8000_001Bh EAX; zero means no IBS. */
	uint32_t ibs_caps;
	/* As AMD has seen: the shortest fetch period gives no samples until a longer one has. */
	bool fetch_needs_warm_up;
	/* IBS tells of a load whose line another CPU has written. The writers are by physical line. */
	bool tells_sharing;
	GHashTable *writers;
	/* Instructions from an IBS sample to its NMI. The guest sets it through an MSR. */
	uint64_t ibs_nmi_delay;

	/* Separated by colons; without them, nodes are numbered from zero. */
	char *node_ids;
	bool has_uncore;
	uint32_t umc_mask;
	/* The counters that exist with PerfMonV2. */
	uint8_t df_counters, counters_per_umc;
	/* Off leaves the guest's streaming stores as the only CAS commands. */
	bool has_other_traffic;
	/* The invented traffic is that of an idle server, and not that of a saturated one. */
	bool is_quiet;
	/* A bit for each physical line. */
	unsigned long *is_flushed;
	enum zen_part_fault fault;
	/* If not zero, CPUID 8000_0022h EBX, whatever counters there really are. */
	uint32_t perfmon_ebx;
	/* What uncore counters hold after a reset. */
	uint64_t uncore_start;
	/* A UMC ignores writes to its counts while all its counters are off, as reported of Zen 4. */
	bool umc_sleeps;
	struct zen_uncore *uncore;

	/* What resctrl reads, and since when the traffic is counted. That may be yet to come. */
	bool monitors_l3;
	int64_t tracked_since_us;

	char *meter_path;
	struct zen_meter *meter;
};

struct zen_counter {
	uint64_t control;
	uint64_t value;
	/* Events per ZEN_RATE_INSTRUCTIONS, and the parts that have not made a whole one yet. */
	uint64_t rate, fraction;
	uint64_t stall_rates[ZEN_STALLS];
};

struct zen_core {
	struct zen_counter counters[ZEN_CORE_COUNTERS];
	uint64_t global_control;
	uint64_t global_status;
};

struct zen_free_running {
	uint64_t cycles, p0_cycles, instructions, config;
};

#define ZEN_IBS_REGS 16
#define ZEN_EXTENDED_LVTS 4

/* What the fetch unit and the op unit each have. */
struct zen_ibs_timer {
	/* Fetches, cycles or ops so far, and how many past the period this round's sample comes. */
	int64_t count, jitter;
	/* Instructions until a late NMI, or zero. */
	int64_t nmi_in;
};

struct zen_ibs {
	/* By MSR, from the fetch control on. */
	uint64_t regs[ZEN_IBS_REGS];
	struct zen_ibs_timer fetch, op;
	/* The instruction being followed, or zero. */
	uint32_t tagged;
	uint64_t tagged_rip;
	bool tagged_in_user;
	bool has_sampled_fetch;
	GRand *random;
};

enum zen_way { ZEN_READS, ZEN_WRITES, ZEN_WAYS };

/* What a CPU has really fetched from DRAM, and from which node and channel. */
struct zen_traffic {
	uint64_t misses, latency_ns;
	uint64_t lines[ZEN_MAX_NODES][ZEN_MAX_UMCS][ZEN_WAYS];
};

struct zen_cpu {
	struct zen_machine *machine;
	X86CPU *x86;
	X86CPUTopoIDs place;
	uint8_t node_id;
	/* The countdowns as they were last set. */
	int64_t armed[ZEN_MODES];
	struct zen_core core;
	struct zen_free_running free_running;
	struct zen_ibs ibs;
	struct zen_traffic traffic;
	uint64_t l3_monitoring_select;
	uint32_t extended_lvts[ZEN_EXTENDED_LVTS];
};

/* The meter leaves out registers that the kernel reads at every tick, with or without perf. */
enum zen_access { ZEN_NOT_MINE, ZEN_DONE, ZEN_DONE_UNMETERED, ZEN_FAULT };

/* A unit of the PMU. It leaves out the operations that it has no use for. */
struct zen_unit {
	void (*reset)(struct zen_cpu *cpu);
	void (*cpuid)(struct zen_cpu *cpu, uint32_t leaf, uint32_t subleaf, target_ulong *regs);
	enum zen_access (*rdmsr)(struct zen_cpu *cpu, uint32_t msr, uint64_t *value);
	enum zen_access (*wrmsr)(struct zen_cpu *cpu, uint32_t msr, uint64_t value);
	enum zen_access (*rdpmc)(struct zen_cpu *cpu, uint32_t index, uint64_t *value);
	/* Accounts for the instructions run in each mode since the last call. */
	void (*advance)(struct zen_cpu *cpu, const int64_t *executed);
	/* A countdown ran out, just before the instruction at @rip. */
	void (*reached)(struct zen_cpu *cpu, uint64_t rip, uint32_t instruction);
	/* Calls zen_due_in() for what is to come, and returns the hflags that it needs. */
	uint32_t (*schedule)(struct zen_cpu *cpu);
};

extern const struct zen_unit zen_core_unit, zen_faults_unit, zen_free_running_unit, zen_ibs_unit,
	zen_resctrl_unit, zen_uncore_unit;

/* dispatch.c */
void zen_reset(struct zen_cpu *cpu);
void zen_due_in(struct zen_cpu *cpu, int64_t instructions, bool kernel, bool user);

/* interrupt.c */
void zen_raise_counter_interrupt(struct zen_cpu *cpu);
void zen_raise_extended_interrupt(struct zen_cpu *cpu, unsigned int entry);
void zen_reset_interrupts(struct zen_cpu *cpu);

/* memory.c */
struct zen_page {
	uint64_t physical;
	/* 0 for 4K, 1 for 2M, 2 for 1G */
	unsigned int size;
	/* Negative outside RAM */
	int node;
};

void zen_memory_init(struct zen_machine *machine);
bool zen_find_page(struct zen_cpu *cpu, uint64_t address, MMUAccessType type,
		   struct zen_page *page);
uint64_t zen_lines_moved(const struct zen_cpu *cpu, unsigned int node, int channel,
			 enum zen_way way);

/* meter.c */
bool zen_meter_open(struct zen_machine *machine, Error **errp);
void zen_meter_access(struct zen_cpu *cpu);
/* Returns whether @msr is the meter's. */
bool zen_meter_mark(struct zen_cpu *cpu, uint32_t msr, uint64_t mark);

/* topology.c */
void zen_topology_cpuid(struct zen_cpu *cpu, uint32_t leaf, uint32_t subleaf, target_ulong *regs);

/* The CPU's node, counted across the machine. It is also its NUMA node. */
static inline unsigned int zen_node_index(const struct zen_cpu *cpu)
{
	return cpu->place.pkg_id * cpu->x86->env.topo_info.dies_per_pkg + cpu->place.die_id;
}

/* PerfMonV2 brings CPUID leaf 8000_0022h and the global registers. */
static inline bool zen_has_perfmon_v2(const struct zen_cpu *cpu)
{
	return cpu->machine->perfmon_eax & ZEN_PERFMON_EAX_V2;
}

static inline unsigned int zen_ccx_index(const struct zen_cpu *cpu)
{
	return zen_node_index(cpu) * cpu->x86->env.topo_info.modules_per_die + cpu->place.module_id;
}

static inline unsigned int zen_umc_count(const struct zen_cpu *cpu)
{
	return zen_has_perfmon_v2(cpu) ? ctpop32(cpu->machine->umc_mask) : 0;
}

static inline unsigned int zen_twice_if(const struct zen_machine *machine,
					enum zen_part_fault fault)
{
	return machine->fault == fault ? 2 : 1;
}

/* What both the energy counter and the firmware say. */
static inline unsigned int zen_socket_watts(unsigned int socket)
{
	return 200 + 10 * socket;
}

#define ZEN_LEAF_FEATURES 0x80000001
#define ZEN_LEAF_PERFMON 0x80000022

#endif
