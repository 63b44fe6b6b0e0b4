// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "culprit.h"
#include "prose.h"
#include "summary.h"

#define MOST_LINES 40
#define MOST_FINDINGS 3
#define MOST_FUNCTIONS 8
/* Those around the table of functions, and two of its rows. */
#define TABLE_LINES 7
#define LEAST_SHARE 0.005
#define PLACE_BYTES 43
/* The most lines that these take. */
#define LONGEST_FINDING 7
#define LONGEST_UNSEEN 3
#define FIGURE_LINES 9

struct named_figure {
	const char *path, *name, *unit;
	int decimals;
};

static const struct named_figure top_down[] = {
	{ "figures.retiring_percent", "useful", .unit = "%" },
	{ "figures.backend_memory_percent", "memory", .unit = "%" },
	{ "figures.backend_core_percent", "execution", .unit = "%" },
	{ "figures.frontend_bound_percent", "front end", .unit = "%" },
	{ "figures.bad_speculation_percent", "wrong guesses", .unit = "%" },
	{ "figures.smt_contention_percent", "SMT", .unit = "%" },
	{},
}, core[] = {
	{ "figures.ipc", "instructions per cycle", "", .decimals = 2 },
	{ "figures.busy_mhz", "clock", .unit = " MHz" },
	{ "figures.estimated_read_mb_per_s", "estimated reads", .unit = " MB/s" },
	{},
}, machine[] = {
	{ "machine.of_peak_percent", "memory at", .unit = "% of its peak" },
	{ "machine.l3_latency_ns", "an L3 miss takes", .unit = " ns" },
	{},
};

static int print_figures(const json_t *profile, const char *lead, const struct named_figure *figure)
{
	const char *text = "";

	for (; figure->path; figure++) {
		const json_t *known = member(profile, figure->path);
		double error = number_in(known, "error");

		if (member(known, "value"))
			text = interned("%s%s%s %.*f%s%s", text, *text ? ", " : "", figure->name,
					figure->decimals, number_in(known, "value"),
					error * exp10(figure->decimals) >= 0.5
						? interned("+-%.*f", figure->decimals, error)
						: "",
					figure->unit);
	}
	return *text ? print_paragraph(lead, text) : 0;
}

static int print_time(const json_t *profile)
{
	size_t runs = json_array_size(member(profile, "runs"));

	return print_paragraph(
		"Time:     ",
		interned("%s on CPUs in %s%s, %.0f samples of %s%s",
			 cost_text(mean_of_runs(profile, "cost"),
				   text_in(profile, "sampling.cost_unit")),
			 cost_text(mean_of_runs(profile, "elapsed_s"), "seconds"),
			 runs > 1 ? interned(" as the mean of %zu runs", runs) : "",
			 number_in(profile, "sampling.samples"),
			 strcmp(text_in(profile, "sampling.event"), "ibs") ? "the clock" : "IBS",
			 json_is_true(member(profile, "was_cut_short")) ? ", cut short" : ""));
}

static void print_function(const json_t *profile, const json_t *function)
{
	static const char *const others[] = { "memory", "mispredicts", "fetch" };
	double share = number_in(function, "shares.time");

	printf("%5.1f%% +-%-4.1f", 100 * share,
	       196 * sqrt(fmax(share * (1 - share), 0) /
			  fmax(number_in(profile, "evidence.time.effective_samples"), 1)));
	for (size_t i = 0;
	     !strcmp(text_in(profile, "sampling.event"), "ibs") && i < COUNT_OF(others); i++) {
		if (find_culprit(profile, others[i]).function)
			printf(" %5.0f%%",
			       100 * number_in(function, interned("shares.%s", others[i])));
		else
			printf(" %6s", "-");
	}
	printf("  %s\n", brief(place_text(brief(text_in(function, "name"), PLACE_BYTES),
					  main_line(function, "time")),
			       PLACE_BYTES));
}

static void print_functions(const json_t *profile, size_t most)
{
	json_t *function;
	size_t i;

	if (!json_array_size(member(profile, "functions")))
		return;
	printf("\n%6s  Error%s  Function\n",
	       strcmp(time_word(profile), "the time") ? "Ops" : "Time",
	       strcmp(text_in(profile, "sampling.event"), "ibs") ? "" : " Memory Branch  Fetch");
	json_array_foreach(member(profile, "functions"), i, function) {
		if (i < most && i < MOST_FUNCTIONS &&
		    number_in(function, "shares.time") >= LEAST_SHARE)
			print_function(profile, function);
	}
}

static bool has_room(int lines, int needed)
{
	return lines + needed + TABLE_LINES <= MOST_LINES;
}

void print_summary(const json_t *profile, const char *directory)
{
	json_t *findings = member(profile, "findings"), *unseen = member(profile, "unseen");
	int lines = 1;

	lines += print_paragraph("Verdict:  ", text_in(json_array_get(findings, 0), "text"));
	lines += print_paragraph("Next:     ", text_in(json_array_get(findings, 0), "next"));
	for (size_t i = 1; i < json_array_size(findings) && i < MOST_FINDINGS &&
			   has_room(lines, LONGEST_FINDING + FIGURE_LINES);
	     i++)
		lines +=
			print_paragraph("Also:     ", text_in(json_array_get(findings, i), "text"));
	putchar('\n');
	lines += print_time(profile);
	lines += print_figures(profile, "Capacity: ", top_down);
	lines += print_figures(profile, "Core:     ", core);
	lines += print_figures(profile, "Machine:  ", machine);
	for (size_t i = 0; i < json_array_size(unseen) && has_room(lines, LONGEST_UNSEEN); i++)
		lines += print_paragraph(i ? "          " : "Not seen: ",
					 json_string_value(json_array_get(unseen, i)));
	print_functions(profile, MOST_LINES - lines - TABLE_LINES + 2);
	printf("\nReport:   %s\n", printable(interned("%s/" PAGE_FILE, directory)));
}
