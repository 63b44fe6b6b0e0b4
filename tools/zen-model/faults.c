// SPDX-License-Identifier: GPL-2.0-only
/* Ways in which a real part may differ from what we believe of it. The guest picks one at a time. */
#include "model.h"

#define MSR_FAULT 0x7a650003

static enum zen_access faults_wrmsr(struct zen_cpu *cpu, uint32_t msr, uint64_t value)
{
	if (msr != MSR_FAULT)
		return ZEN_NOT_MINE;
	if (value >= ZEN_PART_FAULTS)
		return ZEN_FAULT;
	cpu->machine->fault = value;
	return ZEN_DONE_UNMETERED;
}

const struct zen_unit zen_faults_unit = { .wrmsr = faults_wrmsr };
