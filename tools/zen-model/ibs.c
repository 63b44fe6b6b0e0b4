// SPDX-License-Identifier: GPL-2.0-only
/*
 * The IBS units' registers and timing. An instruction is one fetch and one op.
 *
 * At the end of a period the op unit tags the instruction that is about to run,
 * and completes the sample at the next one, whose address is the branch target.
 */
#include "ibs.h"

#define LEAF_IBS 0x8000001b
/* Not zero, so that a driver has to read it. */
#define LVT_ENTRY 1
#define CONTROL_LVT_VALID BIT(8)
#define PERIOD_STEP 16
#define RANDOM_START_LIMIT 128
/* NMIs land on block boundaries, so a fixed period would lock onto one place in a loop. */
#define MAX_JITTER 63

/* No processor has this register: it sets zen_machine.ibs_nmi_delay. */
#define MSR_MODEL_NMI_DELAY 0x7a650000

uint32_t zen_ibs_caps(const struct zen_cpu *cpu)
{
	return cpu->machine->ibs_caps;
}

static uint64_t if_cap(const struct zen_cpu *cpu, uint32_t cap, uint64_t bits)
{
	return zen_ibs_caps(cpu) & cap ? bits : 0;
}

static bool exists(const struct zen_cpu *cpu, enum ibs_reg reg)
{
	uint32_t both = R_CAP_DISABLE_MASK | R_CAP_BIT63_MASK;

	if (!zen_ibs_caps(cpu))
		return false;

	switch (reg) {
	case OP_DATA4:
		return zen_ibs_caps(cpu) & R_CAP_DATA4_MASK;
	case OP_CTL2:
		return zen_ibs_caps(cpu) & (both | R_CAP_STREAMING_MASK);
	case FETCH_CTL2:
		return zen_ibs_caps(cpu) & (both | R_CAP_FETCH_LATENCY_MASK);
	default:
		return true;
	}
}

/* Setting any other bit faults, which shows a driver using what the generation lacks. */
static uint64_t writable(const struct zen_cpu *cpu, enum ibs_reg reg)
{
	uint64_t op_latency = R_OP_LATENCY_MASK | R_OP_LATENCY_ENABLE_MASK;

	switch (reg) {
	case FETCH_CTL:
		return MAKE_64BIT_MASK(0, R_FETCH_L3_MISS_ONLY_SHIFT) |
		       if_cap(cpu, R_CAP_L3_MISS_MASK,
			      MAKE_64BIT_MASK(R_FETCH_L3_MISS_ONLY_SHIFT, 3));
	case OP_CTL:
		return R_OP_PERIOD_MASK | R_OP_ENABLE_MASK | R_OP_VALID_MASK | R_OP_COUNT_OPS_MASK |
		       R_OP_PERIOD_HIGH_MASK | R_OP_COUNT_MASK |
		       if_cap(cpu, R_CAP_L3_MISS_MASK, R_OP_L3_MISS_ONLY_MASK) |
		       if_cap(cpu, R_CAP_LOAD_LATENCY_MASK, op_latency);
	case OP_CTL2:
		return if_cap(cpu, R_CAP_DISABLE_MASK, R_OP2_DISABLE_MASK) |
		       if_cap(cpu, R_CAP_BIT63_MASK, R_OP2_DROP_LOW_MASK | R_OP2_DROP_HIGH_MASK) |
		       if_cap(cpu, R_CAP_STREAMING_MASK, R_OP2_STREAMING_ONLY_MASK);
	case FETCH_CTL2:
		return if_cap(cpu, R_CAP_DISABLE_MASK, R_FETCH2_DISABLE_MASK) |
		       if_cap(cpu, R_CAP_BIT63_MASK,
			      R_FETCH2_DROP_LOW_MASK | R_FETCH2_DROP_HIGH_MASK) |
		       if_cap(cpu, R_CAP_FETCH_LATENCY_MASK, R_FETCH2_LATENCY_MASK);
	default:
		return UINT64_MAX;
	}
}

static bool fetch_runs(const struct zen_ibs *ibs)
{
	return (ibs->regs[FETCH_CTL] & (R_FETCH_ENABLE_MASK | R_FETCH_VALID_MASK)) ==
		       R_FETCH_ENABLE_MASK &&
	       !(ibs->regs[FETCH_CTL2] & R_FETCH2_DISABLE_MASK);
}

static bool op_runs(const struct zen_ibs *ibs)
{
	return (ibs->regs[OP_CTL] & (R_OP_ENABLE_MASK | R_OP_VALID_MASK)) == R_OP_ENABLE_MASK &&
	       !(ibs->regs[OP_CTL2] & R_OP2_DISABLE_MASK);
}

static int64_t fetch_period(const struct zen_ibs *ibs)
{
	return FIELD_EX64(ibs->regs[FETCH_CTL], FETCH, PERIOD) * PERIOD_STEP;
}

static int64_t op_period(const struct zen_ibs *ibs)
{
	uint64_t ctl = ibs->regs[OP_CTL];

	return FIELD_EX64(ctl, OP, PERIOD) * PERIOD_STEP | (ctl & R_OP_PERIOD_HIGH_MASK);
}

static int op_step(const struct zen_ibs *ibs)
{
	return ibs->regs[OP_CTL] & R_OP_COUNT_OPS_MASK ? 1 : ZEN_CYCLES_PER_INSTRUCTION;
}

static void begin_round(struct zen_ibs *ibs, struct zen_ibs_timer *timer, int64_t count,
			int64_t period)
{
	int reach = MIN(MAX_JITTER, period / 2);

	timer->count = count;
	timer->jitter = g_rand_int_range(ibs->random, -reach, reach + 1);
}

static int64_t fetches_to_go(const struct zen_ibs *ibs)
{
	return fetch_period(ibs) + ibs->fetch.jitter - ibs->fetch.count;
}

static int64_t ops_to_go(const struct zen_ibs *ibs)
{
	return DIV_ROUND_UP(op_period(ibs) + ibs->op.jitter - ibs->op.count, op_step(ibs));
}

static void interrupt(struct zen_cpu *cpu, struct zen_ibs_timer *timer)
{
	if (!cpu->machine->ibs_nmi_delay)
		zen_raise_extended_interrupt(cpu, LVT_ENTRY);
	else if (!timer->nmi_in)
		timer->nmi_in = cpu->machine->ibs_nmi_delay;
}

static void advance_late_nmi(struct zen_cpu *cpu, struct zen_ibs_timer *timer, int64_t executed)
{
	if (!timer->nmi_in)
		return;
	timer->nmi_in = MAX(0, timer->nmi_in - executed);
	if (!timer->nmi_in)
		zen_raise_extended_interrupt(cpu, LVT_ENTRY);
}

static void ibs_advance(struct zen_cpu *cpu, const int64_t *executed)
{
	int64_t instructions = executed[ZEN_KERNEL] + executed[ZEN_USER];
	struct zen_ibs *ibs = &cpu->ibs;

	if (fetch_runs(ibs))
		ibs->fetch.count += instructions;
	if (op_runs(ibs))
		ibs->op.count += instructions * op_step(ibs);
	advance_late_nmi(cpu, &ibs->fetch, instructions);
	advance_late_nmi(cpu, &ibs->op, instructions);
}

static void finish_fetch(struct zen_cpu *cpu, uint64_t rip, uint32_t instruction)
{
	struct zen_ibs *ibs = &cpu->ibs;
	bool cold = cpu->machine->fetch_needs_warm_up && !ibs->has_sampled_fetch;

	if ((cold && fetch_period(ibs) == PERIOD_STEP) ||
	    !zen_ibs_sample_fetch(cpu, rip, instruction)) {
		begin_round(ibs, &ibs->fetch, 0, fetch_period(ibs));
		return;
	}
	ibs->has_sampled_fetch = true;
	ibs->regs[FETCH_CTL] |= R_FETCH_VALID_MASK;
	ibs->fetch.count = fetch_period(ibs);
	interrupt(cpu, &ibs->fetch);
}

static void finish_op(struct zen_cpu *cpu, uint64_t next_rip)
{
	struct zen_ibs *ibs = &cpu->ibs;

	if (zen_ibs_sample_op(cpu, next_rip)) {
		ibs->regs[OP_CTL] |= R_OP_VALID_MASK;
		interrupt(cpu, &ibs->op);
	}
	ibs->tagged = 0;
	begin_round(ibs, &ibs->op, g_rand_int_range(ibs->random, 0, RANDOM_START_LIMIT),
		    op_period(ibs));
}

static void ibs_reached(struct zen_cpu *cpu, uint64_t rip, uint32_t instruction)
{
	CPUX86State *env = &cpu->x86->env;
	struct zen_ibs *ibs = &cpu->ibs;

	if (fetch_runs(ibs) && fetches_to_go(ibs) <= 0)
		finish_fetch(cpu, rip, instruction);

	if (ibs->tagged) {
		finish_op(cpu, rip);
	} else if (op_runs(ibs) && ops_to_go(ibs) <= 0) {
		ibs->tagged = instruction;
		ibs->tagged_rip = rip;
		ibs->tagged_in_user = env->hflags & HF_CPL_MASK;
		env->zen.access_kind = 0;
	}
}

static uint32_t ibs_schedule(struct zen_cpu *cpu)
{
	const struct zen_ibs *ibs = &cpu->ibs;
	int64_t due = ZEN_NEVER;

	if (fetch_runs(ibs))
		due = MIN(due, fetches_to_go(ibs));
	if (op_runs(ibs))
		due = MIN(due, ibs->tagged ? 1 : ops_to_go(ibs));
	if (ibs->fetch.nmi_in)
		due = MIN(due, ibs->fetch.nmi_in);
	if (ibs->op.nmi_in)
		due = MIN(due, ibs->op.nmi_in);
	if (due == ZEN_NEVER)
		return 0;

	zen_due_in(cpu, due, true, true);
	return HF_ZEN_COUNT_MASK | (op_runs(ibs) ? HF_ZEN_ACCESS_MASK : 0);
}

static enum zen_access ibs_rdmsr(struct zen_cpu *cpu, uint32_t msr, uint64_t *value)
{
	const struct zen_ibs *ibs = &cpu->ibs;
	uint32_t reg = msr - MSR_IBS_FIRST;

	if (reg >= ZEN_IBS_REGS)
		return ZEN_NOT_MINE;
	if (!exists(cpu, reg))
		return ZEN_FAULT;

	*value = ibs->regs[reg];
	if (reg == FETCH_CTL)
		*value = FIELD_DP64(*value, FETCH, COUNT,
				    MIN(ibs->fetch.count, fetch_period(ibs) ?: INT64_MAX) /
					    PERIOD_STEP);
	else if (reg == OP_CTL)
		*value = FIELD_DP64(*value, OP, COUNT, ibs->op.count);
	else if (reg == IBS_CONTROL)
		*value = CONTROL_LVT_VALID | LVT_ENTRY;
	return ZEN_DONE;
}

static enum zen_access ibs_wrmsr(struct zen_cpu *cpu, uint32_t msr, uint64_t value)
{
	struct zen_ibs *ibs = &cpu->ibs;
	uint32_t reg = msr - MSR_IBS_FIRST;

	if (msr == MSR_MODEL_NMI_DELAY) {
		cpu->machine->ibs_nmi_delay = MIN(value, ZEN_NEVER - 1);
		return ZEN_DONE;
	}
	if (reg >= ZEN_IBS_REGS)
		return ZEN_NOT_MINE;
	if (!exists(cpu, reg) || value & ~writable(cpu, reg))
		return ZEN_FAULT;

	ibs->regs[reg] = value;
	if (reg == FETCH_CTL)
		begin_round(ibs, &ibs->fetch, FIELD_EX64(value, FETCH, COUNT) * PERIOD_STEP,
			    fetch_period(ibs));
	if (reg == OP_CTL)
		begin_round(ibs, &ibs->op, FIELD_EX64(value, OP, COUNT), op_period(ibs));
	if (reg == OP_CTL || !op_runs(ibs))
		ibs->tagged = 0;
	return ZEN_DONE;
}

static void ibs_cpuid(struct zen_cpu *cpu, uint32_t leaf, uint32_t subleaf, target_ulong *regs)
{
	if (leaf == LEAF_IBS)
		regs[R_EAX] = zen_ibs_caps(cpu);
}

/* The disable bits start clear, so that a driver that does not know them can sample. */
static void ibs_reset(struct zen_cpu *cpu)
{
	g_clear_pointer(&cpu->ibs.random, g_rand_free);
	cpu->ibs = (struct zen_ibs){ .random = g_rand_new_with_seed(cpu->x86->apic_id) };
}

const struct zen_unit zen_ibs_unit = {
	.reset = ibs_reset,
	.cpuid = ibs_cpuid,
	.rdmsr = ibs_rdmsr,
	.wrmsr = ibs_wrmsr,
	.advance = ibs_advance,
	.reached = ibs_reached,
	.schedule = ibs_schedule,
};
