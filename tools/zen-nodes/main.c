// SPDX-License-Identifier: GPL-2.0-only
/* Prints "CPU NODE_ID UMCS" for each CPU that it may run on, from CPUID and not from a driver. */
#define _GNU_SOURCE
#include <cpuid.h>
#include <err.h>
#include <sched.h>
#include <stdio.h>
#include <sys/sysinfo.h>

#define LEAF_IDS 0x8000001e
#define IDS_ECX_NODE 0xff
#define LEAF_PERFMON 0x80000022
#define PERFMON_EAX_V2 1

static void print_this_cpu(int cpu)
{
	unsigned int eax, ebx, ids, umc_mask, edx;

	if (!__get_cpuid(LEAF_IDS, &eax, &ebx, &ids, &edx))
		errx(1, "this processor has no Node ID");
	if (!__get_cpuid(LEAF_PERFMON, &eax, &ebx, &umc_mask, &edx) || !(eax & PERFMON_EAX_V2))
		umc_mask = 0;
	printf("%d %u %d\n", cpu, ids & IDS_ECX_NODE, __builtin_popcount(umc_mask));
}

int main(void)
{
	int count = get_nprocs_conf();
	size_t size = CPU_ALLOC_SIZE(count);
	cpu_set_t *only = CPU_ALLOC(count);

	if (!only)
		err(1, "CPU_ALLOC");
	for (int cpu = 0; cpu < count; cpu++) {
		CPU_ZERO_S(size, only);
		CPU_SET_S(cpu, size, only);
		if (!sched_setaffinity(0, size, only))
			print_this_cpu(cpu);
	}
	CPU_FREE(only);
	return 0;
}
