// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <fnmatch.h>
#include <inttypes.h>

#include "base/text.h"
#include "filter.h"
#include "value.h"

#define SYMBOLS "!<=>"

enum outcome { BELOW = 1, EQUAL = 2, ABOVE = 4 };

/* Longer symbols go before those that they start with. */
static const struct relation {
	const char *symbol;
	unsigned int outcomes;
} relations[] = {
	{ "!=", BELOW | ABOVE }, { "<=", BELOW | EQUAL }, { ">=", ABOVE | EQUAL },
	{ "==", EQUAL },	 { "=", EQUAL },	  { "<", BELOW },
	{ ">", ABOVE },		 { .symbol = NULL },
};

struct comparison {
	struct key key;
	bool has_key; /* the unit may lack it */
	uint64_t *values;
	size_t nr_values;
};

struct condition {
	unsigned int outcomes;
	struct comparison units[NR_UNITS];
	/* On a name: the text after the symbol, and by name whether it matches, plus one. */
	const char *patterns;
	struct tuples verdicts;
};

/* Interned. */
static const char *trimmed(const char *text, size_t length)
{
	for (; length && isspace((unsigned char)*text); length--)
		text++;
	while (length && isspace((unsigned char)text[length - 1]))
		length--;
	return interned("%.*s", (int)length, text);
}

static const char *key_in(const char *condition)
{
	return trimmed(condition, strcspn(condition, SYMBOLS ","));
}

static bool starts_condition(const char *text)
{
	return key_exists(key_in(text)) && text[strcspn(text, SYMBOLS)] &&
	       strcspn(text, SYMBOLS) < strcspn(text, ",");
}

/* Takes one off the list, which is NULL after the last. A name may have commas of its own. */
static const char *take_condition(const char **list)
{
	const char *start = *list, *end = strchrnul(start, ',');

	while (*end && key_needs_history(key_in(start)) && !starts_condition(end + 1))
		end = strchrnul(end + 1, ',');
	*list = *end ? end + 1 : NULL;
	return trimmed(start, end - start);
}

bool filter_needs_history(const struct names *lists)
{
	for (size_t i = 0; i < lists->count; i++) {
		for (const char *rest = lists->all[i]; rest;) {
			if (key_needs_history(key_in(take_condition(&rest))))
				return true;
		}
	}
	return false;
}

static void parse_values(struct comparison *comparison, const char *text, bool must_occur,
			 const char *option)
{
	const struct column number = { .name = comparison->key.name };
	const struct column *column = comparison->key.naming ? &number : &comparison->key.column;

	do {
		size_t length = strcspn(text, "|");
		uint64_t value = parse_value(column, trimmed(text, length), option);

		if (must_occur && !column_can_be(column, value))
			errx(EXIT_USAGE, "%s: %s is never %" PRIu64, option, column->name, value);
		*append(comparison->values, comparison->nr_values) = value;
		text += length;
	} while (*text++);
}

static struct condition parse_condition(struct job *job, const char *text, const char *option)
{
	const char *symbol = text + strcspn(text, SYMBOLS), *name = key_in(text), *values;
	struct condition condition = { .verdicts = TUPLES(1, 1) };
	const struct relation *relation = relations;
	bool is_equality;

	while (relation->symbol && strncmp(symbol, relation->symbol, strlen(relation->symbol)))
		relation++;
	if (!relation->symbol)
		errx(EXIT_USAGE, "%s: '%s' is not FIELD, one of = != < <= > >=, and a value",
		     option, text);
	values = symbol + strlen(relation->symbol);
	condition.outcomes = relation->outcomes;
	is_equality = !(condition.outcomes & BELOW) == !(condition.outcomes & ABOVE);
	if (!is_equality && (strchr(values, '|') || key_needs_history(name)))
		errx(EXIT_USAGE, "%s: only = and != take names, or several values, not '%s'",
		     option, text);

	key_require(job, name, option);
	if (key_needs_history(name))
		condition.patterns = trimmed(values, strlen(values));
	for (enum unit unit = 0; unit < NR_UNITS; unit++) {
		struct comparison *comparison = &condition.units[unit];

		comparison->has_key = key_init(&comparison->key, job, unit, name);
		if (comparison->has_key && !condition.patterns)
			parse_values(comparison, values, is_equality, option);
	}
	return condition;
}

void filter_init(struct filter *filter, struct job *job)
{
	const struct names *lists = &job->options->conditions;

	for (size_t i = 0; i < lists->count; i++) {
		for (const char *rest = lists->all[i]; rest;) {
			struct condition condition =
				parse_condition(job, take_condition(&rest), lists->option);

			*append(filter->conditions, filter->count) = condition;
		}
	}
}

/* Names such as [heap] and operator| match as they are printed. */
static bool name_matches(const char *patterns, const char *name)
{
	if (!strcmp(patterns, name))
		return true;
	do {
		size_t length = strcspn(patterns, "|");
		const char *pattern = trimmed(patterns, length);

		if (!strcmp(pattern, name) ||
		    (strpbrk(pattern, "*?") && !fnmatch(pattern, name, FNM_NOESCAPE)))
			return true;
		patterns += length;
	} while (*patterns++);
	return false;
}

static bool holds(struct condition *condition, const struct sample *sample)
{
	const struct comparison *comparison = &condition->units[sample->unit];
	uint64_t value;

	if (!comparison->has_key || !key_value(&comparison->key, sample, &value))
		return false;
	if (condition->patterns) {
		uint64_t *verdict = tuples_extra(&condition->verdicts,
						 tuples_add(&condition->verdicts, &value));

		*verdict = *verdict ?: 1U + name_matches(condition->patterns, pointer_of(value));
		return condition->outcomes & (*verdict > 1 ? EQUAL : BELOW);
	}
	for (size_t i = 0; i < comparison->nr_values; i++) {
		if (value == comparison->values[i])
			return condition->outcomes & EQUAL;
	}
	return condition->outcomes & (value < comparison->values[0] ? BELOW : ABOVE);
}

bool filter_passes(const struct filter *filter, const struct sample *sample, bool has_history)
{
	for (size_t i = 0; i < filter->count; i++) {
		struct condition *condition = &filter->conditions[i];

		if ((has_history || !condition->patterns) && !holds(condition, sample))
			return false;
	}
	return true;
}

void filter_free(struct filter *filter)
{
	for (size_t i = 0; i < filter->count; i++) {
		for (enum unit unit = 0; unit < NR_UNITS; unit++)
			free(filter->conditions[i].units[unit].values);
		tuples_free(&filter->conditions[i].verdicts);
	}
	free(filter->conditions);
}
