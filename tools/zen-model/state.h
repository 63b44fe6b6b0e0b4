/* SPDX-License-Identifier: GPL-2.0-only */
/* The part of a CPU's model state that translated code touches. It is embedded in CPUX86State. */
#ifndef ZEN_MODEL_STATE_H
#define ZEN_MODEL_STATE_H

enum zen_mode { ZEN_KERNEL, ZEN_USER, ZEN_MODES };

/*
 * Spare bits of hflags, and so part of each translation's key: an idle PMU
 * adds no code. They may change only in WRMSR, which ends a block.
 */
#define HF_ZEN_COUNT_MASK (1u << 29)
#define HF_ZEN_ACCESS_MASK (1u << 30)

#define ZEN_CACHE_LINE_BITS 6
#define ZEN_CACHE_LINES 4096

enum zen_access_kind {
	ZEN_LOAD = 1 << 0,
	ZEN_STORE = 1 << 1,
	ZEN_MISS = 1 << 2,
	ZEN_LOCKED = 1 << 3,
	ZEN_PREFETCH = 1 << 4,
};

/* What the decoder knows about an instruction. */
enum zen_instruction {
	ZEN_LENGTH_MASK = 0xf,
	ZEN_BRANCH = 1 << 4,
	ZEN_RETURN = 1 << 5,
	/* A branch that may change the privilege level. */
	ZEN_FAR = 1 << 6,
	ZEN_STREAMING = 1 << 7,
};

struct zen_hot_state {
	/* Instructions that may still start before the model must be called. */
	int64_t countdown[ZEN_MODES];

	/* The latest memory access; the model clears access_kind to see one instruction's. */
	uint64_t access_address;
	uint32_t access_bytes;
	uint32_t access_kind;
	/* A direct-mapped cache of virtual addresses, which decides hit or miss. */
	uint64_t cache_lines[ZEN_CACHE_LINES];

	/* What this CPU has written with streaming stores, which go straight to memory. */
	uint64_t streamed_bytes;

	/* NULL on a machine without the zen-pmu device. */
	struct zen_cpu *cpu;
};

#endif
