// SPDX-License-Identifier: GPL-2.0-only
/*
 * A sample has some fifty flags and small fields, but few combinations of them occur. So each
 * sample only counts towards its combination, in a cache of patterns, and a pattern is taken
 * apart into fields when it leaves the cache.
 */
#include <sys/param.h>

#include "base/array.h"
#include "summary.h"

#define NARROW_BITS 5
#define PATTERN_ORDER 13
#define OVERVIEW_TOP 10
#define OVERVIEW_VALUES 4096 /* so that its tables stay in the L2 cache */
#define COUNT_VALUES 65536

struct pattern {
	uint64_t key, facts;
	struct amount amount;
};

static uint64_t rotate(uint64_t word, unsigned int bits)
{
	return word << bits % 64 | word >> -bits % 64;
}

static bool is_narrow(const struct column *column)
{
	return __builtin_popcountll(column->bits) <= NARROW_BITS && column->field;
}

static size_t register_of(const struct column *column)
{
	return (column->offset - offsetof(struct sample, ibs.registers)) / sizeof(uint64_t);
}

/* Turns each register until its narrow fields fall on free bits of the key, if they ever do. */
static void plan_key(struct summary *summary, const struct columns *columns)
{
	uint64_t bits[IBS_OP_REGISTERS] = { 0 }, taken = 0;

	for (size_t i = 0; i < columns->count; i++) {
		if (is_narrow(&columns->all[i]))
			bits[register_of(&columns->all[i])] |= columns->all[i].bits;
	}
	for (size_t i = IBS_OP_REGISTERS; i--;) {
		unsigned int rotation = 0;

		while (rotation < 64 && (rotate(bits[i], rotation) & taken))
			rotation++;
		if (!bits[i] || rotation == 64)
			continue;
		taken |= rotate(bits[i], rotation);
		summary->parts[summary->nr_parts++] = (struct key_part){ i, bits[i], rotation };
	}
}

static bool is_in_key(const struct summary *summary, const struct column *column)
{
	for (size_t i = 0; is_narrow(column) && i < summary->nr_parts; i++) {
		if (summary->parts[i].index == register_of(column))
			return true;
	}
	return false;
}

static void add_tally(void *state, const struct column *column, enum tally_kind kind)
{
	struct summary *summary = state;
	const struct request *request = summary->request;
	struct tally_list *list = &summary->wide;
	struct histogram *tally;

	if (!column)
		return;
	tally = new_array(1, sizeof(*tally));
	tally->column = *column;
	tally->kind = kind;
	if (column->kind == COLUMN_ADDRESS)
		tally->column.bits = -request->align;
	if (column_max(column) <= UINT16_MAX) {
		tally->counts = new_array(column_max(column) + 1, sizeof(*tally->counts));
		if (is_in_key(summary, column)) {
			list = &summary->narrow;
			tally->used_bits = UINT64_MAX;
		}
	} else {
		frequent_init(&tally->frequent, request->max_values
							?: summary->overview ? OVERVIEW_VALUES
									     : COUNT_VALUES);
	}
	*append(list->all, list->count) = tally;
	*append(summary->tallies.all, summary->tallies.count) = tally;
}

static void add_overview(struct summary *summary, const struct columns *columns)
{
	static const char *const hottest[] = { "IbsOpRip", "IbsDCLinAd", "IbsFetchLinAd" };

	summary->overview = true;
	for (const struct column *column = columns->all; column < columns_end(columns); column++) {
		if (is_narrow(column) && column_max(column) == 1 && !column->field->texts)
			add_tally(summary, column, TALLY_FLAG);
	}
	for (const struct column *column = columns->all; column < columns_end(columns); column++) {
		if (is_narrow(column) && (column_max(column) > 1 || column->field->texts))
			add_tally(summary, column, TALLY_COUNTS);
	}
	for (const struct column *column = columns->all; column < columns_end(columns); column++) {
		if (column_is_latency(column))
			add_tally(summary, column, TALLY_LATENCY);
	}
	for (size_t i = 0; i < sizeof(hottest) / sizeof(*hottest); i++)
		add_tally(summary, columns_find(columns, hottest[i]), TALLY_COUNTS);
}

void summary_init(struct summary *summary, enum unit unit, const struct columns *columns,
		  const struct request *request)
{
	*summary = (struct summary){
		.pmu = unit_table(unit)->pmu,
		.request = request,
		.patterns = new_array(1 << PATTERN_ORDER, sizeof(struct pattern)),
	};
	plan_key(summary, columns);
	if (!request->counts.count && !request->latencies.count)
		add_overview(summary, columns);
	request_for_each(request, columns, add_tally, summary);
}

static void count_narrow(struct summary *summary, const struct sample *sample, struct amount amount)
{
	for (size_t i = 0; i < summary->narrow.count; i++) {
		struct histogram *tally = summary->narrow.all[i];

		if (column_valid(&tally->column, sample))
			amount_add(&tally->counts[column_value(&tally->column, sample)], amount);
	}
}

void summary_add_alike(struct summary *summary, const struct sample *sample, struct amount amount)
{
	amount_add(&summary->total, amount);
	count_narrow(summary, sample, amount);
}

static void retire(struct summary *summary, const struct pattern *pattern)
{
	struct sample sample;

	if (!pattern->amount.samples)
		return;
	sample.facts = pattern->facts;
	for (size_t i = 0; i < summary->nr_parts; i++)
		sample.ibs.registers[summary->parts[i].index] =
			rotate(pattern->key, -summary->parts[i].rotation);
	count_narrow(summary, &sample, pattern->amount);
}

static bool is_pattern(const struct pattern *pattern, uint64_t key, uint64_t facts)
{
	return !((pattern->key ^ key) | (pattern->facts ^ facts));
}

/* Each pattern has two places, so that two frequent ones do not keep evicting each other. */
static void count_patterns(struct summary *summary, const struct sample *const *samples,
			   size_t count)
{
	uint64_t keys[BATCH_SIZE] = { 0 };
	struct pattern *places[BATCH_SIZE];

	for (size_t i = 0; i < summary->nr_parts; i++) {
		const struct key_part part = summary->parts[i];

		for (size_t s = 0; s < count; s++)
			keys[s] |= rotate(samples[s]->ibs.registers[part.index] & part.bits,
					  part.rotation);
	}
	for (size_t s = 0; s < count; s++) {
		uint64_t hash = (keys[s] ^ keys[s] >> 29 ^ samples[s]->facts << 17) * MIXER;

		places[s] = &summary->patterns[2 * (hash >> (65 - PATTERN_ORDER))];
		__builtin_prefetch(places[s], 1);
	}
	for (size_t s = 0; s < count; s++) {
		struct pattern *place = places[s];
		const struct amount amount = { 1, samples[s]->weight };
		uint64_t facts = samples[s]->facts;

		if (is_pattern(&place[0], keys[s], facts)) {
			amount_add(&place[0].amount, amount);
		} else if (is_pattern(&place[1], keys[s], facts)) {
			amount_add(&place[1].amount, amount);
		} else {
			place += place[1].amount.samples < place[0].amount.samples;
			retire(summary, place);
			*place = (struct pattern){ keys[s], facts, amount };
		}
	}
}

/* Whether a sample has a value is as good as random, so these loops do not branch on it. */
static void count_frequent(struct histogram *tally, const struct sample *const *samples,
			   size_t count)
{
	const struct column column = tally->column; /* a copy stays in registers */
	uint64_t values[BATCH_SIZE], weights[BATCH_SIZE];
	size_t kept = 0;

	for (size_t s = 0; s < count; s++) {
		values[kept] = column_value(&column, samples[s]);
		weights[kept] = samples[s]->weight;
		kept += column_valid(&column, samples[s]);
	}
	frequent_add(&tally->frequent, values, weights, kept);
}

static void count_exactly(struct histogram *tally, const struct sample *const *samples,
			  size_t count)
{
	const struct column column = tally->column;
	struct amount *counts = tally->counts;
	uint64_t used_bits = 0;

	for (size_t s = 0; s < count; s++) {
		const uint64_t is_valid = column_valid(&column, samples[s]);
		const uint64_t value = column_value(&column, samples[s]);

		amount_add(&counts[value],
			   (struct amount){ is_valid, samples[s]->weight & -is_valid });
		used_bits |= value;
	}
	tally->used_bits |= used_bits;
}

void summary_add(struct summary *summary, const struct sample *const *samples, size_t count)
{
	uint64_t weight = 0;

	for (size_t s = 0; s < count; s++)
		weight += samples[s]->weight;
	amount_add(&summary->total, (struct amount){ count, weight });
	if (summary->narrow.count)
		count_patterns(summary, samples, count);
	for (size_t i = 0; i < summary->wide.count; i++) {
		struct histogram *tally = summary->wide.all[i];

		if (tally->counts)
			count_exactly(tally, samples, count);
		else
			count_frequent(tally, samples, count);
	}
}

int by_falling_weight(const void *left, const void *right)
{
	const struct value_count *a = left, *b = right;

	return COMPARE(b->amount.weight, a->amount.weight) ?: COMPARE(a->value, b->value);
}

/* Sorting every address would take as long as reading the file, so drop the losers early. */
static void keep_top(struct histogram *tally, size_t top)
{
	struct value_count *entries = tally->entries;
	size_t kept = 0;
	bool sorted_once = false;

	for (size_t i = 0; i < tally->nr_entries; i++) {
		if (sorted_once && by_falling_weight(&entries[i], &entries[top - 1]) > 0)
			continue;
		entries[kept++] = entries[i];
		if (kept / 2 == top) {
			qsort(entries, kept, sizeof(*entries), by_falling_weight);
			kept = top;
			sorted_once = true;
		}
	}
	qsort(entries, kept, sizeof(*entries), by_falling_weight);
	tally->nr_entries = kept < top ? kept : top;
}

static void collect(struct histogram *tally)
{
	uint64_t max = MIN(column_max(&tally->column), tally->used_bits);

	if (!tally->counts) {
		tally->entries = frequent_finish(&tally->frequent);
		tally->nr_entries = tally->frequent.used;
		tally->valid = tally->frequent.total;
		tally->error = (struct amount){ tally->frequent.error,
						tally->frequent.error * tally->frequent.heaviest };
		return;
	}
	tally->entries = check_allocation(reallocarray(NULL, max + 1, sizeof(*tally->entries)));
	for (uint64_t value = 0; value <= max; value++) {
		struct amount amount = tally->counts[value];

		if (amount.samples)
			tally->entries[tally->nr_entries++] = (struct value_count){ value, amount };
		amount_add(&tally->valid, amount);
	}
}

void summary_finish(struct summary *summary)
{
	for (size_t i = 0; i < 1 << PATTERN_ORDER; i++)
		retire(summary, &summary->patterns[i]);
	for (size_t i = 0; i < summary->tallies.count; i++) {
		struct histogram *tally = summary->tallies.all[i];
		size_t top = summary->request->top ?: SIZE_MAX;

		if (summary->overview)
			top = tally->counts ? SIZE_MAX : summary->request->top ?: OVERVIEW_TOP;
		collect(tally);
		if (tally->kind != TALLY_LATENCY)
			keep_top(tally, top);
	}
}

void summary_free(struct summary *summary)
{
	for (size_t i = 0; i < summary->tallies.count; i++) {
		free(summary->tallies.all[i]->counts);
		free(summary->tallies.all[i]->entries);
		free(summary->tallies.all[i]);
	}
	free(summary->tallies.all);
	free(summary->narrow.all);
	free(summary->wide.all);
	free(summary->patterns);
}
