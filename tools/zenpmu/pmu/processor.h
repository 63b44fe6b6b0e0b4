/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_PROCESSOR_H
#define ZENPMU_PROCESSOR_H

#include <stdbool.h>
#include <stdint.h>

#include "base/reason.h"

struct processor {
	/* Of Zen, or 0 for anything else, and for a family that is later than those we know. */
	int generation;
	int family, model;
	/* Printable. */
	const char *name;
	bool is_too_new, has_uncore, is_virtual;
	/* Other parts number the ports of their Data Fabric differently. */
	bool is_server;
	uint64_t first_tsc;
	int64_t first_ns;
};

void processor_identify(struct processor *processor);
double processor_p0_mhz(const struct processor *processor);

static inline enum reason why_not_zen(const struct processor *processor)
{
	return processor->is_too_new ? TOO_NEW : NOT_ZEN;
}

#endif
