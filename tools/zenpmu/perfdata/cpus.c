// SPDX-License-Identifier: GPL-2.0-only
/* Source: perf.data-file-format.txt in perf's documentation. */
#include "base/array.h"
#include "cpus.h"
#include "base/sysfs.h"

#define MAX_CPUS 65536
#define CCX_CACHE_LEVEL 3

static void add_group(struct cpu_groups *groups, const char *list, uint32_t number)
{
	int first, last;

	while (next_range(&list, &first, &last)) {
		for (int cpu = first; cpu >= 0 && cpu <= last && cpu < MAX_CPUS; cpu++) {
			while (groups->nr_cpus <= (size_t)cpu)
				*append(groups->of, groups->nr_cpus) = 0;
			groups->of[cpu] = number + 1;
		}
	}
}

void cpus_read_ccxs(struct cpu_groups *ccxs, struct cursor *body)
{
	uint32_t number = 0;

	take_u32(body);
	for (uint32_t left = take_u32(body); left && !body->overrun; left--) {
		uint32_t level = take_u32(body);
		const char *list;

		take(body, 3, sizeof(uint32_t));
		take_string(body);
		take_string(body);
		list = take_string(body);
		if (level == CCX_CACHE_LEVEL)
			add_group(ccxs, list, number++);
	}
}

void cpus_read_nodes(struct cpu_groups *nodes, struct cursor *body)
{
	for (uint32_t left = take_u32(body); left && !body->overrun; left--) {
		uint32_t number = take_u32(body);

		take(body, 2, sizeof(uint64_t));
		add_group(nodes, take_string(body), number);
	}
}
