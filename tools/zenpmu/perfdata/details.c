// SPDX-License-Identifier: GPL-2.0-only
/* Source: perf_event_open(2). */
#include "details.h"

/* Not in the headers of Linux 5. */
#define FORMAT_LOST (1 << 4)

static struct cursor body_of(const struct sample *sample)
{
	struct perf_event_header header;

	memcpy(&header, sample->record, sizeof(header));
	return (struct cursor){ .at = sample->record + sizeof(header),
				.left = header.size - sizeof(header) };
}

void skip_counts(struct cursor *body, const struct recorded_event *event)
{
	const uint64_t format = event->read_format;
	size_t words = 1 + !!(format & PERF_FORMAT_ID) + !!(format & FORMAT_LOST);
	uint64_t members;

	if (!(event->sample_type & PERF_SAMPLE_READ))
		return;
	members = format & PERF_FORMAT_GROUP ? take_u64(body) : 1;
	take(body, !!(format & PERF_FORMAT_TOTAL_TIME_ENABLED), sizeof(uint64_t));
	take(body, !!(format & PERF_FORMAT_TOTAL_TIME_RUNNING), sizeof(uint64_t));
	take(body, members, words * sizeof(uint64_t));
}

struct cursor sample_chain(const struct recording *recording, const struct sample *sample)
{
	const struct recorded_event *event = sample_event(recording, sample);
	struct cursor body = body_of(sample);
	uint64_t count;

	take(&body, 1, event->fixed_size);
	skip_counts(&body, event);
	count = take_u64(&body);
	return (struct cursor){ .at = body.at, .left = count * sizeof(uint64_t) };
}

/* Only the page sizes follow it. */
uint64_t sample_cgroup(const struct recording *recording, const struct sample *sample)
{
	const uint64_t type = sample_event(recording, sample)->sample_type;
	size_t back = (1 + __builtin_popcountll(type & SAMPLE_PAGE_SIZES)) * sizeof(uint64_t);
	struct cursor body = body_of(sample);

	return body.left < back ? 0 : load_u64(body.at + body.left - back);
}
