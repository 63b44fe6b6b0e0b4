// SPDX-License-Identifier: GPL-2.0-only
/*
 * Usage: data-source CAPS DATA2 DATA3
 * Runs the driver's memory.c on the host, and prints the data source that it gives in words.
 */
#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* These stand in for internal.h. */
#define _AMD_ZEN_IBS_INTERNAL_H
#define u64 uint64_t
#define BIT_ULL(bit) (1ULL << (bit))
#define BIT BIT_ULL
#define GENMASK_ULL(high, low) (~0ULL >> (63 - (high)) & ~0ULL << (low))
#define FIELD_GET(mask, word) (((word) & (mask)) >> __builtin_ctzll(mask))
#define zen_ibs_has(cap) (caps & (cap))
#define PERF_MEM_LVLNUM_UNC 0x08 /* newer than Debian 12's header */

struct perf_sample_data {
	union perf_mem_data_src data_src;
	union perf_sample_weight weight;
	u64 addr, phys_addr, sample_flags;
};

static u64 caps;

#include "regs.h"
#include "memory.c"

static void print_bits(const char *label, u64 bits, const char *const *names)
{
	for (const char *before = label; bits; bits &= bits - 1, before = "+")
		printf("%s%s", before, names[__builtin_ctzll(bits)]);
}

int main(int argc, char **argv)
{
	static const char *const ops[] = { "na", "load", "store" };
	static const char *const old_levels[] = {
		"na",  "hit",	   "miss",     "l1",	     "lfb",	   "l2", "l3",
		"ram", "ram-1hop", "ram-2hop", "cache-1hop", "cache-2hop", "io", "uncached"
	};
	static const char *const levels[] = { "none", "l1",  "l2",	 "l3",	"l4", "5",
					      "6",    "7",   "uncached", "cxl", "io", "cache",
					      "lfb",  "ram", "pmem",	 "na" };
	static const char *const snoops[] = { "na", "none", "hit", "miss", "hitm" };
	static const char *const tlbs[] = { "na", "hit", "miss", "l1", "l2" };
	static const char *const locks[] = { "na", "locked" };
	struct perf_sample_data data = { 0 };
	union perf_mem_data_src source;
	u64 regs[MAX_REGS] = { 0 };

	if (argc != 4)
		return 2;
	caps = strtoull(argv[1], NULL, 0);
	regs[REG_DATA2] = strtoull(argv[2], NULL, 0);
	regs[REG_DATA3] = strtoull(argv[3], NULL, 0);
	zen_ibs_describe_access(&data, PERF_SAMPLE_DATA_SRC, regs);
	source = data.data_src;

	printf("%s%s", levels[source.mem_lvl_num], source.mem_remote ? " remote" : "");
	if (source.mem_hops)
		printf(" hops=%d", source.mem_hops - PERF_MEM_HOPS_0);
	print_bits(" old=", source.mem_lvl, old_levels);
	print_bits(" op=", source.mem_op, ops);
	print_bits(" snoop=", source.mem_snoop, snoops);
	print_bits(" tlb=", source.mem_dtlb, tlbs);
	print_bits(" lock=", source.mem_lock, locks);
	putchar('\n');
	return 0;
}
