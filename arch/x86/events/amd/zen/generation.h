/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _AMD_ZEN_GENERATION_H
#define _AMD_ZEN_GENERATION_H

#include <linux/kernel.h>
#include <asm/processor.h>

struct zen_models {
	u8 generation;
	u8 first_family, last_family;
	u8 first_model, last_model;
};

/*
 * The n of "Zen n", or 0 for any other processor. The X86_FEATURE_ZEN* flags
 * cannot serve: which of them exist differs from one 6.6 release to the next.
 * Inline, so that a module can ask without a new export.
 */
static inline unsigned int zen_generation(void)
{
	static const struct zen_models table[] = {
#define ZEN_MODELS(...) { __VA_ARGS__ },
#include "models.h"
#undef ZEN_MODELS
	};
	const struct cpuinfo_x86 *cpu = &boot_cpu_data;
	const struct zen_models *row;

	if (cpu->x86_vendor != X86_VENDOR_AMD)
		return 0;

	for (row = table; row < table + ARRAY_SIZE(table); row++) {
		if (cpu->x86 < row->first_family || cpu->x86 > row->last_family)
			continue;
		if (cpu->x86_model >= row->first_model && cpu->x86_model <= row->last_model)
			return row->generation;
	}
	return 0;
}

#endif
