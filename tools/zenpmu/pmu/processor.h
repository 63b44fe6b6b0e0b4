/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_PROCESSOR_H
#define ZENPMU_PROCESSOR_H

#include <stdbool.h>
#include <stdint.h>

struct processor {
	/* Of Zen, or 0 for anything else. */
	int generation;
	bool has_uncore;
	uint64_t first_tsc;
	int64_t first_ns;
};

void processor_identify(struct processor *processor);
double processor_p0_mhz(const struct processor *processor);

#endif
