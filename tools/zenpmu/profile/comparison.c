// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "comparison.h"
#include "culprit.h"
#include "flame.h"
#include "noise.h"

#define RISK 0.01
/* There are many small functions, and so many chances to be wrong. */
#define RISK_OF_A_SMALL_FUNCTION 0.001
#define LARGE_SHARE 0.2
/* Of the total. A smaller change of a function is not worth a look. */
#define LEAST_CHANGE 0.005
#define MOST_FUNCTIONS 500
#define SETTING_BYTES 100

struct pair {
	const char *name;
	const json_t *functions[SIDES];
	double costs[SIDES][MOST_RUNS], samples[SIDES];
	struct difference difference;
};

static bool has_own_length(const struct side *side)
{
	const char *kind = text_in(side->profile, "scope.kind");

	return (!strcmp(kind, "command") || !strcmp(kind, "recording")) &&
	       !json_is_true(member(side->profile, "was_timed"));
}

static const char *basis_of(const struct side *sides)
{
	if (sides->work)
		return "unit of work";
	return has_own_length(&sides[BEFORE]) && has_own_length(&sides[AFTER]) ? "run" : "second";
}

static bool is_counted(const struct side *side)
{
	return member(side->profile, "figures.busy_cpus.value") ||
	       member(side->profile, "machine.cpu_percent.value");
}

static int runs_of(const struct side *side)
{
	return json_array_size(member(side->profile, "runs"));
}

/* What the costs of a run are divided by. */
static double divisor_of(const struct side *sides, int side, int run)
{
	if (strcmp(basis_of(sides), "second"))
		return sides[side].work ?: 1;
	return number_in(json_array_get(member(sides[side].profile, "runs"), run), "elapsed_s")
		       ?: 1;
}

static json_t *describe(const char *name, struct difference difference)
{
	return json_pack("{s:s, s:f, s:f, s:f, s:b}", "name", name, "before", difference.before,
			 "after", difference.after, "margin", difference.margin, "is_real",
			 difference.is_real);
}

static json_t *compare_total(const struct side *sides, const char *key, const char *name)
{
	double values[SIDES][MOST_RUNS];
	struct series series[SIDES];

	for (int side = 0; side < SIDES; side++) {
		series[side] = (struct series){ values[side], .count = runs_of(&sides[side]) };
		for (int run = 0; run < series[side].count; run++)
			values[side][run] =
				number_in(json_array_get(member(sides[side].profile, "runs"), run),
					  key) /
				divisor_of(sides, side, run);
		if (!strcmp(key, "cost") && !is_counted(&sides[side]))
			series[side].samples = number_in(sides[side].profile, "sampling.samples");
	}
	return describe(name, compare_series(series[BEFORE], series[AFTER], RISK));
}

/* By name alone, since a new build often has another file's name. */
static struct pair *pair_up(const struct side *sides, size_t *count)
{
	struct tuples names = TUPLES(1, 0);
	struct pair *pairs = NULL;
	json_t *function;
	size_t i;

	*count = 0;
	for (int side = 0; side < SIDES; side++) {
		json_array_foreach(member(sides[side].profile, "functions"), i, function) {
			const char *name = text_in(function, "name");
			size_t index = tuples_add(&names, (uint64_t[]){ word_of(name) });

			if (index == *count)
				*append(pairs, *count) = (struct pair){ .name = name };
			pairs[index].functions[side] = pairs[index].functions[side] ?: function;
			pairs[index].samples[side] += number_in(function, "samples");
			for (int run = 0; run < runs_of(&sides[side]); run++)
				pairs[index].costs[side][run] +=
					json_number_value(
						json_array_get(member(function, "costs"), run)) /
					divisor_of(sides, side, run);
		}
	}
	tuples_free(&names);
	return pairs;
}

/* The samples only divide a counted total, so they leave little doubt about one that has most of it. */
static struct series series_of(const struct pair *pair, const struct side *sides, int side)
{
	double all = number_in(sides[side].profile, "sampling.samples"),
	       samples = pair->samples[side];

	if (is_counted(&sides[side]))
		samples *= all / fmax(all - samples, 1);
	return (struct series){ pair->costs[side], runs_of(&sides[side]), samples };
}

static double size_of_change(const struct pair *pair)
{
	return fabs(pair->difference.after - pair->difference.before);
}

static int largest_change_first(const void *left, const void *right)
{
	const struct pair *a = left, *b = right;

	return COMPARE(b->difference.is_real, a->difference.is_real) ?: COMPARE(size_of_change(b), size_of_change(a)) ?: strcmp(a->name, b->name);
}

static json_t *compare_functions(const struct side *sides, double total)
{
	json_t *all = json_array();
	size_t count;
	struct pair *pairs = pair_up(sides, &count);

	for (struct pair *pair = pairs; count && pair < pairs + count; pair++) {
		bool is_large =
			fmax(*pair->costs[BEFORE], *pair->costs[AFTER]) >= LARGE_SHARE * total;

		pair->difference = compare_series(series_of(pair, sides, BEFORE),
						  series_of(pair, sides, AFTER),
						  is_large ? RISK : RISK_OF_A_SMALL_FUNCTION);
		pair->difference.is_real &= size_of_change(pair) >= LEAST_CHANGE * total;
	}
	sort_array(pairs, count, largest_change_first);
	for (size_t i = 0; i < count && i < MOST_FUNCTIONS; i++) {
		json_t *row = describe(pairs[i].name, pairs[i].difference);

		json_object_set_new(
			row, "line",
			json_string(main_line(
				pairs[i].functions[AFTER] ?: pairs[i].functions[BEFORE], "time")));
		json_array_append_new(all, row);
	}
	free(pairs);
	return all;
}

static json_t *compare_flames(const struct side *sides)
{
	struct tuples flame = NO_FLAME;

	for (int side = 0; side < SIDES; side++) {
		json_t *frames = member(sides[side].profile, "flame.frames"),
		       *names = member(sides[side].profile, "flame.names"), *frame;
		uint64_t *homes = new_array(json_array_size(frames) + 1, sizeof(*homes));
		double divisor = 0;
		size_t i;

		for (int run = 0; run < runs_of(&sides[side]); run++)
			divisor += divisor_of(sides, side, run) / runs_of(&sides[side]);
		json_array_foreach(frames, i, frame) {
			json_int_t caller = json_integer_value(json_array_get(frame, 0));
			const char *name = json_string_value(json_array_get(
				names, json_integer_value(json_array_get(frame, 1))));

			/* A new build may have another name, and a root is only the name of a thread. */
			homes[i + 1] =
				flame_add(&flame, homes[caller + 1],
					  intern(caller < 0 ? "all threads" : name), side,
					  json_number_value(json_array_get(frame, 2)) / divisor);
		}
		free(homes);
	}
	return describe_flame(&flame);
}

static json_t *find_mismatches(const struct side *sides)
{
	static const char *const subjects[][2] = {
		{ "host.name", "host" },
		{ "host.processor", "processor" },
		{ "host.cpus", "number of CPUs" },
		{ "host.kernel", "kernel" },
		{ "host.smt", "setting of SMT" },
		{ "host.boost", "setting of boost" },
		{ "host.governor", "governor" },
		{ "host.huge_pages", "setting of huge pages" },
		{ "scope.kind", "kind of scope" },
		{ "sampling.event", "sampled event" },
		{ "sampling.rate_hz", "sampling rate" },
		{ "sampling.only_user_code", "leaving out of the kernel" },
	};
	json_t *warnings = json_array();

	for (size_t i = 0; i < COUNT_OF(subjects); i++) {
		const char *texts[SIDES];

		for (int side = 0; side < SIDES; side++)
			texts[side] = intern_and_free(json_dumps(
				member(sides[side].profile, subjects[i][0]) ?: json_null(),
				JSON_ENCODE_ANY | JSON_ENSURE_ASCII));
		if (texts[BEFORE] != texts[AFTER])
			json_array_append_new(
				warnings,
				json_sprintf("The %s differs: %s before, and %s after.",
					     subjects[i][1],
					     brief(printable(texts[BEFORE]), SETTING_BYTES),
					     brief(printable(texts[AFTER]), SETTING_BYTES)));
	}
	for (int side = 0; side < SIDES; side++) {
		if (has_own_length(&sides[side]) &&
		    (json_is_true(member(sides[side].profile, "was_cut_short")) ||
		     number_in(sides[side].profile, "status")) &&
		    runs_of(&sides[side]) == 1)
			json_array_append_new(
				warnings, json_sprintf("The run %s was cut short or has failed.",
						       side ? "after" : "before"));
	}
	if (runs_of(&sides[BEFORE]) == 1 && runs_of(&sides[AFTER]) == 1)
		json_array_append_new(
			warnings,
			json_sprintf(
				"Each profile has one run, so runs are only assumed to differ by %.0f%%. 'zenpmu profile --repeat 5' measures that.",
				100 * ASSUMED_SPREAD));
	return warnings;
}

static json_t *describe_side(const struct side *side)
{
	return json_pack("{s:s, s:s, s:s, s:i, s:O*}", "path", printable(side->path), "scope",
			 text_in(side->profile, "scope.text"), "created",
			 text_in(side->profile, "created"), "runs", runs_of(side), "figures",
			 member(side->profile, "figures"));
}

json_t *compare_profiles(const struct side sides[SIDES])
{
	const char *unit = text_in(sides[BEFORE].profile, "sampling.cost_unit");
	json_t *cost =
		compare_total(sides, "cost", strcmp(unit, "seconds") ? "The cost" : "CPU time");
	bool are_commands =
		!strcmp(basis_of(sides), "run") ||
		(sides->work && has_own_length(&sides[BEFORE]) && has_own_length(&sides[AFTER]));

	if (unit != text_in(sides[AFTER].profile, "sampling.cost_unit"))
		errx(EXIT_FAILURE,
		     "these cannot be compared: the costs are in %s before, and in %s after", unit,
		     text_in(sides[AFTER].profile, "sampling.cost_unit"));
	if (!number_in(cost, "before"))
		errx(EXIT_FAILURE, "nothing ran in %s, so there is nothing to compare with",
		     printable(sides[BEFORE].path));
	return json_pack("{s:o, s:o, s:s, s:s, s:o, s:o*, s:o, s:o, s:o}", "before",
			 describe_side(&sides[BEFORE]), "after", describe_side(&sides[AFTER]),
			 "cost_unit", unit, "per", basis_of(sides), "cost", cost, "elapsed",
			 are_commands && mean_of_runs(sides[BEFORE].profile, "elapsed_s")
				 ? compare_total(sides, "elapsed_s", "Elapsed time")
				 : NULL,
			 "functions", compare_functions(sides, number_in(cost, "before")), "flame",
			 compare_flames(sides), "warnings", find_mismatches(sides));
}
