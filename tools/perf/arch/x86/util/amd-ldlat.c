// SPDX-License-Identifier: GPL-2.0-only
/* --ldlat of perf mem and perf c2c on AMD: a threshold in core cycles, or 0 for none. */
#include <stdio.h>
#include <string.h>

#include "util/map_symbol.h"
#include "util/mem-events.h"
#include "util/pmu.h"
#include "amd-ldlat.h"
#include "env.h"

/*
 * IBS refuses the generic default of 30. It has to go before main(): some
 * versions of perf mem parse --ldlat before they look at any PMU, and after
 * that the default cannot be told from the user's choice.
 */
static void __attribute__((constructor)) amd_ldlat__set_default(void)
{
	if (x86__is_amd_cpu())
		perf_mem_events__loads_ldlat = 0;
}

bool amd_ldlat__offered(struct perf_pmu *pmu)
{
	char cap[3];

	return pmu && x86__is_amd_cpu() && !strcmp(pmu->name, "ibs_op") &&
	       perf_pmu__scan_file(pmu, "caps/ldlat", "%2s", cap) == 1 && !strcmp(cap, "1");
}

const char *amd_ldlat__event(void)
{
	static char event[sizeof("ibs_op/ldlat=4294967295/")];

	snprintf(event, sizeof(event), "ibs_op/ldlat=%u/", perf_mem_events__loads_ldlat);
	return event;
}
