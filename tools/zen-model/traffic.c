// SPDX-License-Identifier: GPL-2.0-only
/* What the uncore's events see of the guest's real traffic. It spreads evenly over the links. */
#include "uncore.h"

#include "hw/boards.h"
#include "system/numa.h"

#define DF_FIRST_LINK_ON_ZEN4 0xb5f
#define DF_FIRST_LINK_ON_ZEN5 0xd5f
#define DF_LINK_OUT 0xf3e
#define DF_LINK_IN 0xf3f
#define WIRED_LINKS 4

#define L3_LOOKUPS 0x04
#define L3_MISSES BIT(0)
#define L3_LATENCY_16_CLOCKS 0x90
#define L3_REQUESTS 0x9a
#define L3_LATENCY_10_NS 0xac
#define L3_SAMPLED_REQUESTS 0xad

static const struct zen_cpu *cpu_at(CPUState *cs)
{
	return cs ? cpu_env(cs)->zen.cpu : NULL;
}

#define for_each_cpu_of_machine(cpu)                                                               \
	for (const struct zen_cpu *cpu = cpu_at(first_cpu); cpu;                                   \
	     cpu = cpu_at(CPU_NEXT(CPU(cpu->x86))))

enum { SAME_SOCKET = 1, OTHER_SOCKET = 2, ANY_SOCKET = 3 };

static unsigned int side_of(const struct zen_cpu *cpu, unsigned int node)
{
	return node / cpu->x86->env.topo_info.dies_per_pkg == cpu->place.pkg_id ? SAME_SOCKET
										: OTHER_SOCKET;
}

/* In the memory of @node, by the CPUs of these @sides. */
static uint64_t served_lines(unsigned int node, int channel, enum zen_way way, unsigned int sides)
{
	uint64_t lines = 0;

	for_each_cpu_of_machine(cpu) {
		if (side_of(cpu, node) & sides)
			lines += zen_lines_moved(cpu, node, channel, way);
	}
	return lines;
}

/* By the CPUs of @node, in the memory of other sockets. */
static uint64_t far_lines(unsigned int node, enum zen_way way)
{
	uint64_t lines = 0;

	for_each_cpu_of_machine(cpu) {
		for (int home = 0; home < current_machine->numa_state->num_nodes; home++) {
			if (zen_node_index(cpu) == node && side_of(cpu, home) == OTHER_SOCKET)
				lines += zen_lines_moved(cpu, home, ZEN_ALL_CHANNELS, way);
		}
	}
	return lines;
}

static uint64_t commands(const struct zen_cpu *cpu, struct zen_event event, unsigned int umc)
{
	unsigned int node = zen_node_index(cpu);
	uint64_t lines = 0;

	if (!zen_is_cas(event) || (cpu->machine->fault == ZEN_UMCS_ELSEWHERE && umc % 2))
		return 0;
	if (event.umask != ZEN_UMC_WRITES_ONLY)
		lines += served_lines(node, umc % zen_umc_count(cpu), ZEN_READS, ANY_SOCKET);
	if (event.umask != ZEN_UMC_READS_ONLY)
		lines += served_lines(node, umc % zen_umc_count(cpu), ZEN_WRITES, ANY_SOCKET);
	return lines;
}

static uint64_t dram_beats(const struct zen_cpu *cpu, struct zen_event event, unsigned int node)
{
	bool is_swapped = cpu->machine->fault == ZEN_SIDES_SWAPPED;
	unsigned int sides = 0;

	if (event.umask & ZEN_DF_LOCAL)
		sides |= is_swapped ? OTHER_SOCKET : SAME_SOCKET;
	if (event.umask & ZEN_DF_REMOTE)
		sides |= is_swapped ? SAME_SOCKET : OTHER_SOCKET;
	return served_lines(node, event.number / ZEN_DF_EVENTS_PER_PORT,
			    event.umask & ZEN_DF_WRITES ? ZEN_WRITES : ZEN_READS, sides) *
	       zen_twice_if(cpu->machine, ZEN_SMALL_DRAM_BEATS);
}

static uint64_t link_beats(const struct zen_cpu *cpu, struct zen_event event, unsigned int node)
{
	unsigned int offset = event.number - (event.generation == 4 ? DF_FIRST_LINK_ON_ZEN4
								    : DF_FIRST_LINK_ON_ZEN5);
	uint64_t lines = 0;

	if (!zen_event_exists(event) || offset % ZEN_DF_EVENTS_PER_PORT ||
	    offset / ZEN_DF_EVENTS_PER_PORT >= WIRED_LINKS)
		return 0;
	if (event.umask == DF_LINK_OUT)
		lines = served_lines(node, ZEN_ALL_CHANNELS, ZEN_READS, OTHER_SOCKET) +
			far_lines(node, ZEN_WRITES);
	if (event.umask == DF_LINK_IN && event.generation >= 5)
		lines = served_lines(node, ZEN_ALL_CHANNELS, ZEN_WRITES, OTHER_SOCKET) +
			far_lines(node, ZEN_READS);
	return lines * zen_twice_if(cpu->machine, ZEN_SMALL_LINK_BEATS) / WIRED_LINKS;
}

static uint64_t l3_events(const struct zen_machine *machine, struct zen_event event,
			  unsigned int ccx)
{
	uint64_t misses = 0, ns = 0;

	for_each_cpu_of_machine(cpu) {
		if (zen_ccx_index(cpu) != ccx)
			continue;
		misses += cpu->traffic.misses;
		ns += cpu->traffic.latency_ns * zen_twice_if(machine, ZEN_LATENCY_IN_OTHER_UNIT);
	}
	switch (zen_event_exists(event) ? event.number : 0) {
	case L3_LOOKUPS:
		return event.umask & L3_MISSES ? misses : 0;
	case L3_REQUESTS:
	case L3_SAMPLED_REQUESTS:
		return misses;
	case L3_LATENCY_16_CLOCKS:
		return ns * ZEN_CYCLES_PER_INSTRUCTION / ZEN_P0_CYCLES_PER_INSTRUCTION / 16;
	case L3_LATENCY_10_NS:
		return ns / 10;
	default:
		return 0;
	}
}

uint64_t zen_traffic_so_far(const struct zen_cpu *cpu, struct zen_event event, unsigned int domain)
{
	if (event.pmu == ZEN_UMC)
		return commands(cpu, event, domain);
	if (event.pmu == ZEN_L3)
		return l3_events(cpu->machine, event, domain);
	return zen_is_dram_beats(event) ? dram_beats(cpu, event, domain)
					: link_beats(cpu, event, domain);
}
