// SPDX-License-Identifier: GPL-2.0-only
/* Interrupts through the local APIC. Only NMI delivery, which Linux uses, is modelled. */
#include "model.h"

#include "hw/i386/apic_internal.h"
#include "qemu/main-loop.h"

#define APIC_EXTENDED_FEATURES 0x40
#define APIC_EXTENDED_LVT 0x50

FIELD(FEATURES, LVT_COUNT, 16, 8)
FIELD(LVT, DELIVERY, 8, 3)

/* The CPU takes the NMI at the end of the current block, which gives a natural skid. */
static void raise_through(struct zen_cpu *cpu, uint32_t lvt)
{
	CPUState *cs = CPU(cpu->x86);
	bool could_do_io = cs->neg.can_do_io;

	if ((lvt & APIC_LVT_MASKED) || FIELD_EX32(lvt, LVT, DELIVERY) != APIC_DM_NMI)
		return;

	BQL_LOCK_GUARD();
	/* Under icount QEMU aborts on an interrupt raised in mid-block unless this is set. */
	cs->neg.can_do_io = true;
	cpu_interrupt(cs, CPU_INTERRUPT_NMI);
	cs->neg.can_do_io = could_do_io;
}

void zen_raise_counter_interrupt(struct zen_cpu *cpu)
{
	raise_through(cpu, APIC_COMMON(cpu->x86->apic_state)->lvt[APIC_LVT_PERFORM]);
}

void zen_raise_extended_interrupt(struct zen_cpu *cpu, unsigned int entry)
{
	raise_through(cpu, cpu->extended_lvts[entry]);
}

void zen_reset_interrupts(struct zen_cpu *cpu)
{
	for (int entry = 0; entry < ZEN_EXTENDED_LVTS; entry++)
		cpu->extended_lvts[entry] = APIC_LVT_MASKED;
}

static uint32_t *extended_lvt(CPUX86State *env, int index)
{
	unsigned int entry = index - APIC_EXTENDED_LVT;

	return env->zen.cpu && entry < ZEN_EXTENDED_LVTS ? &env->zen.cpu->extended_lvts[entry]
							 : NULL;
}

bool zen_apic_read(CPUX86State *env, int index, uint64_t *value)
{
	uint32_t *lvt = extended_lvt(env, index);

	if (lvt)
		*value = *lvt;
	else if (env->zen.cpu && index == APIC_EXTENDED_FEATURES)
		*value = FIELD_DP32(0, FEATURES, LVT_COUNT, ZEN_EXTENDED_LVTS);
	else
		return false;
	return true;
}

bool zen_apic_write(CPUX86State *env, int index, uint64_t value)
{
	uint32_t *lvt = extended_lvt(env, index);

	if (lvt)
		*lvt = value;
	return lvt;
}
