/* SPDX-License-Identifier: GPL-2.0-only */
/* The cache lines that CPUs take from each other, and who uses which of their bytes. */
#ifndef ZENPMU_IBS_SHARING_H
#define ZENPMU_IBS_SHARING_H

#include "keys.h"

/* Where a contended load found its line. */
enum distance { IN_OWN_CCX, IN_OTHER_CCX, IN_OTHER_NODE, NR_DISTANCES };

/* One kind of access to a line. The words up to the samples are the key of a table. */
struct access {
	uint64_t line; /* its index */
	uint64_t first_byte, last_byte, loads, stores;
	uint64_t ccx; /* NO_CCX if unknown */
	uint64_t pid, tid, symbol, data;
	uint64_t samples, contended[NR_DISTANCES], cycles, weighted_cycles, address;
};

#define NO_CCX UINT64_MAX

struct shared_line {
	const struct access *accesses; /* by their first byte */
	size_t nr_accesses;
	uint64_t address; /* the lowest linear one of its samples */
	uint64_t contended[NR_DISTANCES], cycles, weighted_cycles;
	const char *verdict; /* false, true, both or unknown */
	const char *doubt; /* why it is unknown */
};

#define SHARING_PARTS 12

struct sharing {
	struct key parts[SHARING_PARTS];
	struct tuples contended_lines, accesses;
	/* Each is of one sample. They enter the table together, so that its cache misses overlap. */
	struct access waiting[BATCH_SIZE];
	size_t nr_waiting;

	/* From sharing_finish(), by their falling weighted cycles. */
	struct shared_line *lines;
	size_t nr_lines;
	uint64_t weighted_cycles;
};

bool sharing_is_possible(const struct recording *recording);
/* Exits with the reason if the recording cannot tell. */
void sharing_init(struct sharing *sharing, struct job *job);
/* Every sample goes through the first, and then every one through the second. */
void sharing_preview(struct sharing *sharing, const struct sample *sample);
void sharing_prefetch(const struct sharing *sharing, const struct sample *const *samples,
		      size_t count);
/* Returns what the accesses to its line have as their line, or SIZE_MAX. */
size_t sharing_add(struct sharing *sharing, const struct sample *sample);
bool sharing_is_contended(const struct sharing *sharing, const struct sample *sample);
void sharing_finish(struct sharing *sharing);
void sharing_free(struct sharing *sharing);

#endif
