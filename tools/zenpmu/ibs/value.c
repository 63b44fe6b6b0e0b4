// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <errno.h>
#include <strings.h>

#include "base/array.h"
#include "base/text.h"
#include "value.h"

#define LAST_SOURCE 12 /* the one table of texts that is shorter than its field's range */
#define DUMP_DIGITS 16 /* perf report -D prints a register so, without 0x */

bool parse_unsigned(const char *text, uint64_t *value)
{
	char *end;

	errno = 0;
	*value = strtoull(text, &end, strncasecmp(text, "0x", 2) ? 10 : 16);
	return isdigit((unsigned char)*text) && !*end && !errno;
}

/* Of "4096", "4K" or "4KB". 0 for anything else. */
static uint64_t bytes_in(const char *text)
{
	static const char prefixes[] = "KMG";
	char *unit;
	uint64_t count = strtoull(text, &unit, 10);
	const char *prefix = *unit ? strchr(prefixes, toupper((unsigned char)*unit)) : NULL;

	if (!prefix)
		return *unit ? 0 : count;
	return !unit[1] || !strcasecmp(unit + 1, "B") ? count << 10 * (prefix - prefixes + 1) : 0;
}

static bool means(const struct column *column, uint64_t value, const char *text)
{
	const char *label = column_label(column, value);

	if (!column->field->numbered)
		return !strcasecmp(label, text) ||
		       (bytes_in(text) && bytes_in(text) == bytes_in(label));
	return (column->field->texts[value] && !strcasecmp(label, text)) ||
	       !strcasecmp(column_describe(column, value), text);
}

/* The register's number for a page size is refused: users take 2 for 2M, and it is 1G. */
static uint64_t parse_word(const struct column *column, const char *text, const char *option)
{
	const char *known = "";
	uint64_t value;

	if (column->field->numbered && parse_unsigned(text, &value) && value <= column_max(column))
		return value;
	for (value = 0; value <= column_max(column) && value <= LAST_SOURCE; value++) {
		if (means(column, value, text))
			return value;
		if (column->field->texts[value])
			known = interned("%s\n  %s", known, column_describe(column, value));
	}
	errx(EXIT_USAGE, "%s: %s has no value '%s'. It takes:%s", option, column->name, text,
	     known);
}

static uint64_t parse_hex(const struct column *column, const char *text, const char *option)
{
	uint64_t value;

	if (strlen(text) == DUMP_DIGITS && strspn(text, "0123456789abcdefABCDEF") == DUMP_DIGITS)
		return strtoull(text, NULL, 16);
	if (!parse_unsigned(text, &value))
		errx(EXIT_USAGE, "%s: %s takes a number such as 0x401000, not '%s'", option,
		     column->name, text);
	if (value > 9 && strncasecmp(text, "0x", 2))
		warnx("%s: %s is taken for decimal; write 0x%s for hexadecimal", option, text,
		      text);
	return value;
}

uint64_t parse_value(const struct column *column, const char *text, const char *option)
{
	const char *suffix = column->field ? column->field->suffix : NULL;
	int length = strlen(text) - strlen(suffix ?: "");
	uint64_t value;

	if (column->field && column->field->texts)
		return parse_word(column, text, option);
	if (column_is_hex(column))
		return parse_hex(column, text, option);
	if (suffix && length > 0 && !strcmp(text + length, suffix))
		text = interned("%.*s", length, text);
	if (!parse_unsigned(text, &value))
		errx(EXIT_USAGE, "%s: %s takes a number, not '%s'", option, column->name, text);
	return value;
}
