/* SPDX-License-Identifier: GPL-2.0-only */
/* Source lines and inlined functions, from DWARF. */
#ifndef ZENPMU_SYMBOLS_LINES_H
#define ZENPMU_SYMBOLS_LINES_H

#include "binary.h"

/* A function, and how far it has come: to the address itself, or to the call of the one before. */
struct source_frame {
	const char *function; /* NULL for the last, which is not inlined and has a symbol */
	const char *path; /* NULL if the line is unknown */
	int line;
};

/* From the innermost on, with printable texts. Returns their number, or 0 if there is no line. */
size_t lines_at(struct binary *binary, uint64_t address, struct source_frame **frames);
/* Whether the file has any, after a call of lines_at(). */
bool lines_exist(const struct binary *binary);

#endif
