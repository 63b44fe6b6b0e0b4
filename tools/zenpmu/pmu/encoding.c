// SPDX-License-Identifier: GPL-2.0-only
/* The PMUs, and the encoding of events by their format files. */
#include <stdlib.h>
#include <string.h>

#include "base/sysfs.h"
#include "encoding.h"

#define CONFIG_PREFIX "config:"
#define CONFIG_BITS 64

/*
 * The NMI watchdog leaves five core counters. Some UMCs have only two counters, and some Data
 * Fabrics four. The kernel's count of energy holds 32,768 J, which is 40 seconds at 800 W.
 */
const struct pmu_kind pmu_kinds[PMUS] = {
	[PMU_CORE] = {
		.name = "cpu",
		.group_size = 5,
		.kept_counters = 2,
		.absent = NO_PMU,
		.rests_while_offline = true,
	},
	[PMU_L3] = {
		.name = "amd_l3",
		.group_size = 2,
		.kept_counters = 4,
		.absent = NO_PMU,
		.rests_while_offline = true,
	},
	[PMU_UMC] = { .name = "amd_umc", .group_size = 2, .kept_counters = 2, .absent = NO_PMU },
	[PMU_DF] = { .name = "amd_df", .group_size = 4, .absent = NO_PMU },
	[PMU_POWER] = {
		.name = "power",
		.group_size = 1,
		.kept_counters = 1,
		.absent = NO_RAPL,
		.longest_step_s = 40,
	},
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
	char *listed =
		strchr(terms, '=') ? NULL : sysfs_read(SYSFS_PMUS "/%s/events/%s", pmu, terms);
	bool fits;

	terms = listed ?: terms;
	for (fits = strchr(terms, '='); fits && strchr(terms, '=');) {
		int length = strcspn(terms, "=");
		char *end, *format = sysfs_read(SYSFS_PMUS "/%s/format/%.*s", pmu, length, terms);

		fits = deposit(format, strtoull(terms + length + 1, &end, 0), config);
		free(format);
		terms = end + (*end == ',');
	}
	free(listed);
	return fits;
}

struct encoding encode_events(const struct event *const *events, int count, const char *directory)
{
	struct encoding encoding = { .count = count };

	for (int i = 0; i < count && !encoding.missing; i++) {
		const char *pmu = events[i]->free_source ?: directory;
		int type = take_first(sysfs_read(SYSFS_PMUS "/%s/type", pmu));

		encoding.types[i] = type;
		if (type < 0)
			encoding.missing = pmu_kinds[events[i]->pmu].absent;
		else if (!encode(pmu, events[i]->terms, &encoding.configs[i]))
			encoding.missing = NO_KERNEL_SUPPORT;
	}
	return encoding;
}
