/* SPDX-License-Identifier: GPL-2.0-only */
/* What a recording says of itself: its events, and the machine that made it. */
#ifndef ZENPMU_IBS_RECORDING_H
#define ZENPMU_IBS_RECORDING_H

#include <linux/perf_event.h>

#include "cpus.h"
#include "cursor.h"
#include "sample.h"

/* Not in the headers of Linux 4. */
#define SAMPLE_CGROUP (1 << 21)
#define SAMPLE_PAGE_SIZES (3 << 22)

/* Those that perf adds to the kernel's. */
enum record_type {
	RECORD_ATTR = 64,
	RECORD_TRACING_DATA = 66,
	RECORD_BUILD_ID = 67,
	RECORD_ID_INDEX = 69,
	RECORD_AUXTRACE = 71,
	RECORD_FEATURE = 80,
	RECORD_COMPRESSED = 81,
	RECORD_COMPRESSED2 = 83,
};

struct recorded_event {
	char *name;
	uint32_t type;
	uint64_t config, sample_type, read_format;
	uint64_t period; /* 0 if it samples by frequency */
	bool marks_all; /* other records end in some of a sample's fields */
	uint64_t samples;

	/* Set by recording_settle(). Offsets count from the end of the record's header. */
	enum unit unit; /* none, unless it has raw IBS data or stands in for ops */
	uint64_t context_facts;
	uint8_t offsets[NR_CONTEXTS], fixed_size;
};

static inline bool is_guest_mode(uint16_t misc)
{
	misc &= PERF_RECORD_MISC_CPUMODE_MASK;
	return misc == PERF_RECORD_MISC_GUEST_KERNEL || misc == PERF_RECORD_MISC_GUEST_USER;
}

struct event_id {
	uint64_t id;
	struct recorded_event *event;
	size_t index;
};

#define RECENT_IDS 1024

struct recording {
	const char *name;
	bool wants_context; /* without it, samples come with their registers only */
	/* Where there is no IBS, samples of the software clock may stand in for ops. They have no registers. */
	bool takes_clock, is_of_clock;
	char *cpuid, *release;
	int64_t written_ns; /* since 1970 */
	struct cpu_groups ccxs, nodes;
	bool has_file_per_buffer; /* recorded with --threads=cpu */
	uint64_t nr_buffers;
	unsigned int machine_facts;
	bool has_mappings, has_pmu[NR_UNITS];
	uint32_t pmu_types[NR_UNITS];
	struct recorded_event *events;
	size_t nr_events;
	struct event_id *ids;
	size_t nr_ids;

	bool settled, started, has_unit[NR_UNITS];
	size_t id_offset;
	struct event_id recent_ids[RECENT_IDS];

	uint64_t lost; /* records, for which the kernel had no room */
	uint64_t strays; /* samples of no known event */
	uint64_t invalid; /* samples without En and Val, which perf does not decode either */
	uint64_t short_samples;
	uint64_t text_lines; /* that another program has printed into a pipe */
};

__attribute__((noreturn, cold)) void recording_damaged(const struct recording *recording,
						       const char *what);
void recording_add_event(struct recording *recording, struct cursor attr, struct cursor ids);
bool recording_wants_feature(uint64_t feature);
void recording_add_feature(struct recording *recording, uint64_t feature, struct cursor body);
/* Ends the description. Exits with the reason if there can be no raw IBS samples. */
void recording_settle(struct recording *recording);
/* In a recording of several events. NULL if none has this id. */
struct recorded_event *recording_find_event(struct recording *recording, uint64_t id);
/* Of a record that is no sample, or 0. */
uint64_t recording_time_of(struct recording *recording, struct cursor body);
/* Whether each event with raw IBS data has all these sample fields. */
bool recording_has(const struct recording *recording, uint64_t sample_type);
/* What the weights of a unit's samples count: "ops", "cycles", "fetches", "ns" or "mixed". */
const char *recording_basis(const struct recording *recording, enum unit unit);
void recording_free(struct recording *recording);

#endif
