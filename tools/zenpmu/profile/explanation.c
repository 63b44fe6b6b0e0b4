// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "culprit.h"
#include "explanation.h"
#include "prose.h"

/* A reason is named if it has so much of the change. */
#define MAIN_PART 0.4
#define MOST_FUNCTIONS 10
#define PLACE_BYTES 35

static const struct {
	const char *key, *loss;
} losses[] = {
	{ "backend_memory_percent", "waiting for memory" },
	{ "backend_core_percent", "waiting for the results of other instructions" },
	{ "frontend_bound_percent", "in the front end, waiting for instructions" },
	{ "bad_speculation_percent", "on wrong guesses, such as mispredicted branches" },
	{ "smt_contention_percent", "waiting for the core's other thread (SMT)" },
};

static double change_of(const json_t *row)
{
	return number_in(row, "after") - number_in(row, "before");
}

double real_change(const json_t *total)
{
	return json_is_true(member(total, "is_real"))
		       ? change_of(total) / number_in(total, "before")
		       : 0;
}

static const char *total_text(const json_t *comparison, const json_t *total, const char *unit)
{
	double before = number_in(total, "before"), change = change_of(total) / before,
	       margin = number_in(total, "margin") / before;
	const char *figures =
		interned("from %s to %s per %s", cost_text(before, unit),
			 cost_text(number_in(total, "after"), unit), text_in(comparison, "per"));

	if (!real_change(total))
		return interned("%s went %s. That is %+.1f%%, and within the noise of +-%.1f%%.",
				text_in(total, "name"), figures, 100 * change, 100 * margin);
	return interned("%s %s by %.1f%% (+-%.1f), %s.", text_in(total, "name"),
			change > 0 ? "rose" : "fell", 100 * fabs(change), 100 * margin, figures);
}

static const char *where_text(const json_t *comparison)
{
	double total = change_of(member(comparison, "cost"));
	json_t *row;
	size_t i;

	if (!real_change(member(comparison, "cost")))
		return NULL;
	json_array_foreach(member(comparison, "functions"), i, row) {
		if (json_is_true(member(row, "is_real")) && change_of(row) * total > 0)
			return interned(
				"%s %s %s, %s.",
				place_text(text_in(row, "name"), text_in(row, "line")),
				total > 0 ? "adds" : "saves",
				cost_text(fabs(change_of(row)), text_in(comparison, "cost_unit")),
				change_of(row) / total > 1.1
					? "and others make up for some of that"
					: interned("which is %s of the change",
						   percent_text(fmin(change_of(row) / total, 1))));
	}
	return "No single function has changed by more than its noise.";
}

static double figure_of(const json_t *comparison, const char *side, const char *key,
			const char *what)
{
	return number_in(comparison, interned("%s.figures.%s.%s", side, key, what));
}

static double ratio_of(const json_t *comparison, const char *key)
{
	double before = figure_of(comparison, "before", key, "value"),
	       after = figure_of(comparison, "after", key, "value");

	return before && after ? after / before : 1;
}

static double change_in_kernel(const json_t *comparison)
{
	json_t *row;
	size_t i;

	json_array_foreach(member(comparison, "functions"), i, row) {
		if (!strcmp(text_in(row, "name"), KERNEL_FUNCTION))
			return change_of(row);
	}
	return 0;
}

/* More work makes every loss grow with it, so a loss counts only with what it has beyond that. */
static const char *why_text(const json_t *comparison)
{
	double before = number_in(comparison, "cost.before"),
	       after = number_in(comparison, "cost.after"), total = after - before;
	double clock = ratio_of(comparison, "busy_mhz"),
	       work = after / before * clock * ratio_of(comparison, "ipc"),
	       most = (work - 1) * before / total;
	const char *why = interned("It runs %s %s instructions.", percent_text(fabs(work - 1)),
				   work > 1 ? "more" : "fewer");

	if (!real_change(member(comparison, "cost")))
		return real_change(member(comparison, "elapsed"))
			       ? "The difference is in the time that it does not run, or in how many CPUs it uses at once."
			       : NULL;
	if (change_in_kernel(comparison) / total >= MAIN_PART)
		return interned("It spends %s time in the kernel, which this user may not profile.",
				total > 0 ? "more" : "less");
	if (!figure_of(comparison, "before", "ipc", "value") ||
	    !figure_of(comparison, "after", "ipc", "value"))
		return "That is not known without the core's counters.";
	if ((1 / clock - 1) * before / total > most) {
		most = (1 / clock - 1) * before / total;
		why = interned("The cores' clock is %s %s.", percent_text(fabs(clock - 1)),
			       clock > 1 ? "higher" : "lower");
	}
	for (size_t i = 0; i < COUNT_OF(losses); i++) {
		const char *key = losses[i].key;
		double was = figure_of(comparison, "before", key, "value") / 100 * before,
		       is = figure_of(comparison, "after", key, "value") / 100 * after;
		double error = hypot(figure_of(comparison, "before", key, "error") * before,
				     figure_of(comparison, "after", key, "error") * after) /
			       100;
		double excess = is - was * work / clock;

		if (!was || !is || excess / total <= most || fabs(excess) <= error)
			continue;
		most = excess / total;
		why = interned("It spends %s time %s: %s instead of %s.",
			       total > 0 ? "more" : "less", losses[i].loss,
			       cost_text(is, "seconds"), cost_text(was, "seconds"));
	}
	return most >= MAIN_PART ? why : "The counters show no single reason.";
}

void explain_comparison(json_t *comparison)
{
	const char *verdict = total_text(comparison, member(comparison, "cost"),
					 text_in(comparison, "cost_unit"));

	if (member(comparison, "elapsed"))
		verdict =
			interned("%s %s", verdict,
				 total_text(comparison, member(comparison, "elapsed"), "seconds"));
	json_object_set_new(comparison, "explanation",
			    json_pack("{s:s, s:s*, s:s*}", "verdict", verdict, "where",
				      where_text(comparison), "why", why_text(comparison)));
}

static void print_functions(const json_t *comparison)
{
	const char *unit = text_in(comparison, "cost_unit");
	int width = strlen(cost_text(1, unit)) + strlen("+ k");
	json_t *row;
	size_t i;

	json_array_foreach(member(comparison, "functions"), i, row) {
		if (i == MOST_FUNCTIONS || !json_is_true(member(row, "is_real")))
			break;
		if (!i)
			printf("\n%*s %*s %*s %*s  Function\n", width, "Before", width, "After",
			       width, "Change", width, "Noise");
		printf("%*s %*s %*s %*s  %s\n", width, cost_text(number_in(row, "before"), unit),
		       width, cost_text(number_in(row, "after"), unit), width,
		       interned("%s%s", change_of(row) > 0 ? "+" : "",
				cost_text(change_of(row), unit)),
		       width, cost_text(number_in(row, "margin"), unit),
		       brief(place_text(text_in(row, "name"), text_in(row, "line")), PLACE_BYTES));
	}
}

void print_comparison(const json_t *comparison)
{
	static const char *const leads[][2] = { { "explanation.verdict", "Verdict:  " },
						{ "explanation.where", "Where:    " },
						{ "explanation.why", "Why:      " } };
	json_t *warning;
	size_t i;

	for (i = 0; i < COUNT_OF(leads); i++) {
		if (member(comparison, leads[i][0]))
			print_paragraph(leads[i][1], text_in(comparison, leads[i][0]));
	}
	json_array_foreach(member(comparison, "warnings"), i, warning)
		print_paragraph("Warning:  ", json_string_value(warning));
	print_functions(comparison);
}
