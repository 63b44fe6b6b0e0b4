// SPDX-License-Identifier: GPL-2.0-only
/*
 * A sample has some fifty flags and small fields, but few combinations of them occur. So each
 * sample only counts towards its combination, in a cache of patterns, and a pattern is taken
 * apart into fields when it leaves the cache.
 */
#include "base/array.h"
#include "summary.h"

#define NARROW_BITS 5
#define PATTERN_ORDER 13
#define OVERTALLY_TOP 10
#define OVERTALLY_VALUES 4096 /* so that its tables stay in the L2 cache */
#define COUNT_VALUES 65536

struct pattern {
	uint64_t key, facts, count;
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
	struct tally *tally;

	if (!column)
		return;
	tally = new_array(1, sizeof(*tally));
	tally->column = *column;
	tally->kind = kind;
	if (column->kind == COLUMN_ADDRESS)
		tally->column.bits = -request->align;
	if (column__max(column) <= UINT16_MAX) {
		tally->counts = new_array(column__max(column) + 1, sizeof(*tally->counts));
		if (is_in_key(summary, column))
			list = &summary->narrow;
	} else {
		frequent__init(&tally->frequent, request->max_values
							 ?: summary->overview ? OVERTALLY_VALUES
									      : COUNT_VALUES);
	}
	*append(list->all, list->count) = tally;
	*append(summary->tallies.all, summary->tallies.count) = tally;
}

static void add_overview(struct summary *summary, const struct columns *columns)
{
	static const char *const hottest[] = { "IbsOpRip", "IbsDCLinAd", "IbsFetchLinAd" };

	summary->overview = true;
	for (const struct column *column = columns->all; column < columns__end(columns); column++) {
		if (is_narrow(column) && column__max(column) == 1 && !column->field->texts)
			add_tally(summary, column, TALLY_FLAG);
	}
	for (const struct column *column = columns->all; column < columns__end(columns); column++) {
		if (is_narrow(column) && (column__max(column) > 1 || column->field->texts))
			add_tally(summary, column, TALLY_COUNTS);
	}
	for (const struct column *column = columns->all; column < columns__end(columns); column++) {
		if (column__is_latency(column))
			add_tally(summary, column, TALLY_LATENCY);
	}
	for (size_t i = 0; i < sizeof(hottest) / sizeof(*hottest); i++)
		add_tally(summary, columns__find(columns, hottest[i]), TALLY_COUNTS);
}

void summary__init(struct summary *summary, enum unit unit, const struct columns *columns,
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
	request__for_each(request, columns, add_tally, summary);
}

static void retire(struct summary *summary, const struct pattern *pattern)
{
	struct sample sample;

	if (!pattern->count)
		return;
	sample.facts = pattern->facts;
	for (size_t i = 0; i < summary->nr_parts; i++)
		sample.ibs.registers[summary->parts[i].index] =
			rotate(pattern->key, -summary->parts[i].rotation);
	for (size_t i = 0; i < summary->narrow.count; i++) {
		struct tally *tally = summary->narrow.all[i];

		if (column__valid(&tally->column, &sample))
			tally->counts[column__value(&tally->column, &sample)] += pattern->count;
	}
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
		uint64_t facts = samples[s]->facts;

		if (is_pattern(&place[0], keys[s], facts)) {
			place[0].count++;
		} else if (is_pattern(&place[1], keys[s], facts)) {
			place[1].count++;
		} else {
			place += place[1].count < place[0].count;
			retire(summary, place);
			*place = (struct pattern){ keys[s], facts, 1 };
		}
	}
}

/* Whether a sample has a value is as good as random, so these loops do not branch on it. */
static void count_frequent(struct tally *tally, const struct sample *const *samples, size_t count)
{
	const struct column column = tally->column; /* a copy stays in registers */
	uint64_t values[BATCH_SIZE];
	size_t kept = 0;

	for (size_t s = 0; s < count; s++) {
		values[kept] = column__value(&column, samples[s]);
		kept += column__valid(&column, samples[s]);
	}
	frequent__add(&tally->frequent, values, kept);
}

static void count_exactly(struct tally *tally, const struct sample *const *samples, size_t count)
{
	const struct column column = tally->column;
	uint64_t *counts = tally->counts;

	for (size_t s = 0; s < count; s++)
		counts[column__value(&column, samples[s])] += column__valid(&column, samples[s]);
}

void summary__add(struct summary *summary, const struct sample *const *samples, size_t count)
{
	summary->samples += count;
	if (summary->narrow.count)
		count_patterns(summary, samples, count);
	for (size_t i = 0; i < summary->wide.count; i++) {
		struct tally *tally = summary->wide.all[i];

		if (tally->counts)
			count_exactly(tally, samples, count);
		else
			count_frequent(tally, samples, count);
	}
}

int by_falling_count(const void *left, const void *right)
{
	const struct value_count *a = left, *b = right;

	if (a->count != b->count)
		return a->count < b->count ? 1 : -1;
	return (a->value > b->value) - (a->value < b->value);
}

/* Sorting every address would take as long as reading the file, so drop the losers early. */
static void keep_top(struct tally *tally, size_t top)
{
	struct value_count *entries = tally->entries;
	size_t kept = 0;
	bool sorted_once = false;

	for (size_t i = 0; i < tally->nr_entries; i++) {
		if (sorted_once && by_falling_count(&entries[i], &entries[top - 1]) > 0)
			continue;
		entries[kept++] = entries[i];
		if (kept / 2 == top) {
			qsort(entries, kept, sizeof(*entries), by_falling_count);
			kept = top;
			sorted_once = true;
		}
	}
	qsort(entries, kept, sizeof(*entries), by_falling_count);
	tally->nr_entries = kept < top ? kept : top;
}

static void collect(struct tally *tally)
{
	uint64_t max = column__max(&tally->column);

	if (!tally->counts) {
		tally->entries = frequent__finish(&tally->frequent);
		tally->nr_entries = tally->frequent.used;
		tally->valid = tally->frequent.total;
		tally->error = tally->frequent.error;
		return;
	}
	tally->entries = need(reallocarray(NULL, max + 1, sizeof(*tally->entries)));
	for (uint64_t value = 0; value <= max; value++) {
		uint64_t count = tally->counts[value];

		if (count)
			tally->entries[tally->nr_entries++] = (struct value_count){ value, count };
		tally->valid += count;
	}
}

void summary__finish(struct summary *summary)
{
	for (size_t i = 0; i < 1 << PATTERN_ORDER; i++)
		retire(summary, &summary->patterns[i]);
	for (size_t i = 0; i < summary->tallies.count; i++) {
		struct tally *tally = summary->tallies.all[i];
		size_t top = summary->request->top ?: SIZE_MAX;

		if (summary->overview)
			top = tally->counts ? SIZE_MAX : summary->request->top ?: OVERTALLY_TOP;
		collect(tally);
		if (tally->kind != TALLY_LATENCY)
			keep_top(tally, top);
	}
}

void summary__free(struct summary *summary)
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
