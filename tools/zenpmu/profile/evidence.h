/* SPDX-License-Identifier: GPL-2.0-only */
/* What samples say against a place in the code: its time, and each kind of waiting. */
#ifndef ZENPMU_PROFILE_EVIDENCE_H
#define ZENPMU_PROFILE_EVIDENCE_H

#include "ibs/sharing.h"
#include "ibs/stacks.h"
#include "profile.h"

/* Each is a sum of cycles, or of ones, times the samples' weights. The three after memory are parts of it. */
enum evidence { TIME, MEMORY, REMOTE, TLB, CONTENDED, MISPREDICTS, FETCH, EVIDENCES };

extern const char *const evidence_keys[EVIDENCES];

/* A row of the table of places. */
struct place_record {
	uint64_t place, run;
	uint64_t samples, amounts[EVIDENCES];
};

/* A row of the table of sources. A source is a text. */
struct source_record {
	uint64_t source, latency_cycles;
	struct amount amount;
};

struct findings {
	const struct runs *runs;
	struct tuples places, sources;
	/* By function and data: the waiting for memory. */
	struct tuples data;
	/* By line, place and run: the waiting for modified lines, and its squares. Other threads may have none of them. */
	struct tuples modified;
	struct amount by_run[MOST_RUNS];
	double *weights_by_socket;
	double totals[EVIDENCES], squares[EVIDENCES];
	struct stacks stacks;
	struct sharing sharing;
	bool knows_sharing;
	/* The fields that samples are asked for, or NULL. */
	const struct column **columns;
};

void findings_init(struct findings *findings, struct job *job, const struct runs *runs);
void findings_add(struct findings *findings, struct job *job, const struct sample *const *samples,
		  size_t count);
void findings_finish(struct findings *findings);
void findings_free(struct findings *findings);

/* All code of an object without names is one function. A very long name is cut, and stays unique. */
const char *function_name(const char *symbol);

#endif
