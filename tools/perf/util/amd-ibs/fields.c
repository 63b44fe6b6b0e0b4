// SPDX-License-Identifier: GPL-2.0-only
/*
 * The layout of the IBS registers, MSRs C001_1030 to C001_103C. Latencies are
 * in core cycles. Names and order are those of "perf report -D", which scripts
 * parse. Bit fields are avoided: any architecture may read a recording.
 */
#include "fields.h"

#define BITS(high, low) ((UINT64_MAX >> (63 - (high))) & (UINT64_MAX << (low)))
#define FLAG(bit) (UINT64_C(1) << (bit))
#define LENGTH(array) (sizeof(array) / sizeof(*(array)))

/* The word that leads the raw data is CPUID 8000_001B EAX. */
#define CAP_BRANCH_TARGET FLAG(5)
#define CAP_FETCH_EXTENDED FLAG(9)

/* The fields that decide about others. */
#define OP_ENABLED FLAG(17)
#define OP_VALID FLAG(18)
#define OP_BRANCH FLAG(37)
#define OP_RIP_INVALID FLAG(38)
#define OP_SOURCE BITS(2, 0)
#define OP_ZEN4_SOURCE (BITS(7, 6) | OP_SOURCE)
#define OP_NO_MISS_BUFFER FLAG(16)
#define OP_LINEAR_VALID FLAG(17)
#define OP_PHYSICAL_VALID FLAG(18)
#define OP_PREFETCH FLAG(21)
#define OP_WIDTH BITS(25, 22)
#define FETCH_ENABLED FLAG(48)
#define FETCH_VALID FLAG(49)
#define FETCH_COMPLETED FLAG(50)
#define FETCH_PHYSICAL_VALID FLAG(52)

#define LAST_SOURCE 12

const struct ibs_cap ibs_caps[] = {
	{ "zen4_ibs_extensions", IBS_ZEN4_EXTENSIONS },
	{ "ldlat", IBS_LDLAT },
	{ "dtlb_pgsize", IBS_DTLB_PGSIZE },
	{ "rmtsocket", IBS_RMTSOCKET },
	{ "strmst", IBS_STRMST },
	{ .name = NULL },
};

static const char *const counted_things[] = { "cycles", "uOps" };
static const char *const hit_states[] = { "M-state", "O-State" };
static const char *const data_pages[] = { "4K", "2M", "1G", "??" };
static const char *const code_pages[] = { "4KB", "2MB", "1GB", "RESERVED" };
static const char *const erratum_1347_pages[] = { "4KB", "16KB", "2MB", "1GB" };

/* A gap is a reserved value. */
static const char *const sources[LAST_SOURCE + 1] = {
	[2] = "Local node cache",
	[3] = "DRAM",
	[4] = "Remote node cache",
	[7] = "Other",
};

static const char *const zen4_sources[LAST_SOURCE + 1] = {
	[1] = "Local L3 or other L1/L2 in CCX",
	[2] = "Another CCX cache in the same NUMA node",
	[3] = "DRAM",
	[5] = "Another CCX cache in a different NUMA node",
	[6] = "Long-latency DIMM",
	[7] = "MMIO/Config/PCI/APIC",
	[8] = "Extension Memory",
	[12] = "Coherent Memory of a different processor type",
};

static const struct ibs_field op_ctl[] = {
	{ "MaxCnt", .bits = BITS(26, 20) | BITS(15, 0), .encoding = IBS_SIXTEENTHS, .columns = 9 },
	{ "L3MissOnly", .bits = FLAG(16), .needs = IBS_ZEN4_EXTENSIONS },
	{ "En", .bits = OP_ENABLED },
	{ "Val", .bits = OP_VALID },
	{ "CntCtl", .bits = FLAG(19), .texts = counted_things, .numbered = true },
	{ "CurCnt", .bits = BITS(58, 32), .columns = 9 },
	{ "LdLatThrsh", .bits = BITS(62, 59), .needs = IBS_LDLAT, .columns = 2 },
	{ "LdLatEn", .bits = FLAG(63), .needs = IBS_LDLAT },
};

static const struct ibs_field op_data[] = {
	{ "CompToRetCtr", .bits = BITS(15, 0), .columns = 5 },
	{ "TagToRetCtr", .bits = BITS(31, 16), .columns = 5 },
	{ "OpReturn", .bits = FLAG(34), .needs = IBS_IS_BRANCH },
	{ "OpBrnTaken", .bits = FLAG(35), .needs = IBS_IS_BRANCH },
	{ "OpBrnMisp", .bits = FLAG(36), .needs = IBS_IS_BRANCH },
	{ "BrnRet", .bits = OP_BRANCH, .suffix = " " },
	{ "RipInvalid", .bits = OP_RIP_INVALID },
	{ "BrnFuse", .bits = FLAG(39) },
	{ "Microcode", .bits = FLAG(40) },
};

static const struct ibs_field op_data2[] = {
	{ "RmtSocket", .bits = FLAG(9), .needs = IBS_RMTSOCKET },
	{ "StrmSt", .bits = FLAG(8), .needs = IBS_STRMST },
	{ "CacheHitSt", .bits = FLAG(5), .needs = IBS_FROM_CACHE, .texts = hit_states,
	  .numbered = true },
	{ "RmtNode", .bits = FLAG(4) },
	{ "DataSrc", .bits = OP_SOURCE, .needs = IBS_HAS_SOURCE, .unless = IBS_ZEN4_EXTENSIONS,
	  .texts = sources, .numbered = true },
	{ "DataSrc", .bits = OP_ZEN4_SOURCE, .needs = IBS_HAS_SOURCE | IBS_ZEN4_EXTENSIONS,
	  .texts = zen4_sources, .numbered = true },
};

static const struct ibs_field op_data3[] = {
	{ "LdOp", .bits = FLAG(0) },
	{ "StOp", .bits = FLAG(1) },
	{ "DcL1TlbMiss", .bits = FLAG(2), .unless = IBS_NO_TLB_MISSES },
	{ "DcL2TlbMiss", .bits = FLAG(3), .unless = IBS_NO_TLB_MISSES },
	{ "DcPageSize", .bits = BITS(5, 4), .needs = IBS_DTLB_PGSIZE | IBS_HAS_PHYSICAL,
	  .texts = data_pages, .columns = 4 },
	{ "DcL1TlbHit2M", .bits = FLAG(4), .unless = IBS_DTLB_PGSIZE },
	{ "DcL1TlbHit1G", .bits = FLAG(5), .unless = IBS_DTLB_PGSIZE },
	{ "DcL2TlbHit2M", .bits = FLAG(6), .unless = IBS_DTLB_PGSIZE },
	{ "DcMiss", .bits = FLAG(7) },
	{ "DcMisAcc", .bits = FLAG(8) },
	{ "DcWcMemAcc", .bits = FLAG(13) },
	{ "DcUcMemAcc", .bits = FLAG(14) },
	{ "DcLockedOp", .bits = FLAG(15) },
	{ "DcMissNoMabAlloc", .bits = OP_NO_MISS_BUFFER },
	{ "DcLinAddrValid", .bits = OP_LINEAR_VALID },
	{ "DcPhyAddrValid", .bits = OP_PHYSICAL_VALID },
	{ "DcL2TlbHit1G", .bits = FLAG(19), .unless = IBS_DTLB_PGSIZE },
	{ "L2Miss", .bits = FLAG(20), .unless = IBS_NO_MISS_DETAILS },
	{ "SwPf", .bits = OP_PREFETCH },
	{ "OpMemWidth", .bits = OP_WIDTH, .needs = IBS_HAS_WIDTH, .encoding = IBS_EXPONENT,
	  .columns = 2, .suffix = " bytes" },
	{ "OpDcMissOpenMemReqs", .bits = BITS(31, 26), .unless = IBS_NO_MISS_DETAILS,
	  .columns = 2 },
	{ "DcMissLat", .bits = BITS(47, 32), .columns = 5 },
	{ "TlbRefillLat", .bits = BITS(63, 48), .unless = IBS_NO_REFILL, .columns = 5 },
};

static const struct ibs_field fetch_ctl[] = {
	{ "MaxCnt", .bits = BITS(15, 0), .encoding = IBS_SIXTEENTHS, .columns = 7 },
	{ "Cnt", .bits = BITS(31, 16), .encoding = IBS_SIXTEENTHS, .columns = 7 },
	{ "Lat", .bits = BITS(47, 32), .unless = IBS_NO_FETCH_STATUS, .columns = 5 },
	{ "En", .bits = FETCH_ENABLED },
	{ "Val", .bits = FETCH_VALID },
	{ "Comp", .bits = FETCH_COMPLETED },
	/* Erratum 1238 */
	{ "IcMiss", .bits = FLAG(51), .unless = IBS_NO_FETCH_STATUS | IBS_ZEN3_ERRATA },
	{ "PhyAddrValid", .bits = FETCH_PHYSICAL_VALID },
	{ "L1TlbPgSz", .bits = BITS(54, 53), .needs = IBS_HAS_PHYSICAL, .unless = IBS_ZEN3_ERRATA,
	  .texts = code_pages },
	{ "L1TlbPgSz", .bits = BITS(54, 53), .needs = IBS_HAS_PHYSICAL | IBS_ZEN3_ERRATA,
	  .texts = erratum_1347_pages },
	{ "L1TlbMiss", .bits = FLAG(55), .unless = IBS_NO_FETCH_STATUS },
	{ "L2TlbMiss", .bits = FLAG(56), .unless = IBS_NO_FETCH_STATUS },
	{ "RandEn", .bits = FLAG(57) },
	{ "L2Miss", .bits = FLAG(58), .needs = IBS_FETCH_COMPLETED, .unless = IBS_NO_FETCH_STATUS },
	{ "L3MissOnly", .bits = FLAG(59), .needs = IBS_HAS_L3_FILTER },
	{ "FetchOcMiss", .bits = FLAG(60), .needs = IBS_ZEN4_EXTENSIONS,
	  .unless = IBS_NO_FETCH_STATUS },
	{ "FetchL3Miss", .bits = FLAG(61), .needs = IBS_ZEN4_EXTENSIONS,
	  .unless = IBS_NO_FETCH_STATUS },
};

static const struct ibs_field fetch_extended[] = {
	{ "IbsItlbRefillLat", .bits = BITS(15, 0), .columns = 3 },
};

static const struct ibs_register op_registers[IBS_OP_REGISTERS] = {
	[IBS_REG_OP_CTL] = { "ibs_op_ctl", .fields = op_ctl, LENGTH(op_ctl) },
	[IBS_REG_OP_RIP] = { "IbsOpRip", .needs = IBS_HAS_RIP },
	[IBS_REG_OP_DATA] = { "ibs_op_data", .fields = op_data, LENGTH(op_data) },
	[IBS_REG_OP_DATA2] = { "ibs_op_data2", .unless = IBS_NO_MISS_DETAILS, .fields = op_data2,
			       LENGTH(op_data2) },
	[IBS_REG_OP_DATA3] = { "ibs_op_data3", .fields = op_data3, LENGTH(op_data3) },
	[IBS_REG_OP_LINEAR] = { "IbsDCLinAd", .needs = IBS_HAS_LINEAR },
	[IBS_REG_OP_PHYSICAL] = { "IbsDCPhysAd", .needs = IBS_USABLE_PHYSICAL },
	[IBS_REG_OP_TARGET] = { "IbsBrTarget", .needs = IBS_HAS_TARGET },
};

static const struct ibs_register fetch_registers[IBS_FETCH_REGISTERS] = {
	[IBS_REG_FETCH_CTL] = { "ibs_fetch_ctl", .fields = fetch_ctl, LENGTH(fetch_ctl) },
	[IBS_REG_FETCH_LINEAR] = { .label = "IbsFetchLinAd" },
	[IBS_REG_FETCH_PHYSICAL] = { "IbsFetchPhysAd", .needs = IBS_HAS_PHYSICAL },
	[IBS_REG_FETCH_EXTENDED] = { "ic_ibs_ext_ctl", .unless = IBS_NO_FETCH_STATUS,
				     .fields = fetch_extended, LENGTH(fetch_extended) },
};

/* Packs the chosen bits together. Adding the lowest of them clears their lowest run. */
static inline uint64_t extract(uint64_t content, uint64_t bits)
{
	uint64_t upper = bits & (bits + (bits & -bits)), lower = bits ^ upper;
	uint64_t value = (content & lower) >> __builtin_ctzll(lower);

	if (!upper)
		return value;
	return value | (content & upper) >> __builtin_ctzll(upper) << __builtin_popcountll(lower);
}

/*
 * What a sample holds is as good as random, and a branch on it would often be
 * mispredicted. So op_facts() and its helpers look things up instead.
 */
static unsigned int source_facts(uint64_t data2, bool zen4)
{
	enum { OTHER = IBS_HAS_SOURCE, CACHE = IBS_HAS_SOURCE | IBS_FROM_CACHE };
	static const unsigned int by_source[1 << 3] = {
		[1] = OTHER,
		[2] = CACHE,
		[3 ... 7] = OTHER,
	};
	static const unsigned int by_zen4_source[1 << 5] = {
		[1 ... 2] = CACHE,
		[3 ... 4] = OTHER,
		[5] = CACHE,
		[6 ... LAST_SOURCE] = OTHER,
	};

	return zen4 ? by_zen4_source[extract(data2, OP_ZEN4_SOURCE)]
		    : by_source[extract(data2, OP_SOURCE)];
}

static unsigned int address_facts(const struct ibs_sample *sample)
{
	enum { NONE, LINEAR, PHYSICAL, BOTH };
	static const unsigned int by_valid_bits[] = {
		[NONE] = IBS_NO_REFILL | IBS_NO_TLB_MISSES,
		[LINEAR] = IBS_HAS_LINEAR | IBS_NO_REFILL | IBS_NO_TLB_MISSES,
		[PHYSICAL] = IBS_HAS_PHYSICAL,
		[BOTH] = IBS_HAS_LINEAR | IBS_HAS_PHYSICAL | IBS_USABLE_PHYSICAL,
	};
	uint64_t data3 = sample->registers[IBS_REG_OP_DATA3];
	unsigned int facts = by_valid_bits[extract(data3, OP_LINEAR_VALID | OP_PHYSICAL_VALID)];

	/* The table is for the newest parts. Older ones tie less to the valid bits. */
	if (!(sample->facts & IBS_DTLB_PGSIZE))
		facts &= ~IBS_NO_TLB_MISSES;
	if (!(sample->facts & IBS_ZEN4_EXTENSIONS))
		facts = (facts & ~IBS_NO_REFILL) |
			!!(data3 & OP_PHYSICAL_VALID) * IBS_USABLE_PHYSICAL;
	/* For an unprivileged user the kernel zeroes the address, but keeps the flag. */
	return facts & ~(!sample->registers[IBS_REG_OP_PHYSICAL] * IBS_USABLE_PHYSICAL);
}

static unsigned int op_facts(const struct ibs_sample *sample)
{
	enum { BRANCH = 1, RIP_INVALID = 2 };
	static const unsigned int by_data_bits[] = {
		[0] = IBS_TAKEN | IBS_HAS_RIP,
		[BRANCH] = IBS_TAKEN | IBS_HAS_RIP | IBS_IS_BRANCH | IBS_HAS_TARGET,
		[RIP_INVALID] = IBS_TAKEN,
		[RIP_INVALID | BRANCH] = IBS_TAKEN | IBS_IS_BRANCH | IBS_HAS_TARGET,
	};
	const uint64_t *regs = sample->registers;
	uint64_t data3 = regs[IBS_REG_OP_DATA3];
	unsigned int facts;

	if (!(regs[IBS_REG_OP_CTL] & OP_ENABLED) || !(regs[IBS_REG_OP_CTL] & OP_VALID))
		return 0;

	facts = by_data_bits[extract(regs[IBS_REG_OP_DATA], OP_BRANCH | OP_RIP_INVALID)];
	facts &= ~(!regs[IBS_REG_OP_TARGET] * IBS_HAS_TARGET);
	facts |= !!(data3 & OP_WIDTH) * IBS_HAS_WIDTH;
	if (sample->nr_registers <= IBS_REG_OP_DATA)
		facts &= ~IBS_HAS_RIP;
	/* Erratum 1293, which a record that ends before DATA3 cannot rule out. */
	if ((sample->facts & IBS_ZEN3_ERRATA) && ((data3 & (OP_NO_MISS_BUFFER | OP_PREFETCH)) ||
						  sample->nr_registers <= IBS_REG_OP_DATA3))
		facts |= IBS_NO_MISS_DETAILS;
	return facts | address_facts(sample) |
	       source_facts(regs[IBS_REG_OP_DATA2], sample->facts & IBS_ZEN4_EXTENSIONS);
}

static unsigned int fetch_facts(const struct ibs_sample *sample)
{
	uint64_t ctl = sample->registers[IBS_REG_FETCH_CTL];
	unsigned int facts = IBS_TAKEN;

	if (!(ctl & FETCH_ENABLED) || !(ctl & FETCH_VALID))
		return 0;

	if (ctl & FETCH_COMPLETED)
		facts |= IBS_FETCH_COMPLETED;
	if (sample->facts & IBS_ZEN4_EXTENSIONS)
		facts |= IBS_HAS_L3_FILTER;
	if (ctl & FETCH_PHYSICAL_VALID)
		facts |= IBS_HAS_PHYSICAL;
	else if (sample->facts & IBS_ZEN6_FETCH)
		facts |= IBS_NO_FETCH_STATUS | IBS_HAS_L3_FILTER;
	return facts;
}

const struct ibs_unit ibs_op_unit = {
	.pmu = "ibs_op",
	.registers = op_registers,
	.nr_registers = IBS_OP_REGISTERS,
	.last_register_cap = CAP_BRANCH_TARGET,
	.facts = op_facts,
};

const struct ibs_unit ibs_fetch_unit = {
	.pmu = "ibs_fetch",
	.registers = fetch_registers,
	.nr_registers = IBS_FETCH_REGISTERS,
	.last_register_cap = CAP_FETCH_EXTENDED,
	.facts = fetch_facts,
};

/* 0 for a model that its family's list lacks: no field is to be hidden on a guess. */
static unsigned int zen_generation(unsigned int family, unsigned int model)
{
	static const struct zen_models {
		unsigned int generation, first_family, last_family, first_model, last_model;
	} table[] = {
#define ZEN_MODELS(...) { __VA_ARGS__ },
#include "models.h"
#undef ZEN_MODELS
	};

	for (const struct zen_models *row = table; row < table + LENGTH(table); row++) {
		if (family == row->first_family && row->last_model - row->first_model == 0xff)
			continue;
		if (family >= row->first_family && family <= row->last_family &&
		    model >= row->first_model && model <= row->last_model)
			return row->generation;
	}
	return 0;
}

unsigned int ibs_cpu_facts(unsigned int family, unsigned int model)
{
	if (family == 0x19 && model < 0x10)
		return IBS_ZEN3_ERRATA;
	return zen_generation(family, model) >= 6 ? IBS_ZEN6_FETCH : 0;
}

/* perf leaves raw data in the byte order of the machine that recorded it. */
static uint64_t little_endian(const unsigned char *bytes, size_t size)
{
	uint64_t value = 0;

	while (size--)
		value = value << 8 | bytes[size];
	return value;
}

static size_t register_offset(size_t index)
{
	return sizeof(uint32_t) + index * sizeof(uint64_t);
}

void ibs_sample__read(struct ibs_sample *sample, const struct ibs_unit *unit,
		      unsigned int machine_facts, const void *raw, size_t size)
{
	const unsigned char *bytes = raw;
	uint32_t caps = size < sizeof(caps) ? UINT32_MAX : little_endian(bytes, sizeof(caps));
	size_t i;

	*sample = (struct ibs_sample){
		.unit = unit,
		.facts = machine_facts,
		.size = size,
		.full_size =
			register_offset(unit->nr_registers - !(caps & unit->last_register_cap)),
	};
	for (i = 0; i < unit->nr_registers && register_offset(i + 1) <= size; i++)
		sample->registers[i] = little_endian(bytes + register_offset(i), sizeof(uint64_t));
	sample->nr_registers = i;
	sample->facts |= unit->facts(sample);
}

static bool holds(const struct ibs_sample *sample, unsigned int needs, unsigned int unless)
{
	return (sample->facts & needs) == needs && !(sample->facts & unless);
}

bool ibs_sample__has_register(const struct ibs_sample *sample, size_t index)
{
	const struct ibs_register *registers = sample->unit->registers;

	return index < sample->nr_registers &&
	       holds(sample, IBS_TAKEN | registers[index].needs, registers[index].unless);
}

bool ibs_sample__has_field(const struct ibs_sample *sample, const struct ibs_field *field)
{
	return holds(sample, field->needs, field->unless);
}

uint64_t ibs_field__value(const struct ibs_field *field, uint64_t content)
{
	uint64_t value = extract(content, field->bits);

	if (field->encoding == IBS_SIXTEENTHS)
		return value * 16;
	if (field->encoding == IBS_EXPONENT)
		return FLAG(value) / 2;
	return value;
}
