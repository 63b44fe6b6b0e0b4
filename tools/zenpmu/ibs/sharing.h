/* SPDX-License-Identifier: GPL-2.0-only */
/* --sharing: the cache lines that CPUs take from each other, and who uses which of their bytes. */
#ifndef ZENPMU_IBS_SHARING_H
#define ZENPMU_IBS_SHARING_H

#include "base/tuples.h"
#include "options.h"

/* Where a contended load found its line. */
enum distance { IN_OWN_CCX, IN_OTHER_CCX, IN_OTHER_NODE, NR_DISTANCES };

/* One kind of access to a line. The words up to the samples are the key of a table. */
struct access {
	uint64_t line; /* its index */
	uint64_t first_byte, last_byte, loads, stores;
	uint64_t ccx; /* NO_CCX if unknown */
	uint64_t pid, tid, symbol, data;
	uint64_t samples, contended[NR_DISTANCES], cycles, address;
};

#define NO_CCX UINT64_MAX

struct shared_line {
	const struct access *accesses; /* by their first byte */
	size_t nr_accesses;
	uint64_t address; /* linear, as one of its users has it */
	uint64_t contended[NR_DISTANCES], cycles;
	const char *verdict; /* false, true, both or unknown */
};

void print_sharing(const struct recording *recording, const struct shared_line *lines, size_t count,
		   enum output output);

#endif
