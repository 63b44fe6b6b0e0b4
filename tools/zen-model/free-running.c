// SPDX-License-Identifier: GPL-2.0-only
/* The counters that need no programming: APERF, MPERF, IRPERF and the package's energy. */
#include "model.h"

#include "qemu/timer.h"

#define MSR_MPERF 0xe7
#define MSR_APERF 0xe8
#define MSR_IRPERF 0xc00000e9
#define MSR_HARDWARE_CONFIG 0xc0010015
#define HARDWARE_CONFIG_IRPERF BIT(30)
#define MSR_POWER_UNITS 0xc0010299
#define MSR_PACKAGE_ENERGY 0xc001029b

#define LEAF_POWER 6
#define POWER_ECX_APERF_MPERF BIT(0)
#define LEAF_ADVANCED_POWER 0x80000007
#define ADVANCED_POWER_EDX_ENERGY BIT(14)
#define LEAF_CAPACITY 0x80000008
#define CAPACITY_EBX_IRPERF BIT(1)

/* The energy counter has 32 bits, and this many of them are below one joule. */
#define ENERGY_FRACTION_BITS 16
FIELD(POWER_UNITS, ENERGY, 8, 5)

static uint64_t *counter_at(struct zen_cpu *cpu, uint32_t msr)
{
	switch (msr) {
	case MSR_MPERF:
		return &cpu->free_running.p0_cycles;
	case MSR_APERF:
		return &cpu->free_running.cycles;
	case MSR_IRPERF:
		return &cpu->free_running.instructions;
	case MSR_HARDWARE_CONFIG:
		return &cpu->free_running.config;
	default:
		return NULL;
	}
}

static uint32_t package_energy(const struct zen_cpu *cpu)
{
	uint32_t watts = zen_socket_watts(cpu->place.pkg_id) *
			 zen_twice_if(cpu->machine, ZEN_SMALL_ENERGY_UNIT);

	return muldiv64(qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL), watts << ENERGY_FRACTION_BITS,
			NANOSECONDS_PER_SECOND);
}

static enum zen_access free_rdmsr(struct zen_cpu *cpu, uint32_t msr, uint64_t *value)
{
	if (counter_at(cpu, msr))
		*value = *counter_at(cpu, msr);
	else if (msr == MSR_POWER_UNITS)
		*value = FIELD_DP64(0, POWER_UNITS, ENERGY, ENERGY_FRACTION_BITS);
	else if (msr == MSR_PACKAGE_ENERGY)
		*value = package_energy(cpu);
	else
		return ZEN_NOT_MINE;
	return ZEN_DONE_UNMETERED;
}

static enum zen_access free_wrmsr(struct zen_cpu *cpu, uint32_t msr, uint64_t value)
{
	if (!counter_at(cpu, msr))
		return ZEN_NOT_MINE;
	*counter_at(cpu, msr) = value;
	return ZEN_DONE_UNMETERED;
}

static void free_advance(struct zen_cpu *cpu, const int64_t *executed)
{
	int64_t instructions = executed[ZEN_KERNEL] + executed[ZEN_USER];
	struct zen_free_running *counts = &cpu->free_running;

	counts->cycles += instructions * ZEN_CYCLES_PER_INSTRUCTION;
	counts->p0_cycles += instructions * ZEN_P0_CYCLES_PER_INSTRUCTION;
	for (enum zen_stall stall = 0; stall < ZEN_STALLS; stall++)
		instructions -= cpu->x86->env.zen.stalls[stall];
	if (counts->config & HARDWARE_CONFIG_IRPERF)
		counts->instructions += instructions;
}

/* Counting begins with the CPU's first write to any register of the model, early in its boot. */
static uint32_t free_schedule(struct zen_cpu *cpu)
{
	return HF_ZEN_COUNT_MASK;
}

static void free_cpuid(struct zen_cpu *cpu, uint32_t leaf, uint32_t subleaf, target_ulong *regs)
{
	/* Hypervisors keep these from their guests along with the uncore. */
	if (!(cpu->machine->features & ZEN_FEATURE_DF))
		return;
	if (leaf == LEAF_POWER)
		regs[R_ECX] |= POWER_ECX_APERF_MPERF;
	if (leaf == LEAF_ADVANCED_POWER)
		regs[R_EDX] |= ADVANCED_POWER_EDX_ENERGY;
	if (leaf == LEAF_CAPACITY)
		regs[R_EBX] |= CAPACITY_EBX_IRPERF;
}

static void free_reset(struct zen_cpu *cpu)
{
	cpu->free_running = (struct zen_free_running){};
}

const struct zen_unit zen_free_running_unit = {
	.reset = free_reset,
	.cpuid = free_cpuid,
	.rdmsr = free_rdmsr,
	.wrmsr = free_wrmsr,
	.advance = free_advance,
	.schedule = free_schedule,
};
