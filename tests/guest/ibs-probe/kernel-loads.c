// SPDX-License-Identifier: GPL-2.0-only
#include <sys/syscall.h>

#include "kernel-loads.h"

#define KERNEL_TEXT 0xffffffff81000000
#define LINE_BYTES 64

/* A user-mode op with a kernel data address, one with a kernel target, and some time in between. */
void load_brushing_kernel(uint64_t steps)
{
	for (; steps; steps--) {
		long call = SYS_getppid;
		volatile int spins = 4;

		asm volatile("prefetchw (%0); prefetchw (%0)" : : "r"(KERNEL_TEXT));
		while (spins)
			spins--;
		asm volatile("syscall" : "+a"(call) : : "rcx", "r11", "memory");
	}
}

/* Each line is new, so each prefetch misses the cache. */
void load_prefetches(uint64_t address, uint64_t steps)
{
	for (; steps; steps--, address += LINE_BYTES)
		asm volatile(".globl the_prefetch; the_prefetch: prefetchw (%0)" : : "r"(address));
}
