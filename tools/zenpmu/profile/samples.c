// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>
#include <sys/param.h>

#include "base/array.h"
#include "base/text.h"
#include "flame.h"
#include "functions.h"
#include "ibs/run.h"
#include "samples.h"

#define MOST_CONTENDED_LINES 20
#define MOST_ACCESSES 12

struct description {
	json_t *profile;
	const struct runs *runs;
	bool only_user_code;
	struct findings findings;
};

/* The profile says itself what has no names. */
static void start(struct job *job)
{
	struct description *description = job->state;

	if (!job->columns[UNIT_OP].count)
		errx(EXIT_FAILURE, "%s has no samples of ibs_op or of cpu-clock",
		     job->recording->name);
	key_require(job, "sym", "a profile");
	job->resolver.is_quiet = true;
	findings_init(&description->findings, job, description->runs);
}

static void preview(struct job *job, const struct sample *const *samples, size_t count)
{
	struct findings *findings = &((struct description *)job->state)->findings;

	for (size_t i = 0; findings->knows_sharing && i < count; i++)
		sharing_preview(&findings->sharing, samples[i]);
}

static void add(struct job *job, const struct sample *const *samples, size_t count)
{
	findings_add(&((struct description *)job->state)->findings, job, samples, count);
}

static json_t *describe_evidence(const struct findings *findings)
{
	json_t *all = json_object();

	for (enum evidence kind = 0; kind < EVIDENCES; kind++) {
		double total = findings->totals[kind];

		json_object_set_new(all, evidence_keys[kind],
				    json_pack("{s:f, s:f}", "total", total, "effective_samples",
					      total ? total * total / findings->squares[kind] : 0));
	}
	return all;
}

/* @records are those of one source, by rising latency. */
static json_t *describe_source(const struct source_record *records, size_t count, double all_cycles)
{
	struct amount all = {};
	uint64_t below = 0, median = 0, high = 0;
	double cycles = 0;

	for (size_t i = 0; i < count; i++) {
		amount_add(&all, records[i].amount);
		cycles += (double)records[i].latency_cycles * records[i].amount.weight;
	}
	for (size_t i = 0; i < count; below += records[i++].amount.weight) {
		median = below < 0.5 * all.weight ? records[i].latency_cycles : median;
		high = below < 0.99 * all.weight ? records[i].latency_cycles : high;
	}
	return json_pack("{s:s, s:I, s:f, s:f, s:I, s:I}", "name", pointer_of(records->source),
			 "samples", (json_int_t)all.samples, "share", cycles / all_cycles,
			 "mean_cycles", cycles / all.weight, "p50_cycles", (json_int_t)median,
			 "p99_cycles", (json_int_t)high);
}

static json_t *describe_sources(struct findings *findings)
{
	const struct source_record *records;
	json_t *all = json_array();

	tuples_sort(&findings->sources);
	records = (const void *)findings->sources.rows;
	for (size_t first = 0, end = 0; first < findings->sources.count; first = end) {
		while (end < findings->sources.count &&
		       records[end].source == records[first].source)
			end++;
		json_array_append_new(
			all, describe_source(records + first, end - first,
					     findings->totals[MEMORY] - findings->totals[TLB]));
	}
	return all;
}

static const char *name_of(uint64_t word)
{
	return word ? function_name(pointer_of(word)) : UNKNOWN;
}

/* It has no address, since one of the kernel's is a secret and a page is made to be passed on. */
static json_t *describe_line(const struct shared_line *line, double all_cycles)
{
	const struct access *costliest = line->accesses;
	json_t *accesses = json_array();

	for (const struct access *at = line->accesses; at < line->accesses + line->nr_accesses;
	     at++) {
		costliest = at->weighted_cycles > costliest->weighted_cycles ? at : costliest;
		if (json_array_size(accesses) < MOST_ACCESSES)
			json_array_append_new(accesses,
					      json_pack("{s:i, s:i, s:s, s:i, s:s, s:i}",
							"first_byte", (int)at->first_byte,
							"last_byte", (int)at->last_byte, "access",
							!at->stores ? "read"
							: at->loads ? "update"
								    : "write",
							"tid", (int)at->tid, "function",
							name_of(at->symbol), "samples",
							(int)at->samples));
	}
	return json_pack("{s:s, s:s, s:s, s:f, s:o}", "sharing", line->verdict, "data",
			 name_of(costliest->data), "function", name_of(costliest->symbol), "share",
			 line->weighted_cycles / all_cycles, "accesses", accesses);
}

static json_t *describe_contention(const struct findings *findings)
{
	json_t *all = json_array();

	for (size_t i = 0; i < MIN(findings->sharing.nr_lines, MOST_CONTENDED_LINES); i++)
		json_array_append_new(all, describe_line(&findings->sharing.lines[i],
							 findings->totals[MEMORY] ?: 1));
	return all;
}

/* Its values are the cost of a mean run, and the share of the cycles that misses took. */
static json_t *describe_stacks(const struct findings *findings, double cost, double kernel_cost)
{
	struct tuples named = stacks_by_name(&findings->stacks), flame = NO_FLAME;
	uint64_t *homes = new_array(named.count + 1, sizeof(*homes));
	double latency = 0;

	for (size_t i = 0; i < named.count; i++)
		latency += frame_at(&named, i)->latency;
	for (size_t i = 0; i < named.count; i++) {
		const struct frame *frame = frame_at(&named, i);
		const char *name = function_name(pointer_of(frame->what));

		homes[i + 1] = flame_add(&flame, homes[frame->caller], name, 0,
					 cost * frame->amount.weight / findings->totals[TIME]);
		flame_add(&flame, homes[frame->caller], name, 1, frame->latency / (latency ?: 1));
	}
	flame_add(&flame, 0, intern(KERNEL_FUNCTION), 0, kernel_cost);
	free(homes);
	tuples_free(&named);
	return describe_flame(&flame);
}

/* CPU time is counted exactly. The samples only divide it, unless they are all that there is. */
static const char *find_costs(const struct description *description,
			      const struct recording *recording, double *costs)
{
	const struct runs *runs = description->runs;
	bool is_counted = false;

	for (int run = 0; run < runs->count; run++)
		is_counted |= runs->all[run].cpu_s > 0;
	for (int run = 0; run < runs->count; run++)
		costs[run] = is_counted ? runs->all[run].cpu_s
					: description->findings.by_run[run].weight /
						  (recording->is_of_clock ? 1e9 : 1);
	return is_counted || recording->is_of_clock ? "seconds"
						    : recording_basis(recording, UNIT_OP);
}

static void add_kernel(json_t *functions, const struct runs *runs, double share)
{
	json_t *costs = json_array();
	size_t place = 0;

	for (int run = 0; run < runs->count; run++)
		json_array_append_new(costs, json_real(runs->all[run].kernel_s));
	while (number_in(json_array_get(functions, place), "shares.time") >= share)
		place++;
	json_array_insert_new(functions, place,
			      json_pack("{s:s, s:s, s:i, s:o, s:{s:f}, s:[]}", "name",
					KERNEL_FUNCTION, "object", "", "samples", 0, "costs", costs,
					"shares", "time", share, "lines"));
}

static void add_time_to_sockets(json_t *sockets, const struct findings *findings)
{
	json_t *socket;
	size_t i;

	json_array_foreach(sockets, i, socket)
		json_object_set_new(
			socket, "time_share",
			json_real(findings->weights_by_socket[i] / (findings->totals[TIME] ?: 1)));
}

static void finish(struct job *job)
{
	struct description *description = job->state;
	struct findings *findings = &description->findings;
	const struct runs *runs = description->runs;
	double costs[MOST_RUNS], scales[MOST_RUNS], mean_cost = 0, mean_unsampled = 0;
	const char *unit = find_costs(description, job->recording, costs);
	json_t *described = json_array(), *functions;
	json_int_t samples = 0;

	for (int i = 0; i < runs->count; i++) {
		double unsampled =
			description->only_user_code ? MIN(runs->all[i].kernel_s, costs[i]) : 0;
		int64_t elapsed_ns = runs->all[i].end_ns - runs->all[i].start_ns;

		if (!elapsed_ns && findings->by_run[i].samples)
			elapsed_ns = findings->stacks.last_time - findings->stacks.first_time;
		scales[i] = (costs[i] - unsampled) / (findings->by_run[i].weight ?: 1);
		mean_cost += costs[i] / runs->count;
		mean_unsampled += unsampled / runs->count;
		samples += findings->by_run[i].samples;
		json_array_append_new(described,
				      json_pack("{s:f, s:f, s:I}", "elapsed_s", elapsed_ns / 1e9,
						"cost", costs[i], "samples",
						(json_int_t)findings->by_run[i].samples));
	}
	findings_finish(findings);
	add_time_to_sockets(member(description->profile, "sockets"), findings);
	json_object_set_new(description->profile, "evidence", describe_evidence(findings));
	/* The shares of the time are of all of it, also where the kernel has no samples. */
	if (mean_unsampled)
		findings->totals[TIME] *=
			mean_cost / MAX(mean_cost - mean_unsampled, 1e-9 * mean_cost);
	functions = describe_functions(findings, scales);
	if (mean_unsampled)
		add_kernel(functions, runs, mean_unsampled / mean_cost);
	if (!member(description->profile, "host"))
		json_object_set_new(description->profile, "host",
				    json_pack("{s:s*, s:s*}", "processor", job->recording->cpuid,
					      "kernel", job->recording->release));
	json_object_set_new(description->profile, "sampling",
			    json_pack("{s:s, s:b, s:s, s:I, s:I}", "event",
				      job->recording->is_of_clock ? "clock" : "ibs",
				      "only_user_code", description->only_user_code, "cost_unit",
				      unit, "samples", samples, "lost",
				      (json_int_t)job->recording->lost));
	json_object_set_new(description->profile, "runs", described);
	json_object_set_new(description->profile, "functions", functions);
	json_object_set_new(description->profile, "sources", describe_sources(findings));
	json_object_set_new(description->profile, "contended_lines", describe_contention(findings));
	json_object_set_new(description->profile, "flame",
			    describe_stacks(findings, mean_cost, mean_unsampled));
	findings_free(findings);
}

void describe_samples(json_t *profile, const char *path, const struct runs *runs,
		      bool only_user_code)
{
	static const struct ibs_view view = { .needs_names = true,
					      .takes_clock = true,
					      .start = start,
					      .preview = preview,
					      .add = add,
					      .finish = finish };
	struct description description = { profile, runs, .only_user_code = only_user_code };
	struct ibs_options options = DEFAULT_IBS_OPTIONS;

	options.path = path;
	ibs_run(&options, &view, &description);
}
