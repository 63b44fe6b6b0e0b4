// SPDX-License-Identifier: GPL-2.0-only
/* The six core counters of a thread. Edge detection and counter pairs are not modelled. */
#include "model.h"

#define MSR_LEGACY_CONTROL 0xc0010000
#define MSR_LEGACY_COUNTER 0xc0010004
#define LEGACY_COUNTERS 4
#define MSR_CONTROL_COUNTER_PAIRS 0xc0010200
#define MSR_GLOBAL_STATUS 0xc0000300
#define MSR_GLOBAL_CONTROL 0xc0000301
#define MSR_GLOBAL_STATUS_CLEAR 0xc0000302
#define MSR_GLOBAL_STATUS_SET 0xc0000303

/* Events; looking no further keeps the arithmetic within 64 bits. */
#define FAR_AHEAD BIT_ULL(32)
#define ALL_COUNTERS MAKE_64BIT_MASK(0, ZEN_CORE_COUNTERS)

FIELD(CONTROL, EVENT_LOW, 0, 8)
FIELD(CONTROL, UMASK, 8, 8)
FIELD(CONTROL, USER, 16, 1)
FIELD(CONTROL, KERNEL, 17, 1)
FIELD(CONTROL, INTERRUPT, 20, 1)
FIELD(CONTROL, ENABLE, 22, 1)
FIELD(CONTROL, INVERT, 23, 1)
FIELD(CONTROL, CMASK, 24, 8)
FIELD(CONTROL, EVENT_HIGH, 32, 4)
FIELD(CONTROL, GUEST_ONLY, 40, 1)
FIELD(CONTROL, HOST_ONLY, 41, 1)

#define L1_FILLS 0x044
#define L2_FILLS 0x165
#define INSTRUCTIONS 0x0c0

static unsigned int factor_of_fault(const struct zen_machine *machine, struct zen_event event)
{
	if (event.number == L1_FILLS || event.number == L2_FILLS)
		return zen_twice_if(machine, ZEN_SMALL_FILLS);
	return event.number == INSTRUCTIONS ? zen_twice_if(machine, ZEN_INSTRUCTIONS_TWICE) : 1;
}

static void set_control(struct zen_cpu *cpu, struct zen_counter *counter, uint64_t control)
{
	const struct zen_machine *machine = cpu->machine;
	unsigned int cmask = FIELD_EX64(control, CONTROL, CMASK);
	bool invert = control & R_CONTROL_INVERT_MASK;
	struct zen_event event = {
		.pmu = ZEN_CORE,
		.generation = machine->generation,
		.number = FIELD_EX64(control, CONTROL, EVENT_HIGH) << R_CONTROL_EVENT_LOW_LENGTH |
			  FIELD_EX64(control, CONTROL, EVENT_LOW),
		.umask = FIELD_EX64(control, CONTROL, UMASK),
	};

	counter->control = control;
	counter->rate = 0;
	if (!(control & R_CONTROL_ENABLE_MASK))
		return;
	/* The emulated CPU has no SVM, so it is always the host. */
	if ((control & R_CONTROL_GUEST_ONLY_MASK) && !(control & R_CONTROL_HOST_ONLY_MASK))
		return;
	if (machine->only_basic_events && !zen_event_is_basic(event))
		return;
	counter->rate = zen_core_rate(event, cmask, invert) * factor_of_fault(machine, event);
	for (enum zen_stall stall = 0; stall < ZEN_STALLS; stall++)
		counter->stall_rates[stall] = zen_stall_rate(stall, event, cmask, invert) *
					      factor_of_fault(machine, event);
}

/* Zero while the counter is stopped. */
static uint64_t rate_of(const struct zen_cpu *cpu, int index)
{
	return cpu->core.global_control & BIT(index) ? cpu->core.counters[index].rate : 0;
}

static void core_advance(struct zen_cpu *cpu, const int64_t *executed)
{
	const int64_t *stalls = cpu->x86->env.zen.stalls;

	for (int i = 0; i < ZEN_CORE_COUNTERS; i++) {
		struct zen_counter *counter = &cpu->core.counters[i];
		uint64_t instructions = 0;
		__uint128_t parts = counter->fraction;

		if (!rate_of(cpu, i))
			continue;
		if (counter->control & R_CONTROL_KERNEL_MASK)
			instructions += executed[ZEN_KERNEL];
		if (counter->control & R_CONTROL_USER_MASK) {
			instructions += executed[ZEN_USER];
			for (enum zen_stall stall = 0; stall < ZEN_STALLS; stall++) {
				instructions -= stalls[stall];
				parts += (__uint128_t)stalls[stall] * counter->stall_rates[stall];
			}
		}

		parts += (__uint128_t)instructions * rate_of(cpu, i);
		counter->value += parts / ZEN_RATE_INSTRUCTIONS;
		counter->fraction = parts % ZEN_RATE_INSTRUCTIONS;
		if (counter->value <= ZEN_COUNTER_MASK)
			continue;

		counter->value &= ZEN_COUNTER_MASK;
		if (counter->control & R_CONTROL_INTERRUPT_MASK) {
			cpu->core.global_status |= BIT(i);
			zen_raise_counter_interrupt(cpu);
		}
	}
}

static uint32_t core_schedule(struct zen_cpu *cpu)
{
	uint32_t hflags = 0;

	for (int i = 0; i < ZEN_CORE_COUNTERS; i++) {
		const struct zen_counter *counter = &cpu->core.counters[i];
		uint64_t to_overflow = MIN(ZEN_COUNTER_MASK + 1 - counter->value, FAR_AHEAD) *
				       ZEN_RATE_INSTRUCTIONS;
		uint64_t rate = rate_of(cpu, i);

		if (!rate)
			continue;
		zen_due_in(cpu, DIV_ROUND_UP(to_overflow - counter->fraction, rate),
			   counter->control & R_CONTROL_KERNEL_MASK,
			   counter->control & R_CONTROL_USER_MASK);
		hflags = HF_ZEN_COUNT_MASK;
	}
	return hflags;
}

/* The counter that @msr belongs to; the legacy addresses are aliases of the first four. */
static struct zen_counter *counter_at(struct zen_cpu *cpu, uint32_t msr, bool *is_control)
{
	if (msr - MSR_LEGACY_CONTROL < 2 * LEGACY_COUNTERS) {
		*is_control = msr < MSR_LEGACY_COUNTER;
		return &cpu->core.counters[(msr - MSR_LEGACY_CONTROL) % LEGACY_COUNTERS];
	}
	if (msr - MSR_CONTROL_COUNTER_PAIRS < 2 * ZEN_CORE_COUNTERS) {
		*is_control = msr % 2 == 0;
		return &cpu->core.counters[(msr - MSR_CONTROL_COUNTER_PAIRS) / 2];
	}
	return NULL;
}

static bool is_global(uint32_t msr)
{
	return msr >= MSR_GLOBAL_STATUS && msr <= MSR_GLOBAL_STATUS_SET;
}

static enum zen_access core_rdmsr(struct zen_cpu *cpu, uint32_t msr, uint64_t *value)
{
	bool is_control;
	struct zen_counter *counter = counter_at(cpu, msr, &is_control);

	if (counter)
		*value = is_control ? counter->control : counter->value;
	else if (!is_global(msr))
		return ZEN_NOT_MINE;
	else if (!zen_has_perfmon_v2(cpu))
		return ZEN_FAULT;
	else if (msr == MSR_GLOBAL_STATUS)
		*value = cpu->core.global_status;
	else
		*value = msr == MSR_GLOBAL_CONTROL ? cpu->core.global_control : 0;
	return ZEN_DONE;
}

static enum zen_access core_wrmsr(struct zen_cpu *cpu, uint32_t msr, uint64_t value)
{
	bool is_control;
	struct zen_counter *counter = counter_at(cpu, msr, &is_control);

	if (counter && is_control)
		set_control(cpu, counter, value);
	else if (counter)
		counter->value = value & ZEN_COUNTER_MASK;
	else if (!is_global(msr))
		return ZEN_NOT_MINE;
	else if (!zen_has_perfmon_v2(cpu) || msr == MSR_GLOBAL_STATUS)
		return ZEN_FAULT;
	else if (msr == MSR_GLOBAL_CONTROL)
		cpu->core.global_control = value & ALL_COUNTERS;
	else if (msr == MSR_GLOBAL_STATUS_CLEAR)
		cpu->core.global_status &= ~value;
	else
		cpu->core.global_status |= value & ALL_COUNTERS;
	return ZEN_DONE;
}

static enum zen_access core_rdpmc(struct zen_cpu *cpu, uint32_t index, uint64_t *value)
{
	if (index >= ZEN_CORE_COUNTERS)
		return ZEN_NOT_MINE;
	*value = cpu->core.counters[index].value;
	return ZEN_DONE;
}

static void core_cpuid(struct zen_cpu *cpu, uint32_t leaf, uint32_t subleaf, target_ulong *regs)
{
	if (leaf == ZEN_LEAF_PERFMON && zen_has_perfmon_v2(cpu)) {
		regs[R_EAX] |= cpu->machine->perfmon_eax;
		regs[R_EBX] |= ZEN_CORE_COUNTERS;
	}
}

/* Globally enabled, so that a driver that knows no PerfMonV2 can count. */
static void core_reset(struct zen_cpu *cpu)
{
	cpu->core = (struct zen_core){ .global_control = ALL_COUNTERS };
}

const struct zen_unit zen_core_unit = {
	.reset = core_reset,
	.cpuid = core_cpuid,
	.rdmsr = core_rdmsr,
	.wrmsr = core_wrmsr,
	.rdpmc = core_rdpmc,
	.advance = core_advance,
	.schedule = core_schedule,
};
