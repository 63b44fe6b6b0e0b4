// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "profile.h"

json_t *member(const json_t *tree, const char *path)
{
	json_t *found = (json_t *)tree;

	for (char *rest = strdupa(path); rest;)
		found = json_object_get(found, strsep(&rest, "."));
	return found;
}

double number_in(const json_t *tree, const char *path)
{
	return json_number_value(member(tree, path));
}

const char *text_in(const json_t *tree, const char *path)
{
	return printable(unescaped(json_string_value(member(tree, path)) ?: ""));
}

double mean_of_runs(const json_t *profile, const char *key)
{
	json_t *runs = member(profile, "runs"), *run;
	double sum = 0;
	size_t i;

	json_array_foreach(runs, i, run)
		sum += number_in(run, key);
	return sum / (json_array_size(runs) ?: 1);
}

const char *time_word(const json_t *profile)
{
	const char *unit = text_in(profile, "sampling.cost_unit");

	return strcmp(unit, "seconds") && strcmp(unit, "cycles") ? "the ops" : "the time";
}

const char *percent_text(double share)
{
	return interned("%.*f%%", share && fabs(share) < 0.0995, 100 * share);
}

const char *brief(const char *name, int most_bytes)
{
	if ((int)strlen(name) <= most_bytes)
		return intern(name);
	for (most_bytes -= strlen(".."); (name[most_bytes] & 0xc0) == 0x80;)
		most_bytes--;
	return interned("%.*s..", most_bytes, name);
}
