// SPDX-License-Identifier: GPL-2.0-only
/* Data source, weight and addresses of a sampled load or store. Latencies are in core cycles. */
#include "internal.h"

#define ADDRESSES_VALID (DATA3_LINEAR_VALID | DATA3_PHYSICAL_VALID)

/* Where a load that missed the L2 found its data. */
enum source {
	OWN_CCX = 1,
	NEAR_CCX = 2,
	DRAM = 3,
	FAR_CCX = 5,
	SLOW_DIMM = 6,
	DEVICE = 7,
	EXTENSION_MEMORY = 8,
	/* Without IBS_CAP_ZEN4_EXTENSIONS, which only a hypervisor would take from these parts. */
	NARROW_NODE_CACHE = 2,
	NARROW_REMOTE_CACHE = 4,
};

/* perf has an old bit mask and a newer number for the level; tools read either. */
static u64 hit(u64 old_levels, u64 number)
{
	u64 mask = old_levels ? old_levels | PERF_MEM_LVL_HIT : 0;

	return mask << PERF_MEM_LVL_SHIFT | number << PERF_MEM_LVLNUM_SHIFT;
}

static u64 remote(u64 hops)
{
	return PERF_MEM_S(REMOTE, REMOTE) | hops << PERF_MEM_HOPS_SHIFT;
}

static unsigned int source_of(u64 data2)
{
	unsigned int source = FIELD_GET(DATA2_SOURCE_LOW, data2);

	if (zen_ibs_has(IBS_CAP_ZEN4_EXTENSIONS))
		source |= FIELD_GET(DATA2_SOURCE_HIGH, data2) << DATA2_SOURCE_HIGH_SHIFT;
	return source;
}

/* Zero unless another cache supplied the line. */
static u64 cache_level(unsigned int source)
{
	u64 far = hit(PERF_MEM_LVL_REM_CCE2, PERF_MEM_LVLNUM_ANY_CACHE) | remote(PERF_MEM_HOPS_1);
	u64 near = hit(PERF_MEM_LVL_REM_CCE1, PERF_MEM_LVLNUM_ANY_CACHE);

	if (!zen_ibs_has(IBS_CAP_ZEN4_EXTENSIONS)) {
		if (source == NARROW_NODE_CACHE)
			return near | PERF_MEM_S(LVL, L3) | PERF_MEM_S(HOPS, 0);
		return source == NARROW_REMOTE_CACHE ? far : 0;
	}
	if (source == OWN_CCX)
		return hit(PERF_MEM_LVL_L3, PERF_MEM_LVLNUM_L3);
	if (source == NEAR_CCX)
		return near | remote(PERF_MEM_HOPS_0);
	return source == FAR_CCX ? far : 0;
}

/* Zero if the source is not known. */
static u64 source_level(u64 data2)
{
	u64 distance = data2 & DATA2_REMOTE_NODE ? remote(PERF_MEM_HOPS_1) : 0;
	unsigned int source = source_of(data2);

	if (source == DRAM)
		return distance | hit(distance ? PERF_MEM_LVL_REM_RAM1 : PERF_MEM_LVL_LOC_RAM,
				      PERF_MEM_LVLNUM_RAM);
	if (source == DEVICE)
		return hit(PERF_MEM_LVL_IO, PERF_MEM_LVLNUM_IO);
	if (source == SLOW_DIMM && zen_ibs_has(IBS_CAP_ZEN4_EXTENSIONS))
		return distance | hit(0, PERF_MEM_LVLNUM_PMEM);
	if (source == EXTENSION_MEMORY)
		return distance | hit(0, PERF_MEM_LVLNUM_CXL);
	return cache_level(source);
}

static u64 level(u64 data2, u64 data3)
{
	u64 from_source = data3 & DATA3_LOAD ? source_level(data2) : 0;

	if (data3 & DATA3_UNCACHED && source_of(data2) != DEVICE)
		return hit(PERF_MEM_LVL_UNC, PERF_MEM_LVLNUM_UNC);
	if (!(data3 & DATA3_L1_MISS))
		return hit(PERF_MEM_LVL_L1, PERF_MEM_LVLNUM_L1);
	if (!(data3 & DATA3_L2_MISS))
		return hit(PERF_MEM_LVL_L2, PERF_MEM_LVLNUM_L2);
	if (from_source)
		return from_source;
	if (data3 & DATA3_NO_NEW_MISS_BUFFER)
		return hit(PERF_MEM_LVL_LFB, PERF_MEM_LVLNUM_LFB);
	return PERF_MEM_S(LVL, NA) | PERF_MEM_S(LVLNUM, NA);
}

static u64 snoop(u64 data2, u64 data3, u64 at_level)
{
	bool own_cache = at_level & (PERF_MEM_S(LVL, L1) | PERF_MEM_S(LVL, L2));

	if (data3 & DATA3_LOAD && !own_cache && cache_level(source_of(data2)) &&
	    !(data2 & DATA2_HIT_OWNED) && source_of(data2) != NARROW_REMOTE_CACHE)
		return PERF_MEM_S(SNOOP, HITM);
	return PERF_MEM_S(SNOOP, NA);
}

static u64 translation(u64 data3)
{
	u64 needed = zen_ibs_has(IBS_CAP_PAGE_SIZE) ? ADDRESSES_VALID : DATA3_LINEAR_VALID;

	if ((data3 & needed) != needed)
		return PERF_MEM_S(TLB, NA);
	if (!(data3 & DATA3_L1_TLB_MISS))
		return PERF_MEM_S(TLB, L1) | PERF_MEM_S(TLB, HIT);
	return PERF_MEM_S(TLB, L2) |
	       (data3 & DATA3_L2_TLB_MISS ? PERF_MEM_S(TLB, MISS) : PERF_MEM_S(TLB, HIT));
}

static u64 data_source(u64 data2, u64 data3)
{
	u64 op = data3 & DATA3_LOAD ? PERF_MEM_S(OP, LOAD) : PERF_MEM_S(OP, STORE);
	u64 lock = data3 & DATA3_LOCKED ? PERF_MEM_S(LOCK, LOCKED) : PERF_MEM_S(LOCK, NA);
	u64 at_level = level(data2, data3);

	return op | lock | at_level | snoop(data2, data3, at_level) | translation(data3);
}

/* perf gives whatever is not filled in here its "not available" value. */
void zen_ibs_describe_access(struct perf_sample_data *data, u64 sample_type, const u64 *regs)
{
	u64 data3 = regs[REG_DATA3];
	u64 known = PERF_SAMPLE_DATA_SRC;

	if (!(data3 & (DATA3_LOAD | DATA3_STORE)))
		return;

	if (sample_type & PERF_SAMPLE_DATA_SRC)
		data->data_src.val = data_source(regs[REG_DATA2], data3);

	if (data3 & DATA3_LOAD && data3 & DATA3_L1_MISS) {
		data->weight.full = FIELD_GET(DATA3_MISS_LATENCY, data3);
		if (sample_type & PERF_SAMPLE_WEIGHT_STRUCT)
			data->weight.var2_w = FIELD_GET(DATA_TAG_TO_RETIRE, regs[REG_DATA]);
		known |= PERF_SAMPLE_WEIGHT_TYPE;
	}
	if (data3 & DATA3_LINEAR_VALID) {
		data->addr = regs[REG_LINEAR];
		known |= PERF_SAMPLE_ADDR;
	}
	if ((data3 & ADDRESSES_VALID) == ADDRESSES_VALID) {
		data->phys_addr = regs[REG_PHYSICAL];
		known |= PERF_SAMPLE_PHYS_ADDR;
	}
	/* An address that was not asked for has not been vetted, and must stay unused. */
	data->sample_flags |= known & sample_type;
}
