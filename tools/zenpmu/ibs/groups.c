// SPDX-License-Identifier: GPL-2.0-only
#include <strings.h>
#include <sys/param.h>

#include "base/text.h"
#include "groups.h"

#define MEASURE_BITS 16
#define AMOUNT_WORDS (sizeof(struct amount) / sizeof(uint64_t))

static void add_measure(void *state, const struct column *column, enum tally_kind kind)
{
	struct groups *groups = state;

	*append(groups->measures, groups->nr_measures) =
		(struct histogram){ .column = *column, .kind = kind };
}

static void align(struct column *column, const struct request *request)
{
	if (column->kind == COLUMN_ADDRESS)
		column->bits = -request->align;
}

bool groups_init(struct groups *groups, struct job *job, enum unit unit, const struct names *keys,
		 const struct request *request)
{
	*groups = (struct groups){ .basis = recording_basis(job->recording, unit) };
	for (size_t i = 0; i < keys->count; i++) {
		struct key *key = &groups->keys[groups->nr_keys++];

		if (!key_init(key, job, unit, keys->all[i]))
			return false;
		if (!key->naming)
			align(&key->column, request);
	}
	request_for_each(request, &job->columns[unit], add_measure, groups);
	for (size_t i = 0; i < groups->nr_measures; i++)
		align(&groups->measures[i].column, request);
	groups->rows =
		(struct tuples)TUPLES(groups->nr_keys + 1, AMOUNT_WORDS + groups->nr_measures);
	groups->cells = (struct tuples)TUPLES(2, AMOUNT_WORDS);
	groups->pmu = unit_table(unit)->pmu;
	return true;
}

static size_t row_of(struct groups *groups, const struct sample *sample)
{
	uint64_t values[MAX_KEYS + 1], valid = 0;

	for (size_t i = 0; i < groups->nr_keys; i++) {
		if (key_value(&groups->keys[i], sample, &values[i]))
			valid |= 1 << i;
		else
			values[i] = 0;
	}
	values[groups->nr_keys] = valid;
	return tuples_add(&groups->rows, values);
}

static struct amount *cell_at(const struct groups *groups, size_t index)
{
	return (struct amount *)tuples_extra(&groups->cells, index);
}

void groups_add(struct groups *groups, const struct sample *sample)
{
	const struct amount amount = { 1, sample->weight };
	size_t row = row_of(groups, sample);
	struct group_sums *sums = groups_sums(groups, row);

	amount_add(&sums->amount, amount);
	for (size_t i = 0; i < groups->nr_measures; i++) {
		const struct column *column = &groups->measures[i].column;
		const uint64_t cell[] = { row << MEASURE_BITS | i, column_value(column, sample) };

		if (!column_valid(column, sample))
			continue;
		amount_add(cell_at(groups, tuples_add(&groups->cells, cell)), amount);
		sums->measured[i] += cell[1] * sample->weight;
	}
}

bool groups_are_of_places(const struct groups *groups)
{
	for (size_t i = 0; i < groups->nr_keys; i++) {
		if (!key_is_of_place(&groups->keys[i]))
			return false;
	}
	return !groups->nr_measures;
}

void groups_add_place(struct groups *groups, const struct place *place, struct amount amount)
{
	uint64_t values[MAX_KEYS + 1];

	for (size_t i = 0; i < groups->nr_keys; i++)
		values[i] = key_of_place(&groups->keys[i], place);
	values[groups->nr_keys] = (1 << groups->nr_keys) - 1;
	amount_add(&groups_sums(groups, tuples_add(&groups->rows, values))->amount, amount);
}

const char *groups_key_text(const struct groups *groups, size_t row, size_t key)
{
	const uint64_t *values = tuples_row(&groups->rows, row);

	return values[groups->nr_keys] >> key & 1 ? key_format(&groups->keys[key], values[key])
						  : NULL;
}

struct histogram groups_tally(const struct groups *groups, size_t row, size_t measure)
{
	const struct tuples *cells = &groups->cells;
	const uint64_t wanted = row << MEASURE_BITS | measure;
	const size_t size = cells->row_words * sizeof(uint64_t);
	struct histogram tally = groups->measures[measure];

	for (size_t i = wanted ? count_up_to(cells->rows, cells->count, size, wanted - 1) : 0;
	     i < cells->count && *tuples_row(cells, i) == wanted; i++) {
		*append(tally.entries, tally.nr_entries) =
			(struct value_count){ tuples_row(cells, i)[1], *cell_at(groups, i) };
		amount_add(&tally.valid, *cell_at(groups, i));
	}
	if (tally.kind != TALLY_LATENCY)
		sort_array(tally.entries, tally.nr_entries, by_falling_weight);
	return tally;
}

/* The index of a word in a row. Keys go up, and sums down. */
struct order {
	const struct groups *groups;
	size_t word;
	const char *name;
};

static bool find_order(const struct groups *groups, const char *name, struct order *order)
{
	const size_t sums = groups->rows.key_words;

	for (size_t i = 0; i < groups->nr_measures; i++) {
		*order = (struct order){ groups, sums + AMOUNT_WORDS + i,
					 groups->measures[i].column.name };
		if (groups->measures[i].kind == TALLY_LATENCY &&
		    (!name || !strcasecmp(name, order->name)))
			return true;
	}
	for (size_t i = 0; name && i < groups->nr_keys; i++) {
		*order = (struct order){ groups, i, groups->keys[i].name };
		if (!strcasecmp(name, order->name))
			return true;
	}
	if (name && !strcasecmp(name, "samples"))
		*order = (struct order){ groups, sums, "samples" };
	else
		*order = (struct order){ groups, sums + 1, "share" };
	return !name || !strcasecmp(name, order->name);
}

bool groups_can_sort_by(const struct groups *groups, const char *name)
{
	return groups->pmu && find_order(groups, name, &(struct order){});
}

static int by_key(const struct groups *groups, size_t key, const uint64_t *a, const uint64_t *b)
{
	const struct key *kind = &groups->keys[key];

	if (kind->naming && !key_is_number(kind) && a[key] && b[key])
		return strcmp(pointer_of(a[key]), pointer_of(b[key]));
	return COMPARE(a[key], b[key]);
}

/* Equal rows go by their shares, and then by the order in which they first came. */
static int in_order(const void *left, const void *right, void *state)
{
	const struct order *order = state;
	const struct groups *groups = order->groups;
	const size_t first = *(const size_t *)left, second = *(const size_t *)right;
	const uint64_t *a = tuples_row(&groups->rows, first),
		       *b = tuples_row(&groups->rows, second);

	return (order->word < groups->nr_keys ? by_key(groups, order->word, a, b)
					      : COMPARE(b[order->word], a[order->word]))
		       ?: COMPARE(groups_sums(groups, second)->amount.weight,
				  groups_sums(groups, first)->amount.weight)
		       ?: COMPARE(first, second);
}

void groups_sort(struct groups *groups, const char *name, size_t top)
{
	struct order order;

	if (!find_order(groups, name, &order))
		find_order(groups, NULL, &order);
	groups->sorted_by = order.name;
	groups->total = new_array(AMOUNT_WORDS + groups->nr_measures, sizeof(uint64_t));
	groups->order = new_array(groups->rows.count, sizeof(*groups->order));
	for (size_t row = 0; row < groups->rows.count; row++) {
		groups->order[row] = row;
		amount_add(&groups->total->amount, groups_sums(groups, row)->amount);
		for (size_t i = 0; i < groups->nr_measures; i++)
			groups->total->measured[i] += groups_sums(groups, row)->measured[i];
	}
	qsort_r(groups->order, groups->rows.count, sizeof(size_t), in_order, &order);
	groups->nr_shown = MIN(top, groups->rows.count);
	tuples_sort(&groups->cells);
}

void groups_free(struct groups *groups)
{
	tuples_free(&groups->rows);
	tuples_free(&groups->cells);
	free(groups->measures);
	free(groups->order);
	free(groups->total);
}
