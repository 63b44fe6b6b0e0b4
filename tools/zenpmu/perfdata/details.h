/* SPDX-License-Identifier: GPL-2.0-only */
/* What a sample's record has beside the registers and the context. These need the context too. */
#ifndef ZENPMU_PERFDATA_DETAILS_H
#define ZENPMU_PERFDATA_DETAILS_H

#include "recording.h"

/* Its event must have them. A chain holds words. */
struct cursor sample_chain(const struct recording *recording, const struct sample *sample);
uint64_t sample_cgroup(const struct recording *recording, const struct sample *sample);

static inline const struct recorded_event *sample_event(const struct recording *recording,
							const struct sample *sample)
{
	return &recording->events[sample->context[CONTEXT_EVENT]];
}

/* Its event must have one. The kernel gives the IBS address, or else the one that its NMI interrupted. */
static inline uint64_t sample_address(const struct recording *recording,
				      const struct sample *sample)
{
	bool has_id = sample_event(recording, sample)->sample_type & PERF_SAMPLE_IDENTIFIER;

	return load_u64(sample->record + sizeof(struct perf_event_header) +
			has_id * sizeof(uint64_t));
}

static inline bool is_kernel_address(uint64_t address)
{
	return address >> 63;
}

#define IN_GUEST_KERNEL (UINT64_C(1) << 32)
#define IN_GUEST_USER (UINT64_C(1) << 33)
#define IN_GUEST (IN_GUEST_KERNEL | IN_GUEST_USER)

/* Whose addresses it has: the process in the lower half, and above that the marks of a guest. */
static inline uint64_t sample_task(const struct sample *sample)
{
	unsigned int mode = sample->record[offsetof(struct perf_event_header, misc)] &
			    PERF_RECORD_MISC_CPUMODE_MASK;

	return sample->context[CONTEXT_PID] |
	       (mode == PERF_RECORD_MISC_GUEST_KERNEL) * IN_GUEST_KERNEL |
	       (mode == PERF_RECORD_MISC_GUEST_USER) * IN_GUEST_USER;
}

/* All tasks of the host have one kernel. */
static inline uint64_t task_of_address(uint64_t task, uint64_t address)
{
	return is_kernel_address(address) && !(task & IN_GUEST) ? 0 : task;
}

/* Without one, a sample counts as the last. */
static inline uint64_t sample_time(const struct sample *sample)
{
	return sample->facts & HAS_CONTEXT(CONTEXT_TIME) ? sample->context[CONTEXT_TIME]
							 : UINT64_MAX;
}

/* Moves @body, at the end of the fixed fields, past the counters' values if it has any. */
void skip_counts(struct cursor *body, const struct recorded_event *event);

#endif
