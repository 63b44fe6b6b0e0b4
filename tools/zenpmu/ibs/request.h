/* SPDX-License-Identifier: GPL-2.0-only */
/* The fields that --count and --latency ask for. */
#ifndef ZENPMU_IBS_REQUEST_H
#define ZENPMU_IBS_REQUEST_H

#include "column.h"

enum tally_kind { TALLY_COUNTS, TALLY_FLAG, TALLY_LATENCY };

struct request {
	struct names counts, latencies; /* with neither, the overview */
	uint64_t top, max_values; /* or 0 */
	uint64_t align;
};

/* Exits with the reason unless each is a field of one of the units. */
void request_require(const struct request *request, const struct columns units[NR_UNITS]);
/* Visits those that are among @columns, each once. */
void request_for_each(const struct request *request, const struct columns *columns,
		      void (*visit)(void *state, const struct column *column, enum tally_kind kind),
		      void *state);

#endif
