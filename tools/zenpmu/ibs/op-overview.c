// SPDX-License-Identifier: GPL-2.0-only
/*
 * The flags and small fields of an op fit in one word, its pattern. They also say which of its other
 * fields are valid. So each pattern is decoded when it enters a cache, and counted when it leaves.
 */
#include <stdlib.h>
#include <string.h>

#include "op-overview.h"
#include "perfdata/cursor.h"

#define PATTERN_ORDER 13
#define CACHE_LINE_BYTES 64
#define LATENCY_BITS 16

enum { ANY_OP_LATENCIES = 0, MISS_LATENCIES = 2, LATENCIES = 4 };
enum { CODE, DATA, ADDRESSES };

/* The bits of each register that a pattern has, and how far up they go in it. */
static const struct {
	enum ibs_op_register index;
	uint64_t bits;
	unsigned int shift;
} parts[] = {
	{ .index = IBS_REG_OP_DATA3, .bits = 0x3ffffff },
	{ .index = IBS_REG_OP_CTL, .bits = 0xf0000, .shift = 10 },
	{ .index = IBS_REG_OP_DATA, .bits = 0xffff00000000 },
	{ .index = IBS_REG_OP_DATA2, .bits = 0x7ff, .shift = 48 },
	{ .index = IBS_REG_OP_CTL, .bits = 0xf800000000000000 },
};

/* In the order of their bits, in the lower half of DATA and the upper half of DATA3. */
static const char *const latency_names[LATENCIES] = { "CompToRetCtr", "TagToRetCtr", "DcMissLat",
						      "TlbRefillLat" };
static const char *const address_names[ADDRESSES] = { [CODE] = "IbsOpRip", [DATA] = "IbsDCLinAd" };

/* A zeroed one is right for the key 0, which is no valid sample. */
struct op_pattern {
	uint64_t key;
	struct amount amount;
	bool is_taken, has_address[ADDRESSES];
	uint8_t valid_latencies; /* a bit for each */
};

struct op_overview {
	struct op_pattern patterns[1 << PATTERN_ORDER] __attribute__((aligned(CACHE_LINE_BYTES)));
	struct summary *summary;
	unsigned int machine_facts;
	struct histogram *latencies[LATENCIES], *addresses[ADDRESSES];
	/* By valid_latencies: their bits. */
	uint64_t latency_masks[1 << LATENCIES];
};

static struct histogram *tally_named(const struct summary *summary, const char *name)
{
	struct histogram **tally = summary->tallies.all;

	while (strcmp((*tally)->column.name, name))
		tally++;
	return *tally;
}

struct op_overview *op_overview_new(struct summary *summary, unsigned int machine_facts)
{
	struct op_overview *overview =
		check_allocation(aligned_alloc(CACHE_LINE_BYTES, sizeof(*overview)));

	*overview = (struct op_overview){ .summary = summary, .machine_facts = machine_facts };
	for (size_t i = 0; i < ADDRESSES; i++)
		overview->addresses[i] = tally_named(summary, address_names[i]);
	for (size_t i = 0; i < LATENCIES; i++) {
		overview->latencies[i] = tally_named(summary, latency_names[i]);
		for (uint64_t valid = 0; valid < 1 << LATENCIES; valid++)
			overview->latency_masks[valid] |= (valid >> i & 1) * UINT16_MAX
							  << LATENCY_BITS * i;
	}
	return overview;
}

static uint64_t register_of(const struct op_records *records, size_t record,
			    enum ibs_op_register index)
{
	return load_u64(records->registers + record * records->stride + index * sizeof(uint64_t));
}

static uint64_t key_of(const struct op_records *records, size_t record)
{
	uint64_t key = 0;

#pragma GCC unroll 8
	for (size_t i = 0; i < COUNT_OF(parts); i++)
		key |= (register_of(records, record, parts[i].index) & parts[i].bits)
		       << parts[i].shift;
	return key;
}

static uint64_t latencies_of(const struct op_records *records, size_t record)
{
	return (register_of(records, record, IBS_REG_OP_DATA) & UINT32_MAX) |
	       (register_of(records, record, IBS_REG_OP_DATA3) & ~(uint64_t)UINT32_MAX);
}

static struct sample sample_of(const struct op_overview *overview, uint64_t key)
{
	struct sample sample = { .ibs = { &ibs_op_unit, overview->machine_facts,
					  .nr_registers = IBS_OP_REGISTERS } };

	for (size_t i = 0; i < COUNT_OF(parts); i++)
		sample.ibs.registers[parts[i].index] |= key >> parts[i].shift & parts[i].bits;
	sample.facts = overview->machine_facts | ibs_op_unit.facts(&sample.ibs) |
		       (HAS_REGISTER(IBS_OP_REGISTERS) - HAS_REGISTER(0));
	return sample;
}

/* It counts each valid latency as 0. count_latencies() takes that back for those that are not. */
static void retire(struct op_overview *overview, const struct op_pattern *pattern)
{
	struct sample sample;

	if (!pattern->is_taken)
		return;
	sample = sample_of(overview, pattern->key);
	summary_add_alike(overview->summary, &sample, pattern->amount);
	for (size_t i = 0; i < LATENCIES; i++) {
		if (pattern->valid_latencies >> i & 1)
			amount_add(&overview->latencies[i]->counts[0], pattern->amount);
	}
}

/* It takes the place of the rarer of @pair. */
static __attribute__((noinline)) struct op_pattern *admit(struct op_overview *overview,
							  struct op_pattern pair[2], uint64_t key)
{
	struct op_pattern *pattern = &pair[pair[1].amount.samples < pair[0].amount.samples];
	const struct sample sample = sample_of(overview, key);

	retire(overview, pattern);
	*pattern = (struct op_pattern){ key, .is_taken = sample.facts & IBS_TAKEN };
	for (size_t i = 0; pattern->is_taken && i < ADDRESSES; i++)
		pattern->has_address[i] = column_valid(&overview->addresses[i]->column, &sample);
	for (size_t i = 0; pattern->is_taken && i < LATENCIES; i++)
		pattern->valid_latencies |= column_valid(&overview->latencies[i]->column, &sample)
					    << i;
	return pattern;
}

/* Each has two places, so that two frequent ones do not keep evicting each other. */
static struct op_pattern *pair_for(struct op_overview *overview, uint64_t key)
{
	return &overview->patterns[2 * ((key ^ key >> 29) * MIXER >> (65 - PATTERN_ORDER))];
}

/* The two latencies from @first on, of the records that have a bit in @chosen. */
static inline void count_latencies(struct op_overview *overview, size_t first, uint64_t chosen,
				   const uint64_t *latencies, const uint64_t *weights)
{
	struct histogram *const *tallies = overview->latencies + first;
	struct amount *low = tallies[0]->counts, *high = tallies[1]->counts, moved = {};
	uint32_t used_bits = 0;

	for (; chosen; chosen &= chosen - 1) {
		const size_t s = __builtin_ctzll(chosen);
		const uint32_t both = latencies[s] >> LATENCY_BITS * first;
		const struct amount amount = { 1, weights[s] };

		amount_add(&low[(uint16_t)both], amount);
		amount_add(&high[both >> LATENCY_BITS], amount);
		amount_add(&moved, amount);
		used_bits |= both;
	}
	for (size_t i = 0; i < 2; i++) {
		tallies[i]->counts[0].samples -= moved.samples;
		tallies[i]->counts[0].weight -= moved.weight;
		tallies[i]->used_bits |= (uint16_t)(used_bits >> LATENCY_BITS * i);
	}
}

static void count_addresses(struct histogram *tally, enum ibs_op_register index, uint64_t chosen,
			    const struct op_records *records)
{
	uint64_t values[BATCH_SIZE], weights[BATCH_SIZE];
	size_t count = 0;

	for (; chosen; chosen &= chosen - 1, count++) {
		const size_t s = __builtin_ctzll(chosen);

		values[count] = register_of(records, s, index) & tally->column.bits;
		weights[count] = records->weights[s];
	}
	frequent_add(&tally->frequent, values, weights, count);
}

/* In one loop for it all, each sample would wait for its pattern. */
size_t op_overview_add(struct op_overview *overview, const struct op_records *records)
{
	uint64_t keys[BATCH_SIZE], latencies[BATCH_SIZE];
	/* These have a bit for each record. */
	uint64_t taken = 0, missed = 0, has_code = 0, has_data = 0;
	struct op_pattern *pairs[BATCH_SIZE];

	for (size_t s = 0; s < records->count; s++) {
		keys[s] = key_of(records, s);
		latencies[s] = latencies_of(records, s);
		pairs[s] = pair_for(overview, keys[s]);
		__builtin_prefetch(pairs[s], 1);
	}
	for (size_t s = records->count; s--;) {
		struct op_pattern *pattern = &pairs[s][pairs[s][1].key == keys[s]];

		if (__builtin_expect(pattern->key != keys[s], false))
			pattern = admit(overview, pairs[s], keys[s]);
		amount_add(&pattern->amount, (struct amount){ 1, records->weights[s] });
		latencies[s] &= overview->latency_masks[pattern->valid_latencies];
		taken = 2 * taken + pattern->is_taken;
		missed = 2 * missed + (latencies[s] > UINT32_MAX);
		has_code = 2 * has_code + pattern->has_address[CODE];
		has_data = 2 * has_data + pattern->has_address[DATA];
	}
	count_latencies(overview, ANY_OP_LATENCIES, taken, latencies, records->weights);
	count_latencies(overview, MISS_LATENCIES, missed, latencies, records->weights);
	count_addresses(overview->addresses[CODE], IBS_REG_OP_RIP, has_code, records);
	count_addresses(overview->addresses[DATA], IBS_REG_OP_LINEAR, has_data, records);
	return records->count - __builtin_popcountll(taken);
}

void op_overview_finish(struct op_overview *overview)
{
	for (size_t i = 0; i < COUNT_OF(overview->patterns); i++)
		retire(overview, &overview->patterns[i]);
	free(overview);
}
