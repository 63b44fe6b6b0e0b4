// SPDX-License-Identifier: GPL-2.0-only
#include <sys/param.h>

#include "base/text.h"
#include "groups.h"
#include "perfdata/details.h"
#include "print.h"
#include "view.h"

#define TEXT_ROWS 25
#define MEASURE_BITS 16

static void add_measure(void *state, const struct column *column, enum tally_kind kind)
{
	struct groups *groups = state;

	*append(groups->measures, groups->nr_measures) =
		(struct tally){ .column = *column, .kind = kind };
}

static void align(struct column *column, const struct request *request)
{
	if (column->kind == COLUMN_ADDRESS)
		column->bits = -request->align;
}

static bool start_unit(struct groups *groups, struct job *job, enum unit unit)
{
	const struct request *request = &job->options->request;
	const struct names *names = &job->options->keys;

	groups->is_by_place = !job->columns[unit == UNIT_OP ? UNIT_FETCH : UNIT_OP].count;
	for (size_t i = 0; i < names->count; i++) {
		struct key *key = &groups->keys[groups->nr_keys++];

		*key = (struct key){ .recording = job->recording, .resolver = &job->resolver };
		if (!key__init(key, names->all[i], &job->columns[unit]))
			return false;
		groups->is_by_place &= key__is_of_place(key);
		if (!key->naming)
			align(&key->column, request);
	}
	request__for_each(request, &job->columns[unit], add_measure, groups);
	for (size_t i = 0; i < groups->nr_measures; i++)
		align(&groups->measures[i].column, request);
	groups->rows = (struct tuples)TUPLES(groups->nr_keys + 1, 1);
	groups->cells = (struct tuples)TUPLES(2, 1);
	groups->pmu = unit_table(unit)->pmu;
	return true;
}

static void start(struct job *job)
{
	const struct names *names = &job->options->keys;
	struct groups *units = job->state = new_array(NR_UNITS, sizeof(*units));
	bool any = false;

	if (names->count > MAX_KEYS)
		errx(EXIT_USAGE, "--by takes at most %d keys", MAX_KEYS);
	for (size_t i = 0; i < names->count; i++)
		key__require(names->all[i], job->recording, job->columns);
	request__require(&job->options->request, job->columns);
	for (enum unit unit = 0; unit < NR_UNITS; unit++)
		any |= job->columns[unit].count && start_unit(&units[unit], job, unit);
	if (!any)
		errx(EXIT_USAGE, "--by: no unit has all of these keys");
}

static size_t row_of(struct groups *groups, const struct sample *sample)
{
	uint64_t values[MAX_KEYS + 1], valid = 0;

	for (size_t i = 0; i < groups->nr_keys; i++) {
		if (key__value(&groups->keys[i], sample, &values[i]))
			valid |= 1 << i;
		else
			values[i] = 0;
	}
	values[groups->nr_keys] = valid;
	return tuples__add(&groups->rows, values);
}

static void add_to_row(struct groups *groups, size_t row, const struct sample *sample)
{
	++*tuples__extra(&groups->rows, row);
	groups->samples++;

	for (size_t i = 0; i < groups->nr_measures; i++) {
		const struct column *column = &groups->measures[i].column;
		const uint64_t cell[] = { row << MEASURE_BITS | i, column__value(column, sample) };

		if (column__valid(column, sample))
			++*tuples__extra(&groups->cells, tuples__add(&groups->cells, cell));
	}
}

static void add_by_place(struct job *job, struct groups *groups,
			 const struct sample *const *samples, size_t count)
{
	uint64_t addresses[BATCH_SIZE];

	for (size_t i = 0; i < count; i++) {
		const struct known_place *slot;

		addresses[i] = sample__address(job->recording, samples[i]);
		slot = resolver__slot(&job->resolver, samples[i]->context[CONTEXT_PID],
				      addresses[i]);
		__builtin_prefetch(&slot->address);
		__builtin_prefetch(&slot->place);
	}
	for (size_t i = 0; i < count; i++) {
		struct known_place *known =
			resolver__code(&job->resolver, samples[i]->context[CONTEXT_PID],
				       sample__time(samples[i]), addresses[i]);

		known->note = known->note ?: row_of(groups, samples[i]) + 1;
		add_to_row(groups, known->note - 1, samples[i]);
	}
}

static void add(struct job *job, const struct sample *const *samples, size_t count)
{
	struct groups *units = job->state;

	if (count && units[samples[0]->unit].is_by_place) {
		add_by_place(job, &units[samples[0]->unit], samples, count);
		return;
	}
	for (size_t i = 0; i < count; i++) {
		struct groups *groups = &units[samples[i]->unit];

		if (groups->pmu)
			add_to_row(groups, row_of(groups, samples[i]), samples[i]);
	}
}

const char *groups__key_text(const struct groups *groups, size_t row, size_t key)
{
	const uint64_t *values = tuples__row(&groups->rows, row);

	return values[groups->nr_keys] >> key & 1 ? key__format(&groups->keys[key], values[key])
						  : NULL;
}

uint64_t groups__samples(const struct groups *groups, size_t row)
{
	return *tuples__extra(&groups->rows, row);
}

struct tally groups__tally(const struct groups *groups, size_t row, size_t measure)
{
	const struct tuples *cells = &groups->cells;
	const uint64_t wanted = row << MEASURE_BITS | measure;
	const size_t size = cells->row_words * sizeof(uint64_t);
	struct tally tally = groups->measures[measure];

	for (size_t i = wanted ? count_up_to(cells->rows, cells->count, size, wanted - 1) : 0;
	     i < cells->count && *tuples__row(cells, i) == wanted; i++) {
		*append(tally.entries, tally.nr_entries) =
			(struct value_count){ tuples__row(cells, i)[1], *tuples__extra(cells, i) };
		tally.valid += *tuples__extra(cells, i);
	}
	if (tally.kind != TALLY_LATENCY)
		sort_array(tally.entries, tally.nr_entries, by_falling_count);
	return tally;
}

/* Rows with equally many samples stay in the order in which they first came. */
static int by_falling_samples(const void *left, const void *right, void *groups)
{
	size_t a = *(const size_t *)left, b = *(const size_t *)right;

	return COMPARE(groups__samples(groups, b), groups__samples(groups, a)) ?: COMPARE(a, b);
}

static void sort_rows(struct groups *groups, const struct ibs_options *options)
{
	size_t top = options->request.top ?: options->output == OUTPUT_TEXT ? TEXT_ROWS : SIZE_MAX;

	groups->order = new_array(groups->rows.count, sizeof(*groups->order));
	for (size_t i = 0; i < groups->rows.count; i++)
		groups->order[i] = i;
	qsort_r(groups->order, groups->rows.count, sizeof(size_t), by_falling_samples, groups);
	groups->nr_shown = MIN(top, groups->rows.count);
	tuples__sort(&groups->cells);
}

static void finish(struct job *job)
{
	struct groups *units = job->state;

	for (enum unit unit = 0; unit < NR_UNITS; unit++)
		sort_rows(&units[unit], job->options);
	if (job->options->output == OUTPUT_JSON)
		print_groups_json(job->recording, units);
	else if (job->options->output == OUTPUT_CSV)
		print_groups_csv(units);
	for (enum unit unit = 0; unit < NR_UNITS; unit++) {
		if (job->options->output == OUTPUT_TEXT && units[unit].pmu)
			print_groups_text(&units[unit]);
		tuples__free(&units[unit].rows);
		tuples__free(&units[unit].cells);
		free(units[unit].measures);
		free(units[unit].order);
	}
	free(units);
}

const struct view groups_view = { .start = start, .add = add, .finish = finish };
