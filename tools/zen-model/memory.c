// SPDX-License-Identifier: GPL-2.0-only
/*
 * The guest's real memory traffic, as far as it is certain without a model of the caches: a line
 * that user code has flushed must come from DRAM when it is next used. That takes time, in which
 * the core waits. A store fetches the line too, and is counted as its later write at once.
 */
#include "model.h"

#include "exec/cpu-all.h"
#include "exec/exec-all.h"
#include "exec/helper-proto.h"
#include "hw/boards.h"
#include "system/hostmem.h"
#include "system/numa.h"

#define LINE_BYTES 64
#define INTERLEAVE_BYTES 256
#define NS_PER_STALL 2
/* The part of a miss that the core's own caches take, and that the L3 does not see. */
#define CORE_NS 10

static int node_holding(void *host)
{
	NumaState *numa = current_machine->numa_state;
	ram_addr_t offset;
	MemoryRegion *region = host ? memory_region_from_host(host, &offset) : NULL;

	for (int node = 0; node < numa->num_nodes; node++) {
		if (host_memory_backend_get_memory(numa->nodes[node].node_memdev) == region)
			return node;
	}
	return -1;
}

bool zen_find_page(struct zen_cpu *cpu, uint64_t address, MMUAccessType type, struct zen_page *page)
{
	int mmu_index = cpu_mmu_index(CPU(cpu->x86), type == MMU_INST_FETCH);
	CPUTLBEntryFull *entry;
	void *host;

	if (probe_access_full_mmu(&cpu->x86->env, address, 1, type, mmu_index, &host, &entry) &
	    TLB_INVALID_MASK)
		return false;
	page->physical = (entry->phys_addr & TARGET_PAGE_MASK) | (address & ~TARGET_PAGE_MASK);
	page->size = (entry->lg_page_size - TARGET_PAGE_BITS) / 9;
	page->node = node_holding(host);
	return true;
}

uint64_t zen_flushed_lines;

/* Returns whether that has changed the line's state. */
static bool mark_line(struct zen_machine *machine, uint64_t physical, bool is_flushed)
{
	uint64_t line = physical / LINE_BYTES;

	if (test_bit(line, machine->is_flushed) == is_flushed)
		return false;
	change_bit(line, machine->is_flushed);
	zen_flushed_lines += is_flushed ? 1 : -1;
	return true;
}

static bool find_in_ram(struct zen_cpu *cpu, uint64_t address, struct zen_page *page)
{
	return cpu && zen_find_page(cpu, address, MMU_DATA_LOAD, page) && page->node >= 0;
}

void helper_zen_flush(CPUX86State *env, target_ulong address)
{
	struct zen_page page;

	if (find_in_ram(env->zen.cpu, address, &page))
		mark_line(env->zen.cpu->machine, page.physical, true);
}

/* Each stall takes an instruction's time, out of those that this CPU may run in its turn. */
static void wait_for(struct zen_cpu *cpu, enum zen_stall stall, int64_t stalls)
{
	CPUState *cs = CPU(cpu->x86);
	int64_t of_later_rounds = MIN(stalls, cs->icount_extra);

	cpu->x86->env.zen.stalls[stall] += stalls;
	cpu->x86->env.zen.countdown[ZEN_USER] -= stalls;
	cs->icount_extra -= of_later_rounds;
	cs->neg.icount_decr.u16.low -= MIN(stalls - of_later_rounds, cs->neg.icount_decr.u16.low);
}

static unsigned int channel_count(const struct zen_cpu *cpu)
{
	return MAX(1, MIN(zen_umc_count(cpu), ZEN_MAX_UMCS));
}

void helper_zen_use(CPUX86State *env, target_ulong address, uint32_t is_store)
{
	struct zen_cpu *cpu = env->zen.cpu;
	struct zen_page page;
	uint64_t *lines;
	int64_t stalls;
	bool is_near;

	if (!find_in_ram(cpu, address, &page) || !mark_line(cpu->machine, page.physical, false))
		return;
	is_near = page.node == zen_node_index(cpu);
	stalls = is_near ? ZEN_STALLS_PER_NEAR_FILL : ZEN_STALLS_PER_FAR_FILL;
	wait_for(cpu, is_near ? ZEN_WAITS_FOR_MEMORY : ZEN_WAITS_FOR_FAR_MEMORY, stalls);
	cpu->traffic.misses++;
	cpu->traffic.latency_ns += stalls * NS_PER_STALL - CORE_NS;
	lines = cpu->traffic
			.lines[page.node][page.physical / INTERLEAVE_BYTES % channel_count(cpu)];
	lines[ZEN_READS]++;
	lines[ZEN_WRITES] += is_store;
}

/* The hole below 4 GiB moves RAM up by less than that. */
void zen_memory_init(struct zen_machine *machine)
{
	machine->is_flushed = bitmap_new((current_machine->ram_size + BIT_ULL(32)) / LINE_BYTES);
}

/* Streaming stores are taken to stay in their CPU's node, and to spread evenly. */
uint64_t zen_lines_moved(const struct zen_cpu *cpu, unsigned int node, int channel,
			 enum zen_way way)
{
	bool is_streamed = way == ZEN_WRITES && node == zen_node_index(cpu);
	uint64_t streamed = is_streamed ? cpu->x86->env.zen.streamed_bytes / LINE_BYTES : 0,
		 lines = 0;

	for (int i = 0; i < channel_count(cpu); i++) {
		if (channel == i || channel == ZEN_ALL_CHANNELS)
			lines += cpu->traffic.lines[node][i][way] + streamed / channel_count(cpu);
	}
	return lines;
}
