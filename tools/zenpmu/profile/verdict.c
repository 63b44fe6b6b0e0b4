// SPDX-License-Identifier: GPL-2.0-only
/*
 * The counters say how much is lost, and to what. The samples say where, and which kind of waiting
 * for memory it is. A loss counts only if it is above its threshold by more than its error.
 */
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "culprit.h"
#include "metrics/figures.h"
#include "verdict.h"

#define MOSTLY 0.5
/* So much of the waiting for memory has to be of one kind for that kind to be named. */
#define MAIN_PART 0.4
#define LEAST_MEMORY_SAMPLES 20
#define LEAST_SAMPLES 100
#define LEAST_UNNAMED_SHARE 0.05
/* STREAM reaches 65 to 85% of the peak. */
#define SATURATED_PERCENT 65
/* The estimate has no writes, so the scope's own traffic may be twice as much. */
#define MOST_OWN_READS 0.15
/* On Zen 4 it also lacks prefetches, but no thread moves more than this. */
#define THREAD_MB_PER_S 30000

struct cause {
	const char *key;
	/* What locates it, what a function then has a part of, and what it does with its data. */
	const char *evidence, *part, *verb, *after_data;
	const char *loss, *next;
};

static const struct cause cache_misses = {
	.key = "cache-misses",
	.evidence = "memory",
	.part = "that wait",
	.verb = "reads",
	.after_data = " and misses the caches",
	.loss = "waiting for memory",
	.next = "Make that data smaller or read it in order, so that it stays in the caches or is prefetched.",
};

static const struct cause remote_memory = {
	.key = "remote-memory",
	.evidence = "remote",
	.part = "the remote wait",
	.verb = "reads",
	.after_data = " from another NUMA node",
	.loss = "waiting for memory, much of it remote",
	.next = "Keep the threads and their memory on one node, as with numactl --cpunodebind=0 --membind=0, or let each thread fill its own data.",
};

static const struct cause tlb_misses = {
	.key = "tlb-misses",
	.evidence = "tlb",
	.part = "the wait for the TLB",
	.verb = "touches too many pages of",
	.loss = "waiting for memory, much of it for TLB misses",
	.next = "Put that data on huge pages, with madvise(MADV_HUGEPAGE) or GLIBC_TUNABLES=glibc.malloc.hugetlb=1.",
};

static const struct cause false_sharing = {
	.key = "false-sharing",
	.evidence = "contended",
	.part = "that wait",
	.verb = "uses",
	.loss = "to false sharing: threads take a cache line from each other for different bytes",
	.next = "Give each thread's data a cache line of its own: align it to 64 bytes.",
};

static const struct cause sharing = {
	.key = "sharing",
	.evidence = "contended",
	.part = "that wait",
	.verb = "uses",
	.loss = "waiting for cache lines that other threads have written",
	.next = "Let the threads write shared data less often, such as with a counter for each, or keep them on one CCX.",
};

static const struct cause noisy_neighbour = {
	.key = "noisy-neighbour",
	.evidence = "memory",
	.part = "that wait",
	.loss = "waiting for memory that other programs saturate",
	.next = "Find them with 'zenpmu stat --sort memory', and move them or this program to another socket or host.",
};

static const struct cause bandwidth = {
	.key = "memory-bandwidth",
	.evidence = "memory",
	.part = "that wait",
	.verb = "reads",
	.loss = "waiting for memory whose bandwidth is near its limit",
	.next = "Move fewer bytes, or spread the data over more memory channels. 'zenpmu stat --sort memory' shows who reads most.",
};

static const struct cause unknown_memory = {
	.key = "memory",
	.evidence = "memory",
	.part = "that wait",
	.loss = "waiting for memory",
	.next = "To learn why the loads wait, profile for longer.",
};

static const struct cause memory_without_ibs = {
	.key = "memory",
	.evidence = "memory",
	.loss = "waiting for memory",
	.next = "Look at the data that this line reads. Only a machine with IBS can tell why its loads wait.",
};

static const struct cause mispredicts = {
	.key = "mispredicted-branches",
	.evidence = "mispredicts",
	.part = "that loss",
	.loss = "to mispredicted branches",
	.next = "Make that branch predictable, as by sorting its input, or compute the result without a branch.",
};

static const struct cause restarts = {
	.key = "restarts",
	.evidence = "time",
	.part = "the time",
	.loss = "to restarts of the pipeline",
	.next = "Look there for code that changes itself, and for data that other threads write meanwhile.",
};

static const struct cause front_end = {
	.key = "front-end",
	.evidence = "fetch",
	.part = "the wait for code",
	.loss = "in the front end, which cannot supply instructions fast enough",
	.next = "Make the hot code smaller and keep it together: build with profile-guided or link-time optimisation.",
};

static const struct cause smt = {
	.key = "smt",
	.evidence = "time",
	.part = "the time",
	.loss = "to the core's other thread (SMT)",
	.next = "Give the busy threads whole cores, as with taskset on one thread of each core. 'zenpmu top' shows who else runs there.",
};

static const struct cause execution = {
	.key = "execution",
	.evidence = "time",
	.part = "the time",
	.loss = "waiting for the results of slow or dependent instructions",
	.next = "Look there for divisions and for long chains of operations that depend on each other.",
};

static bool is_known(const json_t *profile, const char *path)
{
	return member(member(profile, path), "value");
}

static double share_of(const json_t *profile, const char *key)
{
	return number_in(profile, interned("figures.%s.value", key));
}

static double error_of(const json_t *profile, const char *key)
{
	return number_in(profile, interned("figures.%s.error", key));
}

/* By how much the figure is above its threshold, and so is its parent, if it has one. */
static double excess_of(const json_t *profile, const char *key, double errors)
{
	const struct figure *figure = figures;
	double excess;

	while (strcmp(figure->key, key))
		figure++;
	excess = share_of(profile, key) + errors * error_of(profile, key) - figure->threshold;
	return figure->parent && excess_of(profile, figure->parent, errors) <= 0 ? 0 : excess;
}

static double part_of_memory(const json_t *profile, const char *evidence)
{
	return number_in(profile, interned("evidence.%s.total", evidence)) /
	       number_in(profile, "evidence.memory.total");
}

static double busy_cpus(const json_t *profile)
{
	return mean_of_runs(profile, "cost") / (mean_of_runs(profile, "elapsed_s") ?: 1);
}

static bool others_saturate(const json_t *profile)
{
	double traffic = number_in(profile, "machine.read_mb_per_s.value") +
			 number_in(profile, "machine.write_mb_per_s.value");

	if (number_in(profile, "host.zen") < 5 &&
	    busy_cpus(profile) * THREAD_MB_PER_S > traffic / 2)
		return false;
	return strcmp(text_in(profile, "scope.kind"), "machine") &&
	       is_known(profile, "figures." READS_KEY) &&
	       share_of(profile, READS_KEY) + error_of(profile, READS_KEY) <
		       MOST_OWN_READS * traffic;
}

static bool is_mostly_false(const json_t *lines)
{
	double balance = 0;
	json_t *line;
	size_t i;

	json_array_foreach(lines, i, line)
		balance += number_in(line, "share") *
			   (strcmp(text_in(line, "sharing"), "false") ? -1 : 1);
	return balance > 0;
}

static bool runs_on_full_sockets(const json_t *profile)
{
	double share = 0;
	json_t *socket;
	size_t i;

	json_array_foreach(member(profile, "sockets"), i, socket) {
		if (number_in(socket, "of_peak_percent.value") >= SATURATED_PERCENT)
			share += number_in(socket, "time_share");
	}
	return share >= MAIN_PART;
}

static const struct cause *why_memory(const json_t *profile)
{
	bool has_samples =
		number_in(profile, "evidence.memory.effective_samples") >= LEAST_MEMORY_SAMPLES;

	if (has_samples && part_of_memory(profile, "contended") >= MAIN_PART)
		return is_mostly_false(member(profile, "contended_lines")) ? &false_sharing
									   : &sharing;
	if (has_samples && part_of_memory(profile, "remote") >= MAIN_PART)
		return &remote_memory;
	if (has_samples && part_of_memory(profile, "tlb") >= MAIN_PART)
		return &tlb_misses;
	if (runs_on_full_sockets(profile))
		return others_saturate(profile) ? &noisy_neighbour : &bandwidth;
	if (!strcmp(text_in(profile, "sampling.event"), "clock"))
		return &memory_without_ibs;
	return has_samples ? &cache_misses : &unknown_memory;
}

static json_t *finding(const char *cause, const struct culprit *culprit, const char *text,
		       const char *next)
{
	return json_pack("{s:s, s:s, s:s, s:O*, s:s*}", "cause", cause, "text", text, "next", next,
			 "function", member(culprit->function, "name"), "line",
			 *culprit->line ? culprit->line : NULL);
}

struct loss {
	const char *key;
	const struct cause *cause;
	double percent;
};

static json_t *describe_loss(const json_t *profile, const struct loss *loss)
{
	const struct cause *cause = loss->cause;
	struct culprit culprit = find_culprit(profile, cause->evidence);
	const char *part = cause->part, *data = data_text(text_in(culprit.function, "data"));

	if (!culprit.function) {
		culprit = find_culprit(profile, "time");
		part = "the time";
	}
	return finding(cause->key, &culprit,
		       interned("%.0f%% (+-%.0f) of the core's capacity is lost %s; %s%s.",
				loss->percent, error_of(profile, loss->key) + 0.5, cause->loss,
				culprit_text(&culprit, part),
				cause->verb && data ? interned(", which %s %s%s", cause->verb, data,
							       cause->after_data ?: "")
						    : ""),
		       cause->next);
}

static int largest_first(const void *left, const void *right)
{
	return COMPARE(((const struct loss *)right)->percent, ((const struct loss *)left)->percent);
}

/* Returns whether some other loss may be above its threshold, for all that is known. */
static bool add_losses(json_t *findings, const json_t *profile)
{
	struct loss losses[] = {
		{ "backend_memory_percent", .cause = why_memory(profile) },
		{ "backend_core_percent", .cause = &execution },
		{ "frontend_bound_percent", .cause = &front_end },
		{ "bad_speculation_percent",
		  .cause = share_of(profile, "restarts_percent") >
					   share_of(profile, "mispredicts_percent")
				   ? &restarts
				   : &mispredicts },
		{ "smt_contention_percent", .cause = &smt },
	};
	bool is_open = false;

	for (size_t i = 0; i < COUNT_OF(losses); i++)
		losses[i].percent = share_of(profile, losses[i].key);
	qsort(losses, COUNT_OF(losses), sizeof(*losses), largest_first);
	for (size_t i = 0; i < COUNT_OF(losses); i++) {
		if (excess_of(profile, losses[i].key, -1) > 0)
			json_array_append_new(findings, describe_loss(profile, &losses[i]));
		else
			is_open |= excess_of(profile, losses[i].key, 1) > 0;
	}
	return is_open || !is_known(profile, "figures.smt_contention_percent") ||
	       (excess_of(profile, "backend_bound_percent", 1) > 0 &&
		!is_known(profile, "figures.backend_memory_percent"));
}

static bool is_mostly_not_running(const json_t *profile)
{
	const char *kind = text_in(profile, "scope.kind");

	return strcmp(kind, "machine") && strcmp(kind, "recording") &&
	       !strcmp(text_in(profile, "sampling.cost_unit"), "seconds") &&
	       busy_cpus(profile) < MOSTLY;
}

static json_t *describe_no_loss(const json_t *profile, const struct culprit *busiest, bool is_open)
{
	const char *missing = text_in(profile, "figures.frontend_bound_percent.missing"),
		   *where = culprit_text(busiest, time_word(profile));
	bool cannot_count = !member(profile, "figures") ||
			    (*missing && strcmp(missing, "unsure") && strcmp(missing, "idle"));
	double samples = number_in(profile, "sampling.samples");

	if (!is_open)
		return finding(
			"none", busiest,
			interned(
				"Nothing stands out: %.0f%% of the core's capacity does useful work, and no loss is above its threshold; %s.",
				share_of(profile, "retiring_percent"), where),
			"To make it faster, do less work in the functions that take most time.");
	if (samples < LEAST_SAMPLES)
		return finding(
			"too-few-samples", &(struct culprit){ .line = "" },
			interned("There are only %.0f samples, which is too few for a verdict.",
				 samples),
			"Profile for longer, or use --repeat.");
	if (cannot_count)
		return finding("not-counted", busiest,
			       interned("Without the core's counters, only the place is known: %s.",
					where),
			       "Look at that function and its callers in the flame graph.");
	return finding(
		"unsure", busiest,
		interned(
			"No loss is clearly above its threshold, but the errors leave it open; %s.",
			where),
		"Profile for longer, and while no other program uses the counters.");
}

static json_t *describe_unseen(const json_t *profile)
{
	const char *no_top_down = text_in(profile, "figures.frontend_bound_percent.why"),
		   *no_memory = text_in(profile, "machine.of_peak_percent.why");
	json_t *unseen = json_array(), *function;
	double unnamed = 0;
	size_t i;

	if (strcmp(time_word(profile), "the time"))
		json_array_append_new(
			unseen,
			json_string(
				"Where the time goes: these shares are of ops. Record with 'zenpmu ibs record --shares time'."));
	if (*no_top_down)
		json_array_append_new(
			unseen, json_sprintf("Where the core's capacity goes: %s.", no_top_down));
	if (!strcmp(text_in(profile, "sampling.event"), "clock"))
		json_array_append_new(
			unseen,
			json_string(
				"Which code waits for which data: IBS cannot be used here, so the samples are those of the clock."));
	if (*no_memory && strcmp(no_memory, no_top_down))
		json_array_append_new(
			unseen, json_sprintf("How full the machine's memory is: %s.", no_memory));
	if (json_is_true(member(profile, "sampling.only_user_code")))
		json_array_append_new(
			unseen,
			json_string("What the kernel does for it: that takes CAP_PERFMON."));
	json_array_foreach(member(profile, "functions"), i, function)
		unnamed += *text_in(function, "name") == '[' && *text_in(function, "object")
				   ? number_in(function, "shares.time")
				   : 0;
	if (unnamed >= LEAST_UNNAMED_SHARE)
		json_array_append_new(
			unseen,
			json_sprintf(
				"The names of the code in brackets, which has %s of the time: install its debug symbols.",
				percent_text(unnamed)));
	if (number_in(profile, "sampling.lost"))
		json_array_append_new(unseen,
				      json_sprintf("%.0f records that perf has lost: lower --rate.",
						   number_in(profile, "sampling.lost")));
	return unseen;
}

void judge_profile(json_t *profile)
{
	struct culprit busiest = find_culprit(profile, "time");
	json_t *findings = json_array(), *first = json_array_get(member(profile, "functions"), 0);
	bool is_open = false;

	if (is_mostly_not_running(profile))
		json_array_append_new(
			findings,
			finding("not-running", &busiest,
				interned(
					"It is mostly not running: it has a CPU for %s of the time; while it does, %s.",
					percent_text(busy_cpus(profile)),
					culprit_text(&busiest, "the time")),
				"If it should be busy, find what it waits for: 'strace -f -c -w' shows its calls, and 'perf sched latency' its waits for a CPU."));
	if (!strcmp(text_in(first, "name"), KERNEL_FUNCTION) &&
	    number_in(first, "shares.time") > MOSTLY)
		json_array_append_new(
			findings,
			finding("kernel", &(struct culprit){ first, .line = "" },
				interned(
					"%s of its CPU time is in the kernel, which this user may not profile.",
					percent_text(number_in(first, "shares.time"))),
				"Profile it with sudo, or see its system calls with 'strace -f -c'."));
	else
		is_open = add_losses(findings, profile);
	if (!json_array_size(findings))
		json_array_append_new(findings, describe_no_loss(profile, &busiest, is_open));
	json_object_set_new(profile, "findings", findings);
	json_object_set_new(profile, "unseen", describe_unseen(profile));
}
