// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "buffer.h"
#include "decimal.h"
#include "util.h"

void buffer_grow(struct buffer *buffer, size_t more)
{
	buffer->room = 2 * (buffer->length + more + 1);
	buffer->text = check_allocation(realloc(buffer->text, buffer->room));
}

void put_again(struct buffer *buffer, size_t start, size_t end)
{
	if (buffer->length + end - start >= buffer->room)
		buffer_grow(buffer, end - start);
	put_bytes(buffer, buffer->text + start, end - start);
}

void put_spaces(struct buffer *buffer, int count)
{
	while (count-- > 0)
		put(buffer, " ");
}

void put_number(struct buffer *buffer, double number, int decimals)
{
	char digits[DECIMAL_SIZE];
	const char *first = decimal(digits, number, decimals);

	put_bytes(buffer, first, digits + DECIMAL_SIZE - 1 - first);
}

static void put_escaped(struct buffer *buffer, const char *text, const char *special,
			const char *escape)
{
	for (; *text; text++) {
		if (strchr(special, *text))
			put(buffer, escape);
		put_bytes(buffer, text, 1);
	}
}

void put_quoted(struct buffer *buffer, const char *text)
{
	put(buffer, "\"");
	put_escaped(buffer, text, "\"\\", "\\");
	put(buffer, "\"");
}

void put_csv(struct buffer *buffer, const char *text)
{
	const char *quote = strpbrk(text, ",\"") ? "\"" : "";

	/* A spreadsheet would take it for a formula. */
	put(buffer, quote, strspn(text, "=+-@") ? "'" : "");
	put_escaped(buffer, text, "\"", "\"");
	put(buffer, quote);
}
