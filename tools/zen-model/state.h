/* SPDX-License-Identifier: GPL-2.0-only */
/* The part of a CPU's model state that translated code touches. It is embedded in CPUX86State. */
#ifndef ZEN_MODEL_STATE_H
#define ZEN_MODEL_STATE_H

#include <stdint.h>

enum zen_mode { ZEN_KERNEL, ZEN_USER, ZEN_MODES };

/*
 * Spare bits of hflags, and so part of each translation's key: an idle PMU
 * adds no code. They may change only in WRMSR, which ends a block.
 */
#define HF_ZEN_COUNT_MASK (1u << 29)
#define HF_ZEN_ACCESS_MASK (1u << 30)

/*
 * A NOP whose displacement is ZEN_STALL_MARK plus one of these stands for cycles in which the core
 * does one thing. It takes an instruction's time, and retires no instruction. So programs can differ
 * in their rates.
 */
enum zen_stall {
	ZEN_WAITS_FOR_MEMORY,
	ZEN_WAITS_FOR_CODE,
	ZEN_GUESSES_WRONG,
	ZEN_WAITS_FOR_SIBLING,
	ZEN_FILLS_ALL_SLOTS,
	ZEN_WAITS_FOR_FAR_MEMORY,
	ZEN_STALLS
};
#define ZEN_STALL_MARK 0x7a650000
#define ZEN_STALLS_PER_NEAR_FILL 50
#define ZEN_STALLS_PER_FAR_FILL 100

#define ZEN_CACHE_LINE_BITS 6
#define ZEN_CACHE_LINES 4096
#define ZEN_TLB_PAGE_BITS 12
#define ZEN_TLB_PAGES 2048

enum zen_access_kind {
	ZEN_LOAD = 1 << 0,
	ZEN_STORE = 1 << 1,
	ZEN_MISS = 1 << 2,
	ZEN_LOCKED = 1 << 3,
	ZEN_PREFETCH = 1 << 4,
	ZEN_TLB_MISS = 1 << 5,
};

/* What the decoder knows about an instruction. */
enum zen_instruction {
	ZEN_LENGTH_MASK = 0xf,
	ZEN_BRANCH = 1 << 4,
	ZEN_RETURN = 1 << 5,
	/* A branch that may change the privilege level. */
	ZEN_FAR = 1 << 6,
	ZEN_STREAMING = 1 << 7,
	/* IBS sees these two stalls. */
	ZEN_MISPREDICTED = 1 << 8,
	ZEN_COLD_CODE = 1 << 9,
};

struct zen_hot_state {
	/* Instructions that may still start before the model must be called. */
	int64_t countdown[ZEN_MODES];

	/* Of those that have started since the model was last called. */
	int64_t stalls[ZEN_STALLS];

	/* The latest memory access; the model clears access_kind to see one instruction's. */
	uint64_t access_address;
	uint32_t access_bytes;
	uint32_t access_kind;
	/* A direct-mapped cache of virtual addresses, which decides hit or miss. */
	uint64_t cache_lines[ZEN_CACHE_LINES];
	/* The same for small pages. */
	uint64_t tlb_pages[ZEN_TLB_PAGES];

	/* What this CPU has written with streaming stores, which go straight to memory. */
	uint64_t streamed_bytes;

	/* NULL on a machine without the zen-pmu device. */
	struct zen_cpu *cpu;
};

#endif
