// SPDX-License-Identifier: GPL-2.0-only
#include <locale.h>
#include <stdbool.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>
#include <zlib.h>

#include "array.h"
#include "buffer.h"
#include "text.h"
#include "tuples.h"

/* Texts with one checksum get a number each. */
const char *intern(const char *text)
{
	static struct tuples known = TUPLES(2, 1);

	for (uint64_t key[] = { crc32(0, (const void *)text, strlen(text)), 0 };; key[1]++) {
		uint64_t *slot = tuples_extra(&known, tuples_add(&known, key));

		*slot = *slot ?: word_of(xstrdup(text));
		if (!strcmp(pointer_of(*slot), text))
			return pointer_of(*slot);
	}
}

const char *intern_and_free(char *text)
{
	const char *result = intern(text);

	free(text);
	return result;
}

/* systemd writes a dash as \x2d, which stays, since no dash is escaped here. */
static bool looks_escaped(const char *text)
{
	unsigned int byte;

	return !strncmp(text, "\\x", 2) && strspn(text + 2, "0123456789abcdef") >= 2 &&
	       sscanf(text + 2, "%2x", &byte) == 1 && (byte < ' ' || byte > '~' || byte == '\\');
}

static void escape(char *out, const char *text)
{
	static locale_t utf8;
	locale_t before;

	utf8 = utf8 ?: newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
	before = uselocale(utf8);
	while (*text) {
		wchar_t character;
		int size = mbrtowc(&character, text, strnlen(text, MB_CUR_MAX), &(mbstate_t){ 0 });

		/* Characters without a width include those that turn the direction of the text. */
		if (size > 0 && iswprint(character) && wcwidth(character) > 0 &&
		    !looks_escaped(text)) {
			out = mempcpy(out, text, size);
			text += size;
		} else {
			out += sprintf(out, "\\x%02x", (unsigned char)*text++);
		}
	}
	*out = '\0';
	uselocale(before);
}

char *printable_copy(const char *text)
{
	char *escaped = new_array(strlen(text) + 1, strlen("\\xNN"));

	escape(escaped, text);
	return check_allocation(realloc(escaped, strlen(escaped) + 1));
}

const char *printable(const char *text)
{
	return intern_and_free(printable_copy(text));
}

const char *unescaped(const char *shown)
{
	char *text = xstrdup(shown), *out = text;

	for (; *shown; out++) {
		bool is_escape = looks_escaped(shown);

		*out = *shown;
		if (is_escape)
			*out = strtol((char[]){ shown[2], shown[3], '\0' }, NULL, 16);
		shown += is_escape ? strlen("\\xNN") : 1;
	}
	*out = '\0';
	return intern_and_free(text);
}

const char *shell_word(const char *text)
{
	static const char plain[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";
	const char *word = "";

	if (*text && !text[strspn(text, plain)])
		return intern(text);
	/* Only bash's $'...' can have what is not printable. */
	if (strcmp(text, printable(text)) || strchr(text, '\'')) {
		for (; *text; text++)
			word = interned(strchr(plain, *text) ? "%s%c" : "%s\\x%02hhx", word, *text);
		return interned("$'%s'", word);
	}
	return interned("'%s'", text);
}

void print_csv_text(FILE *out, const char *text)
{
	struct buffer field = {};

	put_csv(&field, text);
	fwrite(field.text, 1, field.length, out);
	free(field.text);
}

void finish_output(void)
{
	if (fflush(stdout) || ferror(stdout))
		err(EXIT_FAILURE, "cannot write the output");
}
