// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "base/text.h"
#include "culprit.h"

/* With fewer, the function that has most of them is often not the one that has most of the cause. */
#define LEAST_SAMPLES 10
#define LEAST_CLEAR_SHARE 0.2
#define NAME_BYTES 60

static json_t *with_most(const json_t *array, const char *evidence)
{
	const char *path = interned("shares.%s", evidence);
	json_t *most = NULL, *item;
	size_t i;

	json_array_foreach(array, i, item) {
		if (number_in(item, path) > number_in(most, path) &&
		    strcmp(text_in(item, "name"), OTHER_FUNCTIONS))
			most = item;
	}
	return most;
}

const char *main_line(const json_t *function, const char *evidence)
{
	const char *line = text_in(with_most(member(function, "lines"), evidence), "line");

	return strrchr(line, '/') ? strrchr(line, '/') + 1 : line;
}

struct culprit find_culprit(const json_t *profile, const char *evidence)
{
	json_t *function = with_most(member(profile, "functions"), evidence);

	if (number_in(profile, interned("evidence.%s.effective_samples", evidence)) < LEAST_SAMPLES)
		return (struct culprit){ .line = "" };
	return (struct culprit){ function, main_line(function, evidence),
				 number_in(function, interned("shares.%s", evidence)) };
}

const char *place_text(const char *function, const char *line)
{
	return *line ? interned("%s (%s)", brief(function, NAME_BYTES), brief(line, NAME_BYTES))
		     : brief(function, NAME_BYTES);
}

const char *culprit_text(const struct culprit *culprit, const char *what)
{
	const char *place = place_text(text_in(culprit->function, "name"), culprit->line);

	if (!culprit->function)
		return "the samples are too few to say where";
	if (culprit->share < LEAST_CLEAR_SHARE)
		return interned("no function has much of %s, and the largest part, %s, is in %s",
				what, percent_text(culprit->share), place);
	return interned("%s of %s is in %s", percent_text(culprit->share), what, place);
}

const char *data_text(const char *data)
{
	static const char *const words[][2] = {
		{ "[heap]", "the heap" },   { "[anon]", "anonymous memory" },
		{ "[stack]", "the stack" }, { "[kernel]", "the kernel's data" },
		{ "[unknown]", NULL },	    { "", NULL },
	};

	for (size_t i = 0; i < COUNT_OF(words); i++) {
		if (!strcmp(data, words[i][0]))
			return words[i][1];
	}
	return brief(data, NAME_BYTES);
}
