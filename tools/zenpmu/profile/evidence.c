// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>
#include <zlib.h>

#include "base/text.h"
#include "evidence.h"

#define LONGEST_NAME_BYTES 200
#define SOURCE_DRAM 3
#define WORDS_OF(type) (sizeof(type) / sizeof(uint64_t))

const char *const evidence_keys[EVIDENCES] = {
	[TIME] = "time",   [MEMORY] = "memory",	      [REMOTE] = "remote",
	[TLB] = "tlb",	   [CONTENDED] = "contended", [MISPREDICTS] = "mispredicts",
	[FETCH] = "fetch",
};

enum field {
	LOAD,
	PREFETCH,
	MISS_CYCLES,
	TLB_CYCLES,
	L2_MISS,
	SOURCE,
	IS_REMOTE,
	ADDRESS,
	IS_MISPREDICTED,
	FETCH_CYCLES,
	IS_FETCHED,
	CODE_MISS,
	CODE_TLB_MISS,
	OP_CACHE_MISS,
	FETCH_L2_MISS,
	FIELDS
};

static const struct {
	enum unit unit;
	const char *name;
} fields[FIELDS] = {
	[LOAD] = { UNIT_OP, "LdOp" },
	[PREFETCH] = { UNIT_OP, "SwPf" },
	[MISS_CYCLES] = { UNIT_OP, "DcMissLat" },
	[TLB_CYCLES] = { UNIT_OP, "TlbRefillLat" },
	[L2_MISS] = { UNIT_OP, "L2Miss" },
	[SOURCE] = { UNIT_OP, "DataSrc" },
	[IS_REMOTE] = { UNIT_OP, "RmtNode" },
	[ADDRESS] = { UNIT_OP, "IbsDCLinAd" },
	[IS_MISPREDICTED] = { UNIT_OP, "OpBrnMisp" },
	[FETCH_CYCLES] = { UNIT_FETCH, "Lat" },
	[IS_FETCHED] = { UNIT_FETCH, "Comp" },
	[CODE_MISS] = { UNIT_FETCH, "IcMiss" },
	[CODE_TLB_MISS] = { UNIT_FETCH, "L1TlbMiss" },
	[OP_CACHE_MISS] = { UNIT_FETCH, "FetchOcMiss" },
	[FETCH_L2_MISS] = { UNIT_FETCH, "L2Miss" },
};

const char *function_name(const char *symbol)
{
	const char *offset = strstr(symbol, "+0x");

	if (offset)
		symbol = interned(*symbol == '[' ? "%.*s" : "[%.*s]", (int)(offset - symbol),
				  symbol);
	if (strlen(symbol) <= LONGEST_NAME_BYTES)
		return symbol;
	return interned("%s%08lx", brief(symbol, LONGEST_NAME_BYTES - 8),
			crc32(0, (const void *)symbol, strlen(symbol)));
}

void findings_init(struct findings *findings, struct job *job, const struct runs *runs)
{
	*findings = (struct findings){
		.runs = runs,
		.places = TUPLES(2, WORDS_OF(struct place_record) - 2),
		.sources = TUPLES(2, WORDS_OF(struct source_record) - 2),
		.data = TUPLES(2, 1),
		.weights_by_socket = new_array(runs->socket_count + 1, sizeof(double)),
		.modified = TUPLES(3, 2),
		.knows_sharing = sharing_is_possible(job->recording),
		.columns = new_array(FIELDS, sizeof(*findings->columns)),
	};
	for (enum field field = 0; field < FIELDS; field++)
		findings->columns[field] =
			columns_find(&job->columns[fields[field].unit], fields[field].name);
	stacks_init(&findings->stacks, job, UNIT_OP, findings->columns[MISS_CYCLES]);
	if (findings->knows_sharing)
		sharing_init(&findings->sharing, job);
}

static uint64_t field_of(const struct findings *findings, const struct sample *sample,
			 enum field field)
{
	const struct column *column = findings->columns[field];

	return column && column_valid(column, sample) ? column_value(column, sample) : 0;
}

static const char *source_of(const struct findings *findings, const struct sample *sample)
{
	uint64_t source = field_of(findings, sample, SOURCE);

	if (source == SOURCE_DRAM)
		return field_of(findings, sample, IS_REMOTE) ? "DRAM of another NUMA node"
							     : "DRAM of its own NUMA node";
	if (source)
		return column_label(findings->columns[SOURCE], source);
	return field_of(findings, sample, L2_MISS) ? "Not told" : "Its own L2 cache";
}

/* Nothing waits for a prefetch, and only a load tells how long its miss took. */
static void weigh_access(struct findings *findings, struct job *job, const struct sample *sample,
			 const struct place *place, uint64_t amounts[EVIDENCES])
{
	uint64_t cycles = field_of(findings, sample, MISS_CYCLES), address;
	size_t row;

	if (field_of(findings, sample, PREFETCH))
		return;
	cycles = cycles && field_of(findings, sample, LOAD) ? cycles : 0;
	amounts[TLB] = field_of(findings, sample, TLB_CYCLES);
	amounts[MEMORY] = cycles + amounts[TLB];
	if (!amounts[MEMORY])
		return;
	address = field_of(findings, sample, ADDRESS);
	if (address) {
		const char *data = resolver_data(&job->resolver, sample_task(sample),
						 sample_time(sample), address);

		row = tuples_add(&findings->data,
				 (uint64_t[]){ word_of(place->symbol), word_of(data) });
		*tuples_extra(&findings->data, row) += amounts[MEMORY] * sample->weight;
	}
	if (!cycles)
		return;
	if (field_of(findings, sample, IS_REMOTE))
		amounts[REMOTE] = cycles;
	row = tuples_add(&findings->sources,
			 (uint64_t[]){ word_of(source_of(findings, sample)), cycles });
	amount_add(&((struct source_record *)tuples_row(&findings->sources, row))->amount,
		   (struct amount){ 1, sample->weight });
}

static uint64_t fetch_wait_cycles(const struct findings *findings, const struct sample *sample)
{
	bool has_missed = field_of(findings, sample, CODE_MISS) ||
			  field_of(findings, sample, CODE_TLB_MISS) ||
			  field_of(findings, sample, OP_CACHE_MISS) ||
			  field_of(findings, sample, FETCH_L2_MISS);

	return has_missed && field_of(findings, sample, IS_FETCHED)
		       ? field_of(findings, sample, FETCH_CYCLES)
		       : 0;
}

/* -1 if the time is in none. */
static int run_of(const struct runs *runs, int64_t time_ns)
{
	int run = runs->count - 1;

	if (!runs->all->end_ns)
		return 0;
	while (run >= 0 && time_ns < runs->all[run].start_ns)
		run--;
	return run >= 0 && time_ns <= runs->all[run].end_ns ? run : -1;
}

static void add_to_sharing(struct findings *findings, const struct sample *sample,
			   const struct place *place, int run)
{
	size_t line = sharing_add(&findings->sharing, sample);
	double wait, *sums;

	if (line == SIZE_MAX || !sharing_is_contended(&findings->sharing, sample))
		return;
	wait = field_of(findings, sample, MISS_CYCLES) * sample->weight;
	sums = (double *)tuples_extra(
		&findings->modified,
		tuples_add(&findings->modified, (uint64_t[]){ line, word_of(place), run }));
	sums[0] += wait;
	sums[1] += wait * wait;
}

static void add_sample(struct findings *findings, struct job *job, const struct sample *sample)
{
	const uint64_t time = sample_time(sample);
	const int run = run_of(findings->runs, time);
	uint64_t amounts[EVIDENCES] = {};
	struct place_record *record;
	const struct place *place;

	if (run < 0)
		return;
	place = resolver_code(&job->resolver, sample_task(sample), time,
			      sample_address(job->recording, sample));
	if (sample->unit == UNIT_FETCH) {
		amounts[FETCH] = fetch_wait_cycles(findings, sample);
	} else {
		amounts[TIME] = 1;
		amounts[MISPREDICTS] = field_of(findings, sample, IS_MISPREDICTED);
		weigh_access(findings, job, sample, place, amounts);
		amount_add(&findings->by_run[run], (struct amount){ 1, sample->weight });
		stacks_add(&findings->stacks, job, sample);
		if (sample->context[CONTEXT_CPU] < (uint64_t)findings->runs->cpu_count)
			findings->weights_by_socket
				[findings->runs->socket_of[sample->context[CONTEXT_CPU]]] +=
				sample->weight;
	}
	if (findings->knows_sharing)
		add_to_sharing(findings, sample, place, run);

	record = (struct place_record *)tuples_row(
		&findings->places,
		tuples_add(&findings->places, (uint64_t[]){ word_of(place), run }));
	record->samples += amounts[TIME];
	for (enum evidence kind = 0; kind < EVIDENCES; kind++) {
		double amount = amounts[kind] * sample->weight;

		record->amounts[kind] += amounts[kind] * sample->weight;
		findings->totals[kind] += amount;
		findings->squares[kind] += amount * amount;
	}
}

/* Each sample takes a row of several large tables, and would wait for memory at each. */
static void prefetch(struct findings *findings, struct job *job,
		     const struct sample *const *samples, size_t count)
{
	uint64_t addresses[BATCH_SIZE], places[BATCH_SIZE][2], frames[BATCH_SIZE][2];

	for (size_t i = 0; i < count; i++) {
		addresses[i] = sample_address(job->recording, samples[i]);
		__builtin_prefetch(
			recent_place(&job->resolver, sample_task(samples[i]), addresses[i]));
	}
	for (size_t i = 0; i < count; i++) {
		const struct place *place =
			recent_place(&job->resolver, sample_task(samples[i]), addresses[i])->place;

		__builtin_prefetch(place);
		places[i][0] = word_of(place);
		places[i][1] = run_of(findings->runs, sample_time(samples[i]));
		frames[i][0] = findings->stacks.last_root;
		frames[i][1] = word_of(place);
	}
	tuples_prefetch(&findings->places, *places, 2, count);
	tuples_prefetch(&findings->stacks.frames, *frames, 2, count);
	if (findings->knows_sharing)
		sharing_prefetch(&findings->sharing, samples, count);
}

void findings_add(struct findings *findings, struct job *job, const struct sample *const *samples,
		  size_t count)
{
	if (count)
		prefetch(findings, job, samples, count);
	for (size_t i = 0; i < count; i++)
		add_sample(findings, job, samples[i]);
}

/* A thread also finds its own modified lines in the L3 cache, so only those of several threads count. */
void findings_finish(struct findings *findings)
{
	struct tuples shared = TUPLES(1, 0);

	if (findings->knows_sharing)
		sharing_finish(&findings->sharing);
	for (size_t i = 0; i < findings->sharing.nr_lines; i++)
		tuples_add(&shared, &findings->sharing.lines[i].accesses->line);
	for (size_t i = 0; i < findings->modified.count; i++) {
		const uint64_t *key = tuples_row(&findings->modified, i);
		const double *sums = (double *)tuples_extra(&findings->modified, i);
		struct place_record *record = (void *)tuples_row(
			&findings->places, tuples_find(&findings->places, key + 1));

		if (tuples_find(&shared, key) == SIZE_MAX)
			continue;
		record->amounts[CONTENDED] += sums[0];
		findings->totals[CONTENDED] += sums[0];
		findings->squares[CONTENDED] += sums[1];
	}
	tuples_free(&shared);
}

void findings_free(struct findings *findings)
{
	tuples_free(&findings->places);
	tuples_free(&findings->sources);
	tuples_free(&findings->data);
	tuples_free(&findings->modified);
	tuples_free(&findings->stacks.frames);
	if (findings->knows_sharing)
		sharing_free(&findings->sharing);
	free(findings->weights_by_socket);
	free(findings->columns);
}
