// SPDX-License-Identifier: GPL-2.0-only
/*
 * Hands guest instructions to the units, and keeps them in step with execution.
 *
 * Translated code only decrements the countdown of its mode. The units catch
 * up when one runs out, and before any register is read or written.
 */
#include "model.h"

#include "exec/helper-proto.h"
#include "tcg/helper-tcg.h"

#define FEATURES_ECX_TOPOEXT BIT(22)

static const struct zen_unit *const units[] = { &zen_core_unit,
						&zen_faults_unit,
						&zen_free_running_unit,
						&zen_ibs_unit,
						&zen_resctrl_unit,
						&zen_uncore_unit,
						NULL };

#define for_each_unit(unit) for (const struct zen_unit *const *unit = units; *unit; unit++)

static void catch_up(struct zen_cpu *cpu)
{
	const int64_t *countdown = cpu->x86->env.zen.countdown;
	int64_t executed[ZEN_MODES];

	for (int mode = 0; mode < ZEN_MODES; mode++) {
		executed[mode] = cpu->armed[mode] - countdown[mode];
		cpu->armed[mode] = countdown[mode];
	}
	for_each_unit(unit) {
		if ((*unit)->advance)
			(*unit)->advance(cpu, executed);
	}
	memset(cpu->x86->env.zen.stalls, 0, sizeof(cpu->x86->env.zen.stalls));
}

/* With both modes counting each gets half the way, so that their sum cannot overshoot. */
void zen_due_in(struct zen_cpu *cpu, int64_t instructions, bool kernel, bool user)
{
	int64_t each = MAX(1, kernel && user ? instructions / 2 : instructions);

	if (kernel)
		cpu->armed[ZEN_KERNEL] = MIN(cpu->armed[ZEN_KERNEL], each);
	if (user)
		cpu->armed[ZEN_USER] = MIN(cpu->armed[ZEN_USER], each);
}

static uint32_t arm(struct zen_cpu *cpu)
{
	uint32_t hflags = 0;

	cpu->armed[ZEN_KERNEL] = ZEN_NEVER;
	cpu->armed[ZEN_USER] = ZEN_NEVER;
	for_each_unit(unit) {
		if ((*unit)->schedule)
			hflags |= (*unit)->schedule(cpu);
	}
	memcpy(cpu->x86->env.zen.countdown, cpu->armed, sizeof(cpu->armed));
	return hflags;
}

void zen_reset(struct zen_cpu *cpu)
{
	zen_reset_interrupts(cpu);
	for_each_unit(unit) {
		if ((*unit)->reset)
			(*unit)->reset(cpu);
	}
	arm(cpu);
}

/* Yielding is slow, and a booting kernel spins for millions of rounds with nobody to yield to. */
void helper_zen_pause(CPUX86State *env)
{
	for (CPUState *other = first_cpu; other; other = CPU_NEXT(other)) {
		if (other != env_cpu(env) && (!other->halted || cpu_has_work(other)))
			helper_pause(env);
	}
}

void helper_zen_countdown_expired(CPUX86State *env, target_ulong rip, uint32_t instruction)
{
	struct zen_cpu *cpu = env->zen.cpu;

	catch_up(cpu);
	for_each_unit(unit) {
		if ((*unit)->reached)
			(*unit)->reached(cpu, rip, instruction);
	}
	arm(cpu);
}

static struct zen_cpu *visible_cpu(CPUX86State *env)
{
	struct zen_cpu *cpu = env->zen.cpu;

	return cpu && cpu->machine->visible ? cpu : NULL;
}

void zen_cpuid(CPUX86State *env, uint32_t leaf, uint32_t subleaf)
{
	struct zen_cpu *cpu = env->zen.cpu;

	if (!cpu)
		return;
	if (leaf == ZEN_LEAF_FEATURES)
		env->regs[R_ECX] |= FEATURES_ECX_TOPOEXT;
	zen_topology_cpuid(cpu, leaf, subleaf, env->regs);
	if (!cpu->machine->visible)
		return;
	if (leaf == ZEN_LEAF_FEATURES)
		env->regs[R_ECX] |= cpu->machine->features & ZEN_FEATURES;
	for_each_unit(unit) {
		if ((*unit)->cpuid)
			(*unit)->cpuid(cpu, leaf, subleaf, env->regs);
	}
}

static enum zen_access read_register(struct zen_cpu *cpu, bool by_rdpmc, uint32_t which,
				     uint64_t *value)
{
	enum zen_access access = ZEN_NOT_MINE;

	catch_up(cpu);
	for_each_unit(unit) {
		typeof((*unit)->rdmsr) read = by_rdpmc ? (*unit)->rdpmc : (*unit)->rdmsr;

		if (access == ZEN_NOT_MINE && read)
			access = read(cpu, which, value);
	}
	return access;
}

/* An MSR that no unit has is QEMU's to answer; there are no other RDPMC indexes. */
static bool read_into_guest(CPUX86State *env, bool by_rdpmc, uintptr_t host_pc)
{
	struct zen_cpu *cpu = visible_cpu(env);
	enum zen_access access;
	uint64_t value = 0;

	if (!cpu)
		return false;
	access = read_register(cpu, by_rdpmc, env->regs[R_ECX], &value);
	if (access == ZEN_NOT_MINE && !by_rdpmc)
		return false;
	if (access == ZEN_NOT_MINE || access == ZEN_FAULT)
		raise_exception_ra(env, EXCP0D_GPF, host_pc);
	if (access == ZEN_DONE)
		zen_meter_access(cpu);
	env->regs[R_EAX] = (uint32_t)value;
	env->regs[R_EDX] = value >> 32;
	return true;
}

bool zen_rdmsr(CPUX86State *env, uintptr_t host_pc)
{
	return read_into_guest(env, false, host_pc);
}

bool zen_rdpmc(CPUX86State *env, uintptr_t host_pc)
{
	return read_into_guest(env, true, host_pc);
}

bool zen_wrmsr(CPUX86State *env, uintptr_t host_pc)
{
	uint64_t value = deposit64(env->regs[R_EAX], 32, 32, env->regs[R_EDX]);
	struct zen_cpu *cpu = visible_cpu(env);
	enum zen_access access = ZEN_NOT_MINE;

	if (!cpu)
		return false;
	if (zen_meter_mark(cpu, env->regs[R_ECX], value))
		return true;
	catch_up(cpu);
	for_each_unit(unit) {
		if (access == ZEN_NOT_MINE)
			access = (*unit)->wrmsr(cpu, env->regs[R_ECX], value);
	}
	if (access == ZEN_FAULT)
		raise_exception_ra(env, EXCP0D_GPF, host_pc);
	if (access == ZEN_NOT_MINE)
		return false;
	if (access == ZEN_DONE)
		zen_meter_access(cpu);
	env->hflags = (env->hflags & ~(HF_ZEN_COUNT_MASK | HF_ZEN_ACCESS_MASK)) | arm(cpu);
	return true;
}
