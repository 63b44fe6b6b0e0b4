/* SPDX-License-Identifier: GPL-2.0-only */
/* What QEMU's own code calls; qemu-hooks.patch has the places. */
#ifndef ZEN_MODEL_HOOKS_H
#define ZEN_MODEL_HOOKS_H

#include "cpu.h"

/* Amends the answer that QEMU has put into the registers. */
void zen_cpuid(CPUX86State *env, uint32_t leaf, uint32_t subleaf);

/* Each carries out its instruction, or raises #GP, or returns false: not ours. */
bool zen_rdmsr(CPUX86State *env, uintptr_t host_pc);
bool zen_wrmsr(CPUX86State *env, uintptr_t host_pc);
bool zen_rdpmc(CPUX86State *env, uintptr_t host_pc);

/* The APIC's extended registers, by offset / 16. False for any other. */
bool zen_apic_read(CPUX86State *env, int index, uint64_t *value);
bool zen_apic_write(CPUX86State *env, int index, uint64_t value);

/* How many lines user code has flushed, and not used since. */
extern uint64_t zen_flushed_lines;

/* Where to count the kernel instruction at @address, or NULL without a meter. */
uint64_t *zen_meter_count(CPUX86State *env, uint64_t address);

#endif
