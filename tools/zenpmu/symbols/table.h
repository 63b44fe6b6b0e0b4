/* SPDX-License-Identifier: GPL-2.0-only */
/* A table from addresses to names. */
#ifndef ZENPMU_SYMBOLS_TABLE_H
#define ZENPMU_SYMBOLS_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct symbol {
	uint64_t start, end;
	uint64_t rank; /* of several with one start, the highest is kept */
	const char *text; /* as its file has it */
	const char *module; /* the kernel module that it is in, interned */
	bool is_variable; /* in a table that has both kinds */
	const char *name; /* from symbol_name() */
};

struct symbols {
	struct symbol *all;
	size_t count;
};

void symbols_add(struct symbols *symbols, struct symbol symbol);
/* Must come before the first search. */
void symbols_finish(struct symbols *symbols);
struct symbol *symbols_find(const struct symbols *symbols, uint64_t address);
/* These give printable, interned names. */
const char *demangled(const char *text);
const char *symbol_name(struct symbol *symbol);

#endif
