// SPDX-License-Identifier: GPL-2.0-only
/*
 * What an IBS sample says. Addresses, direction, page size, node and the kind
 * of instruction are the guest's real ones. Latencies, and how far a miss goes,
 * are drawn at random. A register flagged invalid keeps its old value.
 */
#include "ibs.h"

FIELD(DATA, COMPLETION_TO_RETIRE, 0, 16)
FIELD(DATA, TAG_TO_RETIRE, 16, 16)
FIELD(DATA, RETURN, 34, 1)
FIELD(DATA, TAKEN, 35, 1)
FIELD(DATA, MISPREDICTED, 36, 1)
FIELD(DATA, BRANCH, 37, 1)
FIELD(DATA, RIP_INVALID, 38, 1)

FIELD(DATA2, SOURCE, 0, 3)
FIELD(DATA2, REMOTE_NODE, 4, 1)
FIELD(DATA2, OWNED, 5, 1)
FIELD(DATA2, STREAMING, 8, 1)
FIELD(DATA2, REMOTE_SOCKET, 9, 1)

FIELD(DATA3, LOAD, 0, 1)
FIELD(DATA3, STORE, 1, 1)
FIELD(DATA3, L1_TLB_MISS, 2, 1)
FIELD(DATA3, L2_TLB_MISS, 3, 1)
/* Before Zen 5 these are "hit in a 2M entry" and "hit in a 1G entry", which reads the same. */
FIELD(DATA3, PAGE_SIZE, 4, 2)
FIELD(DATA3, L1_MISS, 7, 1)
FIELD(DATA3, LOCKED, 15, 1)
FIELD(DATA3, LINEAR_VALID, 17, 1)
FIELD(DATA3, PHYSICAL_VALID, 18, 1)
FIELD(DATA3, L2_MISS, 20, 1)
FIELD(DATA3, PREFETCH, 21, 1)
FIELD(DATA3, WIDTH, 22, 4)
FIELD(DATA3, LATENCY, 32, 16)
FIELD(DATA3, TLB_LATENCY, 48, 16)

enum { SOURCE_OWN_CCX = 1, SOURCE_NODE_CACHE = 2, SOURCE_DRAM = 3, SOURCE_REMOTE_CACHE = 5 };
enum level { IN_L1, IN_L2, IN_L3, IN_DRAM };

#define LINE_BYTES 64
#define LATENCY_STEP 128
#define RETIRE_CYCLES 10
#define PAGE_WALK_CYCLES 90
#define ONE_IN_INVALID_RIP 64
#define ONE_IN_ABANDONED_FETCH 4
#define ONE_IN_MISSED_FETCH 4

static bool one_in(struct zen_cpu *cpu, int count)
{
	return !g_rand_int_range(cpu->ibs.random, 0, count);
}

static enum level level_of_miss(struct zen_cpu *cpu)
{
	if (one_in(cpu, 8))
		return IN_L2;
	return one_in(cpu, 8) ? IN_L3 : IN_DRAM;
}

/* From DRAM, each doubling of the latency is half as likely, so every threshold has samples. */
static unsigned int latency_from(struct zen_cpu *cpu, enum level level)
{
	static const unsigned int in_cache[] = { [IN_L1] = 0, [IN_L2] = 14, [IN_L3] = 50 };
	unsigned int cycles = g_rand_int_range(cpu->ibs.random, LATENCY_STEP + 1, 2 * LATENCY_STEP);

	if (level != IN_DRAM)
		return in_cache[level];
	for (int doublings = 0; doublings < 4 && one_in(cpu, 2); doublings++)
		cycles *= 2;
	return cycles;
}

static bool dropped_by_bit63(uint64_t rip, bool drop_low, bool drop_high)
{
	return (int64_t)rip < 0 ? drop_high : drop_low;
}

bool zen_ibs_sample_fetch(struct zen_cpu *cpu, uint64_t rip, uint32_t instruction)
{
	uint64_t *regs = cpu->ibs.regs;
	uint64_t ctl = regs[FETCH_CTL] & (R_FETCH_PERIOD_MASK | R_FETCH_ENABLE_MASK |
					  R_FETCH_RANDOMISE_MASK | R_FETCH_L3_MISS_ONLY_MASK);
	uint64_t ctl2 = regs[FETCH_CTL2];
	struct zen_page page = {};
	bool completed = !one_in(cpu, ONE_IN_ABANDONED_FETCH) &&
			 zen_find_page(cpu, rip, MMU_INST_FETCH, &page);
	enum level level =
		completed && (instruction & ZEN_COLD_CODE || one_in(cpu, ONE_IN_MISSED_FETCH))
			? level_of_miss(cpu)
			: IN_L1;
	unsigned int latency = completed ? RETIRE_CYCLES + latency_from(cpu, level) : 0;

	if (dropped_by_bit63(rip, ctl2 & R_FETCH2_DROP_LOW_MASK, ctl2 & R_FETCH2_DROP_HIGH_MASK) ||
	    (ctl & R_FETCH_L3_MISS_ONLY_MASK && level != IN_DRAM) ||
	    latency < FIELD_EX64(ctl2, FETCH2, LATENCY) * LATENCY_STEP)
		return false;

	ctl = FIELD_DP64(ctl, FETCH, LATENCY, latency);
	ctl = FIELD_DP64(ctl, FETCH, COMPLETED, completed);
	ctl = FIELD_DP64(ctl, FETCH, PHYSICAL_VALID, completed);
	ctl = FIELD_DP64(ctl, FETCH, PAGE_SIZE, page.size);
	ctl = FIELD_DP64(ctl, FETCH, L1_MISS, level > IN_L1);
	ctl = FIELD_DP64(ctl, FETCH, L2_MISS, level > IN_L2);
	if (zen_ibs_caps(cpu) & R_CAP_L3_MISS_MASK)
		ctl = FIELD_DP64(ctl, FETCH, L3_MISS, level > IN_L3);
	regs[FETCH_CTL] = ctl;
	regs[FETCH_LINEAR] = rip;
	if (completed)
		regs[FETCH_PHYSICAL] = page.physical;
	return true;
}

/* An instruction that faulted, or was followed by an interrupt, gives no sample. */
static bool retired(struct zen_cpu *cpu, uint64_t next_rip)
{
	const struct zen_ibs *ibs = &cpu->ibs;
	bool now_in_user = cpu->x86->env.hflags & HF_CPL_MASK;

	if (ibs->tagged & ZEN_BRANCH)
		return ibs->tagged & ZEN_FAR || now_in_user == ibs->tagged_in_user;
	/* A repeated string instruction follows itself. */
	return next_rip == ibs->tagged_rip + (ibs->tagged & ZEN_LENGTH_MASK) ||
	       next_rip == ibs->tagged_rip;
}

/*
 * The CPU other than this one that last wrote the line, as far as sampled stores have shown.
 * Emulated CPUs take long turns, so this one's own stores do not count as taking the line back.
 */
static struct zen_cpu *other_writer(struct zen_cpu *cpu)
{
	const struct zen_hot_state *hot = &cpu->x86->env.zen;
	struct zen_cpu **last_two;
	struct zen_page page;
	void *line;

	if (!zen_find_page(cpu, hot->access_address, MMU_DATA_LOAD, &page))
		return NULL;
	line = GSIZE_TO_POINTER(page.physical / LINE_BYTES);
	last_two = g_hash_table_lookup(cpu->machine->writers, line);
	if (hot->access_kind & ZEN_STORE && !last_two) {
		last_two = g_new0(struct zen_cpu *, 2);
		g_hash_table_insert(cpu->machine->writers, line, last_two);
	}
	if (hot->access_kind & ZEN_STORE && last_two[0] != cpu) {
		last_two[1] = last_two[0];
		last_two[0] = cpu;
	}
	return last_two && hot->access_kind & ZEN_LOAD ? last_two[last_two[0] == cpu] : NULL;
}

static uint64_t source_in_cache(struct zen_cpu *cpu, struct zen_cpu *writer)
{
	if (!writer)
		return SOURCE_OWN_CCX | R_DATA2_OWNED_MASK;
	if (zen_node_index(writer) != zen_node_index(cpu))
		return SOURCE_REMOTE_CACHE | R_DATA2_REMOTE_NODE_MASK;
	return writer->place.module_id == cpu->place.module_id ? SOURCE_OWN_CCX : SOURCE_NODE_CACHE;
}

static uint64_t data_source(struct zen_cpu *cpu, enum level level, int node)
{
	int nodes_per_socket = cpu->x86->env.topo_info.dies_per_pkg;
	uint64_t data2 = SOURCE_DRAM;

	if (level == IN_L3)
		return zen_ibs_caps(cpu) & R_CAP_L3_MISS_MASK ? SOURCE_OWN_CCX : SOURCE_NODE_CACHE;
	if (level != IN_DRAM || node < 0)
		return 0;
	data2 = FIELD_DP64(data2, DATA2, REMOTE_NODE, node != zen_node_index(cpu));
	if (zen_ibs_caps(cpu) & R_CAP_STREAMING_MASK)
		data2 = FIELD_DP64(data2, DATA2, REMOTE_SOCKET,
				   node / nodes_per_socket != cpu->place.pkg_id);
	return data2;
}

static void describe_access(struct zen_cpu *cpu, enum level level, unsigned int latency)
{
	const struct zen_hot_state *hot = &cpu->x86->env.zen;
	uint64_t *regs = cpu->ibs.regs;
	uint64_t data3 = R_DATA3_LINEAR_VALID_MASK;
	struct zen_page page;

	data3 = FIELD_DP64(data3, DATA3, LOAD, !!(hot->access_kind & ZEN_LOAD));
	data3 = FIELD_DP64(data3, DATA3, STORE, !!(hot->access_kind & ZEN_STORE));
	data3 = FIELD_DP64(data3, DATA3, LOCKED, !!(hot->access_kind & ZEN_LOCKED));
	data3 = FIELD_DP64(data3, DATA3, PREFETCH, !!(hot->access_kind & ZEN_PREFETCH));
	data3 = FIELD_DP64(data3, DATA3, WIDTH, ctz32(hot->access_bytes) + 1);
	data3 = FIELD_DP64(data3, DATA3, L1_MISS, level > IN_L1);
	data3 = FIELD_DP64(data3, DATA3, L2_MISS, level > IN_L2);
	data3 = FIELD_DP64(data3, DATA3, LATENCY, latency);
	regs[OP_LINEAR] = hot->access_address;

	if (zen_find_page(cpu, hot->access_address, MMU_DATA_LOAD, &page)) {
		data3 |= R_DATA3_PHYSICAL_VALID_MASK;
		data3 = FIELD_DP64(data3, DATA3, PAGE_SIZE, page.size);
		data3 = FIELD_DP64(data3, DATA3, L1_TLB_MISS, level == IN_DRAM && !page.size);
		if (hot->access_kind & ZEN_TLB_MISS && !page.size) {
			data3 |= R_DATA3_L1_TLB_MISS_MASK | R_DATA3_L2_TLB_MISS_MASK;
			data3 = FIELD_DP64(data3, DATA3, TLB_LATENCY, PAGE_WALK_CYCLES);
		}
		regs[OP_PHYSICAL] = page.physical;
		if (hot->access_kind & ZEN_LOAD)
			regs[OP_DATA2] = data_source(cpu, level, page.node);
	}
	regs[OP_DATA3] = data3;
}

static bool op_is_filtered(const struct zen_ibs *ibs, enum level level, unsigned int latency)
{
	uint64_t ctl = ibs->regs[OP_CTL], ctl2 = ibs->regs[OP_CTL2];

	return dropped_by_bit63(ibs->tagged_rip, ctl2 & R_OP2_DROP_LOW_MASK,
				ctl2 & R_OP2_DROP_HIGH_MASK) ||
	       (ctl & R_OP_L3_MISS_ONLY_MASK && level != IN_DRAM) ||
	       (ctl & R_OP_LATENCY_ENABLE_MASK &&
		latency <= (FIELD_EX64(ctl, OP, LATENCY) + 1) * LATENCY_STEP) ||
	       (ctl2 & R_OP2_STREAMING_ONLY_MASK && !(ibs->tagged & ZEN_STREAMING));
}

bool zen_ibs_sample_op(struct zen_cpu *cpu, uint64_t next_rip)
{
	struct zen_ibs *ibs = &cpu->ibs;
	uint32_t kind = cpu->x86->env.zen.access_kind;
	struct zen_cpu *writer = kind && cpu->machine->tells_sharing ? other_writer(cpu) : NULL;
	enum level level = writer ? IN_L3 : kind & ZEN_MISS ? level_of_miss(cpu) : IN_L1;
	unsigned int latency = kind & ZEN_LOAD ? latency_from(cpu, level) : 0;
	uint64_t data = FIELD_DP64(1, DATA, TAG_TO_RETIRE, RETIRE_CYCLES + latency);

	if (!retired(cpu, next_rip) || op_is_filtered(ibs, level, latency))
		return false;

	if (one_in(cpu, ONE_IN_INVALID_RIP))
		data |= R_DATA_RIP_INVALID_MASK;
	else
		ibs->regs[OP_RIP] = ibs->tagged_rip;
	if (ibs->tagged & ZEN_BRANCH) {
		data |= R_DATA_BRANCH_MASK;
		data = FIELD_DP64(data, DATA, MISPREDICTED, !!(ibs->tagged & ZEN_MISPREDICTED));
		data = FIELD_DP64(data, DATA, RETURN, !!(ibs->tagged & ZEN_RETURN));
		data = FIELD_DP64(data, DATA, TAKEN,
				  next_rip != ibs->tagged_rip + (ibs->tagged & ZEN_LENGTH_MASK));
		ibs->regs[OP_BRANCH_TARGET] = next_rip;
	}
	ibs->regs[OP_DATA] = data;
	ibs->regs[OP_DATA2] = 0;
	ibs->regs[OP_DATA3] = 0;
	if (kind)
		describe_access(cpu, level, latency);
	if (cpu->machine->tells_sharing && level == IN_L3 && kind & ZEN_LOAD)
		ibs->regs[OP_DATA2] = source_in_cache(cpu, writer);
	if (ibs->tagged & ZEN_STREAMING && zen_ibs_caps(cpu) & R_CAP_STREAMING_MASK)
		ibs->regs[OP_DATA2] |= R_DATA2_STREAMING_MASK;
	return true;
}
