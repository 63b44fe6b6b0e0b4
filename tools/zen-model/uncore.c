// SPDX-License-Identifier: GPL-2.0-only
/*
 * The Data Fabric and UMC counters of each node, and the L3 counters of each
 * CCX. They follow the clock, and are brought up to date when they are accessed.
 */
#include "uncore.h"

#include "hw/boards.h"
#include "qemu/timer.h"

#define MSR_L3 0xc0010230
#define MSR_DF 0xc0010240
#define MSR_UMC 0xc0010800
/* Addresses that fault where there is no counter, instead of being left to QEMU. */
#define DF_MSR_SPAN 0x40
#define UMC_MSR_SPAN 0x200

#define L3_COUNTERS 6
#define UMC_STUCK BIT_ULL(ZEN_COUNTER_BITS)

#define LOCAL_PERCENT 75
#define QUIETER_BY 50000
#define UMC_CLOCK 0x00

#define RDPMC_DF 6
#define RDPMC_L3 10
#define RDPMC_DF_FIFTH 16

FIELD(EBX, DF_COUNTERS, 10, 6)
FIELD(EBX, UMC_COUNTERS, 16, 8)

FIELD(CTL, EVENT, 0, 8)
FIELD(CTL, UMASK, 8, 8)
FIELD(CTL, ENABLE, 22, 1)
FIELD(CTL, UMASK_HIGH, 24, 4)
FIELD(CTL, EVENT_HIGH, 32, 6)
FIELD(CTL, SLICES_17H, 48, 4)
FIELD(CTL, THREADS, 56, 8)
FIELD(UMC_CTL, DIRECTION, 8, 2)
FIELD(UMC_CTL, ENABLE, 31, 1)

struct uncore_counter {
	uint64_t control, value;
	int64_t updated_ns;
	uint64_t fraction;
	/* What zen_traffic_so_far() gave at that time. */
	uint64_t real_traffic;
};

/* A counter, with what it takes to know its rate. */
struct place {
	struct uncore_counter *counter;
	enum zen_pmu kind;
	/* The node, the CCX or the UMC, counted across the machine. */
	unsigned int domain;
};

/* Shared by the CPUs of a machine, and indexed by their place in it. */
struct zen_uncore {
	struct uncore_counter df[ZEN_MAX_DF_COUNTERS];
	struct uncore_counter umc[ZEN_MAX_UMCS * ZEN_MAX_COUNTERS_PER_UMC];
	struct uncore_counter l3[L3_COUNTERS];
};

static unsigned int df_count(const struct zen_cpu *cpu)
{
	return zen_has_perfmon_v2(cpu) ? cpu->machine->df_counters : ZEN_DF_COUNTERS_BEFORE_V2;
}

static struct place locate(struct zen_cpu *cpu, enum zen_pmu kind, unsigned int index)
{
	struct zen_uncore *all = cpu->machine->uncore;
	unsigned int node = zen_node_index(cpu), per_umc = cpu->machine->counters_per_umc;

	if (kind == ZEN_L3 && index < L3_COUNTERS)
		return (struct place){ &all[zen_ccx_index(cpu)].l3[index], kind,
				       zen_ccx_index(cpu) };
	if (kind == ZEN_DF && index < df_count(cpu))
		return (struct place){ &all[node].df[index], kind, node };
	if (kind == ZEN_UMC && index < MIN(zen_umc_count(cpu), ZEN_MAX_UMCS) * per_umc)
		return (struct place){ &all[node].umc[index], kind,
				       node * zen_umc_count(cpu) +
					       index / per_umc /
						       zen_twice_if(cpu->machine, ZEN_UMCS_TWICE) };
	return (struct place){};
}

static bool is_enabled(struct place place)
{
	return place.counter->control &
	       (place.kind == ZEN_UMC ? R_UMC_CTL_ENABLE_MASK : R_CTL_ENABLE_MASK);
}

static struct zen_event event_at(const struct zen_cpu *cpu, struct place place)
{
	uint64_t control = place.counter->control;
	struct zen_event event = { place.kind, cpu->machine->generation,
				   FIELD_EX64(control, CTL, EVENT),
				   FIELD_EX64(control, CTL, UMASK) };

	if (place.kind == ZEN_UMC)
		event.umask = FIELD_EX64(control, UMC_CTL, DIRECTION);
	if (place.kind == ZEN_DF) {
		event.number |= FIELD_EX64(control, CTL, EVENT_HIGH) << R_CTL_EVENT_LENGTH;
		event.umask |= FIELD_EX64(control, CTL, UMASK_HIGH) << R_CTL_UMASK_LENGTH;
	}
	return event;
}

/* A beat has as many bytes as a CAS command, so the fabric sees what the channel's UMC does. */
static uint64_t dram_beats_per_ms(const struct zen_cpu *cpu, struct zen_event beats,
				  unsigned int node)
{
	unsigned int channel = beats.number / ZEN_DF_EVENTS_PER_PORT;
	unsigned int percent = (beats.umask & ZEN_DF_LOCAL ? LOCAL_PERCENT : 0) +
			       (beats.umask & ZEN_DF_REMOTE ? 100 - LOCAL_PERCENT : 0);
	struct zen_event cas = { ZEN_UMC, beats.generation, ZEN_UMC_CAS,
				 beats.umask & ZEN_DF_WRITES ? ZEN_UMC_WRITES_ONLY
							     : ZEN_UMC_READS_ONLY };

	if (channel >= zen_umc_count(cpu) || !cpu->machine->has_other_traffic)
		return 0;
	return zen_uncore_rate_per_ms(cas, node * zen_umc_count(cpu) + channel) * percent / 100;
}

/* Any selection counts the whole L3, and none counts nothing. */
static bool counts_anything(const struct zen_cpu *cpu, struct place place)
{
	uint64_t control = place.counter->control;

	return is_enabled(place) && (place.kind != ZEN_L3 || (control & R_CTL_THREADS_MASK &&
							      (cpu->machine->generation >= 3 ||
							       control & R_CTL_SLICES_17H_MASK)));
}

static uint64_t rate_per_ms(const struct zen_cpu *cpu, struct place place)
{
	struct zen_event event = event_at(cpu, place);
	bool is_clock = event.pmu == ZEN_UMC && event.number == UMC_CLOCK;
	uint64_t rate;

	if (!counts_anything(cpu, place) || (zen_is_cas(event) && !cpu->machine->has_other_traffic))
		return 0;
	rate = zen_is_dram_beats(event) ? dram_beats_per_ms(cpu, event, place.domain)
					: zen_uncore_rate_per_ms(event, place.domain);
	return cpu->machine->is_quiet && !is_clock ? rate / QUIETER_BY : rate;
}

static uint64_t take_real_traffic(const struct zen_cpu *cpu, struct place place)
{
	uint64_t before = place.counter->real_traffic;

	place.counter->real_traffic = zen_traffic_so_far(cpu, event_at(cpu, place), place.domain);
	/* It can fall when the guest picks another fault. */
	return counts_anything(cpu, place) ? MAX(place.counter->real_traffic, before) - before : 0;
}

static void bring_up_to_date(const struct zen_cpu *cpu, struct place place)
{
	struct uncore_counter *counter = place.counter;
	int64_t now_ns = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
	__uint128_t sum = (__uint128_t)rate_per_ms(cpu, place) * (now_ns - counter->updated_ns) +
			  counter->fraction;

	counter->updated_ns = now_ns;
	counter->fraction = sum % SCALE_MS;
	sum = sum / SCALE_MS + counter->value + take_real_traffic(cpu, place);
	if (place.kind == ZEN_UMC && sum > ZEN_COUNTER_MASK)
		counter->value = UMC_STUCK | ZEN_COUNTER_MASK;
	else
		counter->value = sum & ZEN_COUNTER_MASK;
}

static enum zen_access access_msr(struct zen_cpu *cpu, uint32_t msr, struct place *place)
{
	if (msr - MSR_L3 < 2 * L3_COUNTERS)
		*place = locate(cpu, ZEN_L3, (msr - MSR_L3) / 2);
	else if (msr - MSR_DF < DF_MSR_SPAN)
		*place = locate(cpu, ZEN_DF, (msr - MSR_DF) / 2);
	else if (msr - MSR_UMC < UMC_MSR_SPAN)
		*place = locate(cpu, ZEN_UMC, (msr - MSR_UMC) / 2);
	else
		return ZEN_NOT_MINE;
	if (!place->counter ||
	    !(cpu->machine->features & (place->kind == ZEN_L3 ? ZEN_FEATURE_L3 : ZEN_FEATURE_DF)))
		return ZEN_FAULT;
	bring_up_to_date(cpu, *place);
	return ZEN_DONE;
}

static enum zen_access uncore_rdmsr(struct zen_cpu *cpu, uint32_t msr, uint64_t *value)
{
	struct place place;
	enum zen_access access = access_msr(cpu, msr, &place);

	if (access == ZEN_DONE)
		*value = msr % 2 ? place.counter->value : place.counter->control;
	return access;
}

static bool umc_is_asleep(struct zen_cpu *cpu, uint32_t msr)
{
	unsigned int per_umc = cpu->machine->counters_per_umc;
	unsigned int first = QEMU_ALIGN_DOWN((msr - MSR_UMC) / 2, per_umc);

	for (unsigned int i = first; i < first + per_umc; i++) {
		if (locate(cpu, ZEN_UMC, i).counter->control & R_UMC_CTL_ENABLE_MASK)
			return false;
	}
	return true;
}

static enum zen_access uncore_wrmsr(struct zen_cpu *cpu, uint32_t msr, uint64_t value)
{
	struct place place;
	enum zen_access access = access_msr(cpu, msr, &place);

	if (access != ZEN_DONE)
		return access;
	if (msr % 2 == 0)
		place.counter->control = value;
	else if (!(place.kind == ZEN_UMC && cpu->machine->umc_sleeps && umc_is_asleep(cpu, msr)))
		place.counter->value = value & ZEN_COUNTER_MASK;
	/* Another event has another past. */
	take_real_traffic(cpu, place);
	return ZEN_DONE;
}

static enum zen_access uncore_rdpmc(struct zen_cpu *cpu, uint32_t index, uint64_t *value)
{
	uint32_t control;

	if (index >= RDPMC_DF_FIFTH + ZEN_MAX_DF_COUNTERS)
		return ZEN_NOT_MINE;
	if (index >= RDPMC_DF_FIFTH)
		control = MSR_DF + 2 * (index - RDPMC_DF_FIFTH + ZEN_DF_COUNTERS_BEFORE_V2);
	else if (index >= RDPMC_L3)
		control = MSR_L3 + 2 * (index - RDPMC_L3);
	else
		control = MSR_DF + 2 * (index - RDPMC_DF);
	return uncore_rdmsr(cpu, control + 1, value);
}

static void uncore_cpuid(struct zen_cpu *cpu, uint32_t leaf, uint32_t subleaf, target_ulong *regs)
{
	const struct zen_machine *machine = cpu->machine;

	if (leaf != ZEN_LEAF_PERFMON || !zen_has_perfmon_v2(cpu))
		return;

	if (machine->features & ZEN_FEATURE_DF) {
		regs[R_EBX] = FIELD_DP32(regs[R_EBX], EBX, DF_COUNTERS, machine->df_counters);
		regs[R_EBX] = FIELD_DP32(regs[R_EBX], EBX, UMC_COUNTERS,
					 zen_umc_count(cpu) * machine->counters_per_umc);
		regs[R_ECX] = machine->umc_mask;
	}
	if (machine->perfmon_ebx)
		regs[R_EBX] = machine->perfmon_ebx;
}

static void reset_counters(struct uncore_counter *counters, size_t count, uint64_t value)
{
	for (size_t i = 0; i < count; i++)
		counters[i] = (struct uncore_counter){ .value = value & ZEN_COUNTER_MASK };
}

static void uncore_reset(struct zen_cpu *cpu)
{
	struct zen_machine *machine = cpu->machine;
	X86CPUTopoInfo *shape = &cpu->x86->env.topo_info;
	struct zen_uncore *node, *ccx;

	if (!machine->uncore)
		machine->uncore = g_new0(struct zen_uncore,
					 current_machine->smp.sockets * x86_module_per_pkg(shape));
	node = &machine->uncore[zen_node_index(cpu)];
	ccx = &machine->uncore[zen_ccx_index(cpu)];
	reset_counters(node->df, ARRAY_SIZE(node->df), machine->uncore_start);
	reset_counters(node->umc, ARRAY_SIZE(node->umc), machine->uncore_start);
	reset_counters(ccx->l3, ARRAY_SIZE(ccx->l3), machine->uncore_start);
}

const struct zen_unit zen_uncore_unit = {
	.reset = uncore_reset,
	.cpuid = uncore_cpuid,
	.rdmsr = uncore_rdmsr,
	.wrmsr = uncore_wrmsr,
	.rdpmc = uncore_rdpmc,
};
