/* SPDX-License-Identifier: GPL-2.0-only */
/* What a sample's record has beside the registers and the context. These need the context too. */
#ifndef ZENPMU_PERFDATA_DETAILS_H
#define ZENPMU_PERFDATA_DETAILS_H

#include "recording.h"

/* Its event must have them. A chain holds words. */
struct cursor sample__chain(const struct recording *recording, const struct sample *sample);
uint64_t sample__cgroup(const struct recording *recording, const struct sample *sample);

static inline const struct event *sample__event(const struct recording *recording,
						const struct sample *sample)
{
	return &recording->events[sample->context[CONTEXT_EVENT]];
}

/* Its event must have one. The kernel gives the IBS address, or else the one that its NMI interrupted. */
static inline uint64_t sample__address(const struct recording *recording,
				       const struct sample *sample)
{
	bool has_id = sample__event(recording, sample)->sample_type & PERF_SAMPLE_IDENTIFIER;

	return load_u64(sample->record + sizeof(struct perf_event_header) +
			has_id * sizeof(uint64_t));
}

/* Without one, a sample counts as the last. */
static inline uint64_t sample__time(const struct sample *sample)
{
	return sample->facts & HAS_CONTEXT(CONTEXT_TIME) ? sample->context[CONTEXT_TIME]
							 : UINT64_MAX;
}

/* Moves @body, at the end of the fixed fields, past the counters' values if it has any. */
void skip_counts(struct cursor *body, const struct event *event);

#endif
