// SPDX-License-Identifier: GPL-2.0-only
/*
 * A load is contended if it missed its own L1 and L2, and got its line from a cache that had
 * modified it. The preview finds the lines of such loads, so that only their accesses are kept.
 */
#include <sys/param.h>

#include "sharing.h"

#define LINE_BYTES 64
/* With so many, bytes that a thread uses in three accesses of ten are missed once in 35 times. */
#define ENOUGH_SAMPLES 10
#define KEY_WORDS (offsetof(struct access, samples) / sizeof(uint64_t))
#define ACCESS_WORDS (sizeof(struct access) / sizeof(uint64_t))

enum { SOURCE_OWN_CCX = 1, SOURCE_OTHER_NODE = 5 };
enum { STATE_MODIFIED };
enum { USED_BYTES, SAMPLES };

enum part { LOAD, STORE, LINEAR, PHYSICAL, WIDTH, MISS, STATE, SOURCE, LATENCY, SYMBOL, DATA, CCX };

static const char *const part_names[SHARING_PARTS] = {
	[LOAD] = "LdOp",	 [STORE] = "StOp",
	[LINEAR] = "IbsDCLinAd", [PHYSICAL] = "IbsDCPhysAd",
	[WIDTH] = "OpMemWidth",	 [MISS] = "L2Miss",
	[STATE] = "CacheHitSt",	 [SOURCE] = "DataSrc",
	[LATENCY] = "DcMissLat", [SYMBOL] = "sym",
	[DATA] = "data",	 [CCX] = "ccx",
};

bool sharing_is_possible(const struct recording *recording)
{
	return recording->machine_facts & IBS_ZEN4_EXTENSIONS && !recording->is_of_clock &&
	       recording_has(recording, PERF_SAMPLE_CPU);
}

void sharing_init(struct sharing *sharing, struct job *job)
{
	/* Earlier parts have one source for every cache of a node, the core's own L3 included. */
	if (!(job->recording->machine_facts & IBS_ZEN4_EXTENSIONS))
		errx(EXIT_FAILURE,
		     "--sharing needs the data sources of Zen 4 or later, and %s has older ones",
		     job->recording->name);
	for (size_t i = 0; i < SHARING_PARTS; i++) {
		key_require(job, part_names[i], "--sharing");
		key_init(&sharing->parts[i], job, UNIT_OP, part_names[i]);
	}
	sharing->contended_lines = (struct tuples)TUPLES(2, 0);
	sharing->accesses = (struct tuples)TUPLES(KEY_WORDS, ACCESS_WORDS - KEY_WORDS);
}

static uint64_t value_or(const struct sharing *sharing, enum part part, const struct sample *sample,
			 uint64_t otherwise)
{
	uint64_t value;

	return key_value(&sharing->parts[part], sample, &value) ? value : otherwise;
}

/* Without the physical address, a line can only be told within one process. */
static bool find_line(const struct sharing *sharing, const struct sample *sample, uint64_t line[2])
{
	uint64_t linear, physical;

	if (sample->unit != UNIT_OP || !key_value(&sharing->parts[LINEAR], sample, &linear))
		return false;
	physical = value_or(sharing, PHYSICAL, sample, 0);
	line[0] = (physical ?: linear) / LINE_BYTES;
	line[1] = physical ? UINT64_MAX : sample->context[CONTEXT_PID];
	return true;
}

bool sharing_is_contended(const struct sharing *sharing, const struct sample *sample)
{
	return value_or(sharing, LOAD, sample, 0) && value_or(sharing, MISS, sample, 0) &&
	       value_or(sharing, STATE, sample, UINT64_MAX) == STATE_MODIFIED;
}

void sharing_preview(struct sharing *sharing, const struct sample *sample)
{
	uint64_t line[2];

	if (find_line(sharing, sample, line) && sharing_is_contended(sharing, sample))
		tuples_add(&sharing->contended_lines, line);
}

static void enter_accesses(struct sharing *sharing)
{
	struct tuples *table = &sharing->accesses;

	tuples_prefetch(table, &sharing->waiting->line, ACCESS_WORDS, sharing->nr_waiting);
	for (size_t i = 0; i < sharing->nr_waiting; i++) {
		const struct access *one = &sharing->waiting[i];
		struct access *sum = (void *)tuples_row(table, tuples_add(table, &one->line));

		sum->address = sum->samples ? MIN(sum->address, one->address) : one->address;
		sum->samples++;
		for (enum distance distance = 0; distance < NR_DISTANCES; distance++)
			sum->contended[distance] += one->contended[distance];
		sum->cycles += one->cycles;
		sum->weighted_cycles += one->weighted_cycles;
	}
	sharing->nr_waiting = 0;
}

static void add_access(struct sharing *sharing, const struct sample *sample, size_t line)
{
	const uint64_t address = value_or(sharing, LINEAR, sample, 0), first = address % LINE_BYTES;
	const uint64_t source = value_or(sharing, SOURCE, sample, 0);
	struct access *access = &sharing->waiting[sharing->nr_waiting];

	*access = (struct access){
		.line = line,
		.first_byte = first,
		.last_byte = MIN(first + value_or(sharing, WIDTH, sample, 1), LINE_BYTES) - 1,
		.loads = value_or(sharing, LOAD, sample, 0),
		.stores = value_or(sharing, STORE, sample, 0),
		.ccx = value_or(sharing, CCX, sample, NO_CCX),
		.pid = sample->context[CONTEXT_PID],
		.tid = sample->context[CONTEXT_TID],
		.symbol = value_or(sharing, SYMBOL, sample, 0),
		.data = value_or(sharing, DATA, sample, 0),
		.address = address - first,
	};
	if (!access->loads && !access->stores)
		return;
	if (sharing_is_contended(sharing, sample)) {
		access->contended[source == SOURCE_OWN_CCX	? IN_OWN_CCX
				  : source == SOURCE_OTHER_NODE ? IN_OTHER_NODE
								: IN_OTHER_CCX] = 1;
		access->cycles = value_or(sharing, LATENCY, sample, 0);
		access->weighted_cycles = access->cycles * sample->weight;
	}
	if (++sharing->nr_waiting == BATCH_SIZE)
		enter_accesses(sharing);
}

void sharing_prefetch(const struct sharing *sharing, const struct sample *const *samples,
		      size_t count)
{
	uint64_t lines[BATCH_SIZE][2];
	size_t found = 0;

	for (size_t i = 0; i < count; i++)
		found += find_line(sharing, samples[i], lines[found]);
	tuples_prefetch(&sharing->contended_lines, *lines, 2, found);
}

size_t sharing_add(struct sharing *sharing, const struct sample *sample)
{
	uint64_t key[2];
	size_t line = find_line(sharing, sample, key) ? tuples_find(&sharing->contended_lines, key)
						      : SIZE_MAX;

	if (line != SIZE_MAX)
		add_access(sharing, sample, line);
	return line;
}

static uint64_t bytes_of(const struct access *access)
{
	return UINT64_MAX >> (LINE_BYTES - 1 - access->last_byte) & UINT64_MAX
									    << access->first_byte;
}

/*
 * Sharing is true if a thread uses a byte that another writes, and false if it loses the line for a
 * byte that it never uses. A few samples cannot show a "never". Returns the number of threads.
 */
static size_t judge(struct shared_line *line)
{
	static const char *const verdicts[2][2] = { { "unknown", "false" }, { "true", "both" } };
	uint64_t written = 0, used_by_any = 0, used_by_several = 0, used_by_all = UINT64_MAX;
	struct tuples threads = TUPLES(1, 2);

	for (const struct access *at = line->accesses; at < line->accesses + line->nr_accesses;
	     at++) {
		uint64_t *thread = tuples_extra(&threads, tuples_add(&threads, &at->tid));

		thread[USED_BYTES] |= bytes_of(at);
		thread[SAMPLES] += at->samples;
		written |= at->stores ? bytes_of(at) : 0;
	}
	for (size_t i = 0; i < threads.count; i++) {
		uint64_t used = tuples_extra(&threads, i)[USED_BYTES];

		used_by_several |= used & used_by_any;
		used_by_any |= used;
		if (tuples_extra(&threads, i)[SAMPLES] >= ENOUGH_SAMPLES)
			used_by_all &= used;
	}
	line->verdict = verdicts[!!(written & used_by_several)][!!(written & ~used_by_all)];
	if (!(written & (used_by_several | ~used_by_all)))
		line->doubt = written ? "too few samples" : "no store was sampled";
	tuples_free(&threads);
	return threads.count;
}

/* Of the accesses from @first on that are to one line. */
static struct shared_line add_up(const struct access *first, const struct access *end)
{
	struct shared_line line = { .accesses = first, .address = first->address };

	for (const struct access *at = first; at < end && at->line == first->line; at++) {
		for (enum distance distance = 0; distance < NR_DISTANCES; distance++)
			line.contended[distance] += at->contended[distance];
		line.address = MIN(line.address, at->address);
		line.cycles += at->cycles;
		line.weighted_cycles += at->weighted_cycles;
		line.nr_accesses++;
	}
	return line;
}

static int by_falling_cycles(const void *left, const void *right)
{
	const struct shared_line *a = left, *b = right;

	return COMPARE(b->weighted_cycles, a->weighted_cycles) ?: COMPARE(a->accesses, b->accesses);
}

void sharing_finish(struct sharing *sharing)
{
	struct shared_line line;

	enter_accesses(sharing);
	tuples_sort(&sharing->accesses);
	for (size_t i = 0; i < sharing->accesses.count; i += line.nr_accesses) {
		const struct access *all = (struct access *)sharing->accesses.rows;

		line = add_up(all + i, all + sharing->accesses.count);
		/* A thread also finds its own modified lines in the L3 cache. */
		if ((judge(&line) > 1 && line.contended[IN_OWN_CCX]) ||
		    line.contended[IN_OTHER_CCX] || line.contended[IN_OTHER_NODE]) {
			*append(sharing->lines, sharing->nr_lines) = line;
			sharing->weighted_cycles += line.weighted_cycles;
		}
	}
	sort_array(sharing->lines, sharing->nr_lines, by_falling_cycles);
}

void sharing_free(struct sharing *sharing)
{
	free(sharing->lines);
	tuples_free(&sharing->contended_lines);
	tuples_free(&sharing->accesses);
}
