// SPDX-License-Identifier: GPL-2.0-only
/*
 * Opens each event and unit mask that libpfm4 knows for this AMD processor, with libpfm4's own
 * encoding. Prints "PMU EVENT.MASK CONFIG RESULT" for each.
 */
#include <err.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <perfmon/pfmlib_perf_event.h>

static void try_event(const char *pmu, const char *event, const char *mask)
{
	struct perf_event_attr attr = { .size = sizeof(attr) };
	pfm_perf_encode_arg_t request = { .attr = &attr, .size = sizeof(request) };
	char name[256];
	int result, fd;

	snprintf(name, sizeof(name), "%s::%s%s%s", pmu, event, mask ? ":" : "", mask ?: "");
	result = pfm_get_os_event_encoding(name, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT, &request);
	if (result != PFM_SUCCESS)
		errx(1, "%s: %s", name, pfm_strerror(result));
	fd = perf_event_open(&attr, -1, 0, -1, 0);
	printf("%s %s.%s %#llx %s\n", pmu, event, mask ?: "", (unsigned long long)attr.config,
	       fd < 0 ? "refused" : "opened");
	close(fd);
}

static void try_masks(const char *pmu, int index)
{
	pfm_event_info_t event = { .size = sizeof(event) };
	int masks = 0;

	if (pfm_get_event_info(index, PFM_OS_NONE, &event) != PFM_SUCCESS)
		errx(1, "%s has no event %d", pmu, index);
	for (int i = 0; i < event.nattrs; i++) {
		pfm_event_attr_info_t mask = { .size = sizeof(mask) };

		if (pfm_get_event_attr_info(index, i, PFM_OS_NONE, &mask) != PFM_SUCCESS ||
		    mask.type != PFM_ATTR_UMASK)
			continue;
		try_event(pmu, event.name, mask.name);
		masks++;
	}
	if (!masks)
		try_event(pmu, event.name, NULL);
}

int main(void)
{
	if (pfm_initialize() != PFM_SUCCESS)
		errx(1, "libpfm4 does not start");
	for (pfm_pmu_t id = PFM_PMU_NONE; id < PFM_PMU_MAX; id++) {
		pfm_pmu_info_t pmu = { .size = sizeof(pmu) };

		if (pfm_get_pmu_info(id, &pmu) != PFM_SUCCESS || !pmu.is_present ||
		    !strstr(pmu.name, "_zen"))
			continue;
		for (int i = pmu.first_event; i >= 0; i = pfm_get_event_next(i))
			try_masks(pmu.name, i);
	}
	return 0;
}
