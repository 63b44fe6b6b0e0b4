// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <errno.h>
#include <strings.h>

#include "alloc.h"
#include "filter.h"

#define LAST_SOURCE 12 /* the one table of texts that is shorter than its field's range */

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

bool parse_unsigned(const char *text, uint64_t *value)
{
	char *end;

	errno = 0;
	*value = strtoull(text, &end, strncasecmp(text, "0x", 2) ? 10 : 16);
	return isdigit((unsigned char)*text) && !*end && !errno;
}

static char *trim(char *text)
{
	char *end = text + strlen(text);

	while (end > text && isspace((unsigned char)end[-1]))
		*--end = '\0';
	return text + strspn(text, " \t");
}

static uint64_t parse_value(const struct column *column, const char *text)
{
	uint64_t value;

	if (parse_unsigned(text, &value))
		return value;
	if (!column->field || !column->field->texts)
		errx(EXIT_USAGE, "--where: %s takes a number%s, not '%s'", column->name,
		     column__is_hex(column) ? " such as 0x401000" : "", text);
	for (value = 0; value <= column__max(column) && value <= LAST_SOURCE; value++) {
		if (column->field->texts[value] && !strcasecmp(column->field->texts[value], text))
			return value;
	}
	errx(EXIT_USAGE, "--where: %s has no value '%s': --count %s shows those that occur",
	     column->name, text, column->name);
}

static void parse_values(struct comparison *comparison, const char *text)
{
	char *copy = need(strdup(text)), *rest = copy;

	while (rest) {
		uint64_t value = parse_value(comparison->column, trim(strsep(&rest, "|")));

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

	while (relation->symbol && strncmp(symbol, relation->symbol, strlen(relation->symbol)))
		relation++;
	if (!relation->symbol)
		errx(EXIT_USAGE, "--where: '%s' is not FIELD, one of = != < <= > >=, and a value",
		     text);
	condition.outcomes = relation->outcomes;
	if (strchr(symbol, '|') && !(condition.outcomes & BELOW) != !(condition.outcomes & ABOVE))
		errx(EXIT_USAGE, "--where: only = and != take several values, not '%s'", text);

	columns__require(units, name);
	for (enum unit unit = 0; unit < NR_UNITS; unit++) {
		condition.units[unit].column = columns__find(&units[unit], name);
		if (condition.units[unit].column)
			parse_values(&condition.units[unit], symbol + strlen(relation->symbol));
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
