// SPDX-License-Identifier: GPL-2.0-only
/* The events of each generation, and their encoding by a PMU's format files. */
#include <stdlib.h>
#include <string.h>

#include "events.h"
#include "sysfs.h"
#include "util.h"

#define CONFIG_PREFIX "config:"
#define CONFIG_BITS 64

/* As in perf's tables. Without a threadmask, the driver ignores the others. */
#define WHOLE_L3 ",enallcores=1,enallslices=1,sliceid=3,threadmask=3"

/* The first row of a set that is old enough counts. */
static const struct {
	enum set set;
	int since_generation;
	const char *events[GROUP_MAX];
} rows[] = {
	{ SET_CORE, 4, { "event=0xc1", "event=0xc0", "event=0x76", "event=0x120,umask=0x01" } },
	{ SET_CORE, 1, { "event=0xc1", "event=0xc0", "event=0x76" } },
	{ SET_L3_LOOKUPS, 1, { "event=0x04,umask=0xff", "event=0x04,umask=0x01" } },
	{ SET_L3_LATENCY,
	  4,
	  { "event=0xac,umask=0x3f" WHOLE_L3, "event=0xad,umask=0x3f" WHOLE_L3 } },
	{ SET_L3_LATENCY, 3, { "event=0x90", "event=0x9a,umask=0xff" } },
	{ SET_L3_LATENCY, 1, { "event=0x90", "event=0x9a,umask=0x3f" } },
	{ SET_UMC_BUS, 4, { "event=0x00", "event=0x14" } },
	{ SET_UMC_CAS, 4, { "event=0x0a,rdwrmask=1", "event=0x0a,rdwrmask=2" } },
};

/* A field may be split, as in "config:0-7,32-35". */
static bool deposit(const char *format, uint64_t value, uint64_t *config)
{
	int first, last;

	if (!format || strncmp(format, CONFIG_PREFIX, strlen(CONFIG_PREFIX)))
		return false;
	format += strlen(CONFIG_PREFIX);
	while (next_range(&format, &first, &last)) {
		for (int bit = first; bit <= last && bit < CONFIG_BITS; bit++, value >>= 1)
			*config |= (value & 1) << bit;
	}
	return !value;
}

static bool encode(const char *pmu, const char *terms, uint64_t *config)
{
	bool fits = true;

	while (fits && *terms) {
		int length = strcspn(terms, "=");
		char *end, *format = sysfs_read(SYSFS_PMUS "/%s/format/%.*s", pmu, length, terms);

		fits = deposit(format, strtoull(terms + length + 1, &end, 0), config);
		free(format);
		terms = end + (*end == ',');
	}
	return fits;
}

struct encoding events_encode(enum set set, int generation, const char *pmu)
{
	int type = take_first(sysfs_read(SYSFS_PMUS "/%s/type", pmu));
	struct encoding encoding = { .type = type };

	if (!generation || type < 0)
		return (struct encoding){ .missing = generation ? NO_PMU : NOT_ZEN };
	for (size_t row = 0; row < COUNT_OF(rows); row++) {
		if (rows[row].set != set || generation < rows[row].since_generation)
			continue;
		for (int i = 0; i < GROUP_MAX && rows[row].events[i]; i++, encoding.count++) {
			if (!encode(pmu, rows[row].events[i], &encoding.configs[i]))
				encoding.missing = NO_KERNEL_SUPPORT;
		}
		return encoding;
	}
	return (struct encoding){ .missing = NEEDS_ZEN4 };
}
