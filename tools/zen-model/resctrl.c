// SPDX-License-Identifier: GPL-2.0-only
/*
 * L3 monitoring, as far as resctrl reads it. Only RMID 0 has traffic, the same in each CCX.
 *
 * Hardware tracks fewer RMIDs than it offers. One that it drops is "unavailable", and counts from
 * zero when it is tracked again. The guest asks for that through an MSR of the model's own.
 */
#include "model.h"

#include "qemu/timer.h"

#define MSR_EVENT_SELECT 0xc8d
#define MSR_COUNT 0xc8e
#define MSR_ASSOCIATION 0xc8f
#define MSR_DROP_FOR_MS 0x7a650002

FIELD(SELECT, EVENT, 0, 8)
FIELD(SELECT, RMID, 32, 10)
#define COUNT_UNAVAILABLE BIT_ULL(62)
#define COUNT_ERROR BIT_ULL(63)

#define LEAF_MONITORING 0xf
#define MONITORS_L3 BIT(1)
#define L3_EVENTS (BIT(0) | BIT(1) | BIT(2))
#define LAST_RMID 31
#define BYTES_PER_COUNT 64

enum { OCCUPANCY = 1, TOTAL_TRAFFIC, LOCAL_TRAFFIC };

#define OCCUPIED_LINES 16384
#define TOTAL_LINES_PER_US 4
#define LOCAL_LINES_PER_US 3

static uint64_t count_of(const struct zen_cpu *cpu)
{
	int64_t tracked_us = qemu_clock_get_us(QEMU_CLOCK_VIRTUAL) - cpu->machine->tracked_since_us;
	unsigned int event = FIELD_EX64(cpu->l3_monitoring_select, SELECT, EVENT);
	unsigned int rmid = FIELD_EX64(cpu->l3_monitoring_select, SELECT, RMID);

	if (event < OCCUPANCY || event > LOCAL_TRAFFIC || rmid > LAST_RMID)
		return COUNT_ERROR;
	if (rmid)
		return 0;
	if (event == OCCUPANCY)
		return OCCUPIED_LINES;
	if (tracked_us < 0)
		return COUNT_UNAVAILABLE;
	return tracked_us * (event == TOTAL_TRAFFIC ? TOTAL_LINES_PER_US : LOCAL_LINES_PER_US);
}

static enum zen_access resctrl_rdmsr(struct zen_cpu *cpu, uint32_t msr, uint64_t *value)
{
	if (!cpu->machine->monitors_l3 || msr != MSR_COUNT)
		return ZEN_NOT_MINE;
	*value = count_of(cpu);
	return ZEN_DONE_UNMETERED;
}

static enum zen_access resctrl_wrmsr(struct zen_cpu *cpu, uint32_t msr, uint64_t value)
{
	if (!cpu->machine->monitors_l3)
		return ZEN_NOT_MINE;
	if (msr == MSR_EVENT_SELECT)
		cpu->l3_monitoring_select = value;
	else if (msr == MSR_DROP_FOR_MS)
		cpu->machine->tracked_since_us =
			qemu_clock_get_us(QEMU_CLOCK_VIRTUAL) + value * 1000;
	else if (msr != MSR_ASSOCIATION)
		return ZEN_NOT_MINE;
	return ZEN_DONE_UNMETERED;
}

static void resctrl_cpuid(struct zen_cpu *cpu, uint32_t leaf, uint32_t subleaf, target_ulong *regs)
{
	if (!cpu->machine->monitors_l3)
		return;
	if (!leaf)
		regs[R_EAX] = MAX(regs[R_EAX], LEAF_MONITORING);
	if (leaf != LEAF_MONITORING)
		return;
	regs[R_EAX] = 0;
	regs[R_EBX] = subleaf ? BYTES_PER_COUNT : LAST_RMID;
	regs[R_ECX] = subleaf ? LAST_RMID : 0;
	regs[R_EDX] = subleaf ? L3_EVENTS : MONITORS_L3;
}

const struct zen_unit zen_resctrl_unit = {
	.cpuid = resctrl_cpuid,
	.rdmsr = resctrl_rdmsr,
	.wrmsr = resctrl_wrmsr,
};
