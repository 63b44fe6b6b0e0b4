// SPDX-License-Identifier: GPL-2.0-only
/*
 * CPUID topology. QEMU's die is the node and its module the CCX. QEMU's own
 * answers give one L3 per die, and would hide a driver that confuses the two.
 */
#include "model.h"

#define LEAF_CACHES 0x8000001d
#define SUBLEAF_L3 3
#define LEAF_IDS 0x8000001e

FIELD(CACHE_EAX, OTHER_SHARERS, 14, 12)
FIELD(IDS_EBX, CORE, 0, 8)
FIELD(IDS_EBX, OTHER_THREADS, 8, 8)
FIELD(IDS_ECX, NODE, 0, 8)
FIELD(IDS_ECX, OTHER_NODES, 8, 3)

void zen_topology_cpuid(struct zen_cpu *cpu, uint32_t leaf, uint32_t subleaf, target_ulong *regs)
{
	X86CPUTopoInfo *shape = &cpu->x86->env.topo_info;
	uint32_t apic_id = cpu->x86->apic_id;

	if (leaf == LEAF_CACHES && subleaf == SUBLEAF_L3) {
		uint32_t sharers = BIT(apicid_module_offset(shape));

		regs[R_EAX] = FIELD_DP32(regs[R_EAX], CACHE_EAX, OTHER_SHARERS, sharers - 1);
	} else if (leaf == LEAF_IDS) {
		uint32_t in_package = apic_id % BIT(apicid_pkg_offset(shape));
		uint32_t ebx =
			FIELD_DP32(0, IDS_EBX, CORE, in_package >> apicid_core_offset(shape));
		uint32_t ecx = FIELD_DP32(0, IDS_ECX, NODE, cpu->node_id);

		regs[R_EAX] = apic_id;
		regs[R_EBX] = FIELD_DP32(ebx, IDS_EBX, OTHER_THREADS, shape->threads_per_core - 1);
		regs[R_ECX] = FIELD_DP32(ecx, IDS_ECX, OTHER_NODES, shape->dies_per_pkg - 1);
	}
}
