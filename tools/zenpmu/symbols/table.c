// SPDX-License-Identifier: GPL-2.0-only
#include <demangle.h>

#include "base/array.h"
#include "base/text.h"
#include "table.h"

void symbols_add(struct symbols *symbols, struct symbol symbol)
{
	*append(symbols->all, symbols->count) = symbol;
}

static int by_start_and_rank(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	return COMPARE(a->start, b->start) ?: COMPARE(b->rank, a->rank);
}

void symbols_finish(struct symbols *symbols)
{
	size_t kept = 0;

	sort_array(symbols->all, symbols->count, by_start_and_rank);
	for (size_t i = 0; i < symbols->count; i++) {
		if (!kept || symbols->all[i].start != symbols->all[kept - 1].start)
			symbols->all[kept++] = symbols->all[i];
	}
	symbols->count = kept;
}

struct symbol *symbols_find(const struct symbols *symbols, uint64_t address)
{
	size_t above = count_up_to(symbols->all, symbols->count, sizeof(*symbols->all), address);

	return above && address < symbols->all[above - 1].end ? &symbols->all[above - 1] : NULL;
}

/* Rust's older names look like those of C++, so it is asked first. */
const char *demangled(const char *text)
{
	char *plain = *text != '_' ? NULL
				   : rust_demangle(text, 0)
					     ?: cplus_demangle_v3(text, DMGL_PARAMS | DMGL_ANSI);
	const char *name = printable(plain ?: text);

	free(plain);
	return name;
}

const char *symbol_name(struct symbol *symbol)
{
	symbol->name = symbol->name ?: demangled(symbol->text);
	return symbol->name;
}
