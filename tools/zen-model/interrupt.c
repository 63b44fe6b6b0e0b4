// SPDX-License-Identifier: GPL-2.0-only
/* Interrupts through the local APIC. Only NMI delivery, which Linux uses, is modelled. */
#include "model.h"

#include "hw/i386/apic_internal.h"
#include "qemu/main-loop.h"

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
