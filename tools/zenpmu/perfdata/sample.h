/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_IBS_SAMPLE_H
#define ZENPMU_IBS_SAMPLE_H

#include "amd-ibs/fields.h"

enum unit { UNIT_OP, UNIT_FETCH, NR_UNITS, UNIT_NONE = NR_UNITS };

/* What perf knows of a sample, beside the registers. */
enum context {
	CONTEXT_EVENT,
	CONTEXT_TIME,
	CONTEXT_CPU,
	CONTEXT_PID,
	CONTEXT_TID,
	CONTEXT_PERIOD,
	NR_CONTEXTS
};

/* These go above enum ibs_fact, so that one mask says whether a sample has a value. */
#define HAS_REGISTER(index) (UINT64_C(1) << (32 + (index)))
#define HAS_CONTEXT(index) (UINT64_C(1) << (48 + (index)))

/* Samples are handled in batches, so that their cache misses overlap. A word has a bit for each. */
#define BATCH_SIZE 64

struct sample {
	enum unit unit;
	uint64_t facts;
	uint64_t weight; /* for how many ops, cycles or fetches it stands; never 0 */
	uint64_t context[NR_CONTEXTS];
	const unsigned char *record; /* goes with the batch */
	struct ibs_sample ibs;
};

/* Op samples that have all their registers, as they lie in the file. Some may not be valid. */
struct op_records {
	const unsigned char *registers; /* of the first; they need not be aligned */
	size_t stride, count;
	uint64_t weights[BATCH_SIZE];
};

static inline const struct ibs_unit *unit_table(enum unit unit)
{
	return unit == UNIT_OP ? &ibs_op_unit : &ibs_fetch_unit;
}

#endif
