// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <inttypes.h>

#include "base/array.h"
#include "filter.h"
#include "value.h"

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
	const struct column *column; /* NULL if the unit lacks it */
	uint64_t *values;
	size_t nr_values;
};

struct condition {
	unsigned int outcomes;
	struct comparison units[NR_UNITS];
};

static char *trim(char *text)
{
	char *end = text + strlen(text);

	while (end > text && isspace((unsigned char)end[-1]))
		*--end = '\0';
	return text + strspn(text, " \t");
}

static void parse_values(struct comparison *comparison, const char *text, bool must_occur)
{
	char *copy = need(strdup(text)), *rest = copy;

	while (rest) {
		uint64_t value = parse_value(comparison->column, trim(strsep(&rest, "|")));

		if (must_occur && !column__can_be(comparison->column, value))
			errx(EXIT_USAGE, "--where: %s is never %" PRIu64, comparison->column->name,
			     value);
		*append(comparison->values, comparison->nr_values) = value;
	}
	free(copy);
}

void filter__add(struct filter *filter, const char *text, const struct columns units[NR_UNITS])
{
	const char *symbol = text + strcspn(text, "!<=>");
	char *copy = need(strndup(text, symbol - text)), *name = trim(copy);
	const struct relation *relation = relations;
	struct condition condition = { 0 };
	bool is_equality;

	while (relation->symbol && strncmp(symbol, relation->symbol, strlen(relation->symbol)))
		relation++;
	if (!relation->symbol)
		errx(EXIT_USAGE, "--where: '%s' is not FIELD, one of = != < <= > >=, and a value",
		     text);
	condition.outcomes = relation->outcomes;
	is_equality = !(condition.outcomes & BELOW) == !(condition.outcomes & ABOVE);
	if (strchr(symbol, '|') && !is_equality)
		errx(EXIT_USAGE, "--where: only = and != take several values, not '%s'", text);

	columns__require(units, name);
	for (enum unit unit = 0; unit < NR_UNITS; unit++) {
		condition.units[unit].column = columns__find(&units[unit], name);
		if (condition.units[unit].column)
			parse_values(&condition.units[unit], symbol + strlen(relation->symbol),
				     is_equality);
	}
	*append(filter->conditions, filter->count) = condition;
	free(copy);
}

static bool holds(const struct condition *condition, const struct sample *sample)
{
	const struct comparison *comparison = &condition->units[sample->unit];
	uint64_t value;

	if (!comparison->column || !column__valid(comparison->column, sample))
		return false;
	value = column__value(comparison->column, sample);
	for (size_t i = 0; i < comparison->nr_values; i++) {
		if (value == comparison->values[i])
			return condition->outcomes & EQUAL;
	}
	return condition->outcomes & (value < comparison->values[0] ? BELOW : ABOVE);
}

bool filter__passes(const struct filter *filter, const struct sample *sample)
{
	for (size_t i = 0; i < filter->count; i++) {
		if (!holds(&filter->conditions[i], sample))
			return false;
	}
	return true;
}

void filter__free(struct filter *filter)
{
	for (size_t i = 0; i < filter->count; i++) {
		for (enum unit unit = 0; unit < NR_UNITS; unit++)
			free(filter->conditions[i].units[unit].values);
	}
	free(filter->conditions);
}
