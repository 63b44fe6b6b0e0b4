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

struct zen_hot_state {
	/* Instructions that may still start before the model must be called. */
	int64_t countdown[ZEN_MODES];

	/* The latest memory access, and the line that it found in its cache slot. */
	uint64_t access_address;
	uint64_t access_found_line;
	uint32_t access_kind;
	uint64_t *cache_lines;

	/* NULL on a machine without the zen-pmu device. */
	struct zen_cpu *cpu;
};

#endif
