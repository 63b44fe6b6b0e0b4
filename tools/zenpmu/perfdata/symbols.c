// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "symbols.h"

/* The C++ ABI's, whose header is not for C. */
char *__cxa_demangle(const char *mangled, char *buffer, size_t *length, int *status);

void symbols__add(struct symbols *symbols, struct symbol symbol)
{
	*append(symbols->all, symbols->count) = symbol;
}

static int by_start_and_rank(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	return COMPARE(a->start, b->start) ?: COMPARE(b->rank, a->rank);
}

void symbols__finish(struct symbols *symbols)
{
	size_t kept = 0;

	sort_array(symbols->all, symbols->count, by_start_and_rank);
	for (size_t i = 0; i < symbols->count; i++) {
		if (!kept || symbols->all[i].start != symbols->all[kept - 1].start)
			symbols->all[kept++] = symbols->all[i];
	}
	symbols->count = kept;
}

struct symbol *symbols__find(const struct symbols *symbols, uint64_t address)
{
	size_t above = count_up_to(symbols->all, symbols->count, sizeof(*symbols->all), address);

	return above && address < symbols->all[above - 1].end ? &symbols->all[above - 1] : NULL;
}

const char *symbol__name(struct symbol *symbol)
{
	char *demangled = NULL;

	if (symbol->name)
		return symbol->name;
	/* Without this prefix, a function called "i" would become "int". */
	if (!strncmp(symbol->text, "_Z", 2))
		demangled = __cxa_demangle(symbol->text, NULL, NULL, NULL);
	symbol->name = printable(demangled ?: symbol->text);
	free(demangled);
	return symbol->name;
}
