// SPDX-License-Identifier: GPL-2.0-only
/* What is shown, and its arithmetic. Rates are added before they are divided. */
#include "figures.h"
#include "util.h"

#define MEGA 1e6
#define PERCENT 100
#define BYTES_PER_CAS 64
#define BUS_SLOTS_PER_CLOCK 2
#define NS_PER_LATENCY_COUNT 10
#define CLOCKS_PER_LATENCY_COUNT 16

#define TOTALS (1 << SOCKET | 1 << MACHINE)
#define OF_CCXS (1 << CCX | TOTALS)
#define OF_UMCS (1 << UMC | TOTALS)

const char *const domain_names[DOMAINS] = { "ccx", "umc", "socket", "machine" };

static const struct figure figures[FIGURES] = {
	[L3_LATENCY] = { "l3_latency_ns", "L3 lat", "ns", "Mean latency of an L3 miss",
			 "l3_miss_latency_seconds", "e-9", 1, OF_CCXS },
	[L3_ACCESS_RATE] = { "l3_accesses_m_per_s", "L3 acc", "M/s", "L3 accesses",
			     "l3_accesses_per_second", "e6", 1, OF_CCXS },
	[L3_MISS_RATIO] = { "l3_miss_percent", "L3 miss", "%", "Share of L3 accesses that miss",
			    "l3_miss_ratio", "e-2", 1, OF_CCXS },
	[OP_RATE] = { "ops_m_per_s", "Ops", "M/s", "Retired ops of all threads",
		      "retired_ops_per_second", "e6", 1, OF_CCXS },
	[IPC] = { "ipc", "IPC", "", "Instructions per unhalted cycle of a thread",
		  "instructions_per_cycle", "", 2, OF_CCXS },
	[BUSY_CLOCK] = { "busy_mhz", "Busy", "MHz", "Core clock while not halted",
			 "busy_clock_hertz", "e6", 0, OF_CCXS },
	[MEMCLK] = { "memclk_mhz", "MEMCLK", "MHz", "Counted memory clock; MT/s is twice that",
		     "memclk_hertz", "e6", 1, 1 << UMC },
	[READ_RATE] = { "read_mb_per_s", "Read", "MB/s", "Bandwidth of memory reads",
			"read_bytes_per_second", "e6", 0, OF_UMCS },
	[WRITE_RATE] = { "write_mb_per_s", "Write", "MB/s", "Bandwidth of memory writes",
			 "write_bytes_per_second", "e6", 0, OF_UMCS },
	[BUS_USE] = { "bus_percent", "Bus", "%", "Share of the time that the data bus is in use",
		      "bus_use_ratio", "e-2", 1, OF_UMCS },
	[HSMP_FCLK] = { "hsmp_fclk_mhz", "FCLK", "MHz", "Fabric clock, as HSMP reports it",
			"hsmp_fclk_hertz", "e6", 0, 1 << SOCKET },
	[HSMP_MEMCLK] = { "hsmp_memclk_mhz", "MEMCLK", "MHz", "Memory clock, as HSMP reports it",
			  "hsmp_memclk_hertz", "e6", 0, 1 << SOCKET },
};

static const struct figure latency_in_clocks = {
	"l3_latency_clocks",	  "L3 lat", "clocks", "Mean latency of an L3 miss, in core clocks",
	"l3_miss_latency_clocks", "",	    1,	      OF_CCXS
};

static bool before_zen4(int generation)
{
	return generation && generation < 4;
}

const struct figure *figure_of(enum figure_id id, int generation)
{
	return id == L3_LATENCY && before_zen4(generation) ? &latency_in_clocks : &figures[id];
}

bool domain_has(enum domain domain, enum figure_id id)
{
	return figures[id].domains & 1 << domain;
}

static struct value rate(const struct tally *tally, int event, double factor)
{
	if (tally->missing || !tally->groups)
		return (struct value){ .missing = tally->missing ?: OFFLINE };
	return (struct value){ .number = tally->per_s[event] * factor, .scaled = tally->scaled };
}

static struct value ratio(const struct tally *tally, int event, int divisor, double factor)
{
	struct value value = rate(tally, event, factor);

	if (value.missing)
		return value;
	if (!tally->per_s[divisor])
		return (struct value){ .missing = NO_EVENTS };
	value.number /= tally->per_s[divisor];
	return value;
}

/* Events that always happen. If one stays at 0, the figure would be wrong. */
static const struct witness {
	enum figure_id figure;
	enum set set;
	int event;
} witnesses[] = {
	{ L3_LATENCY, SET_L3_LOOKUPS, L3_ACCESSES },
	{ L3_ACCESS_RATE, SET_L3_LOOKUPS, L3_ACCESSES },
	{ L3_MISS_RATIO, SET_L3_LOOKUPS, L3_ACCESSES },
	{ OP_RATE, SET_CORE, CORE_OPS },
	{ IPC, SET_CORE, CORE_INSTRUCTIONS },
	{ IPC, SET_CORE, CORE_CYCLES },
	{ BUSY_CLOCK, SET_CORE, CORE_CYCLES },
	{ MEMCLK, SET_UMC_BUS, UMC_CLOCKS },
	{ READ_RATE, SET_UMC_BUS, UMC_CLOCKS },
	{ WRITE_RATE, SET_UMC_BUS, UMC_CLOCKS },
	{ BUS_USE, SET_UMC_BUS, UMC_CLOCKS },
};

void figures_compute(struct value *values, const struct tally *tallies, int generation,
		     double p0_mhz)
{
	const struct tally *core = &tallies[SET_CORE], *l3 = &tallies[SET_L3_LOOKUPS];
	const struct tally *bus = &tallies[SET_UMC_BUS], *cas = &tallies[SET_UMC_CAS];
	bool old = before_zen4(generation);

	values[L3_LATENCY] = ratio(&tallies[SET_L3_LATENCY], L3_LATENCY_SUM, L3_LATENCY_REQUESTS,
				   old ? CLOCKS_PER_LATENCY_COUNT : NS_PER_LATENCY_COUNT);
	values[L3_ACCESS_RATE] = rate(l3, L3_ACCESSES, 1 / MEGA);
	values[L3_MISS_RATIO] = ratio(l3, L3_MISSES, L3_ACCESSES, PERCENT);
	values[OP_RATE] = rate(core, CORE_OPS, 1 / MEGA);
	values[IPC] = ratio(core, CORE_INSTRUCTIONS, CORE_CYCLES, 1);
	values[BUSY_CLOCK] = old ? (struct value){ .missing = NEEDS_ZEN4 }
				 : ratio(core, CORE_CYCLES, CORE_P0_CYCLES, p0_mhz);
	values[MEMCLK] = rate(bus, UMC_CLOCKS, 1 / MEGA);
	values[READ_RATE] = rate(cas, UMC_READS, BYTES_PER_CAS / MEGA);
	values[WRITE_RATE] = rate(cas, UMC_WRITES, BYTES_PER_CAS / MEGA);
	values[BUS_USE] =
		ratio(bus, UMC_BUS_CLOCKS, UMC_CLOCKS, 1.0 * PERCENT / BUS_SLOTS_PER_CLOCK);

	for (size_t i = 0; i < COUNT_OF(witnesses); i++) {
		const struct witness *witness = &witnesses[i];
		const struct tally *tally = &tallies[witness->set];

		if (tally->groups && !tally->missing && !tally->per_s[witness->event])
			values[witness->figure] = (struct value){ .missing = NOT_COUNTING };
	}
}
