/* SPDX-License-Identifier: GPL-2.0-only */
/* Other people's text, on its way to a terminal or a file. */
#ifndef ZENPMU_BASE_TEXT_H
#define ZENPMU_BASE_TEXT_H

#include <stdint.h>
#include <stdio.h>

#include "util.h"

/* Equal texts give the same pointer, which lasts until the program ends. */
const char *intern(const char *text);
const char *intern_and_free(char *text);
#define interned(...) intern_and_free(formatted(__VA_ARGS__))
/* The same, with \xNN for each byte that is not part of a printable UTF-8 character. */
const char *printable(const char *text);
/* To be freed, for texts that come and go without end. */
char *printable_copy(const char *text);
/* The text that printable() would have made @shown from. It is interned. */
const char *unescaped(const char *shown);

/* Such a pointer can stand for its text in a table of words. */
static inline uint64_t word_of(const void *pointer)
{
	return (uintptr_t)pointer;
}

static inline void *pointer_of(uint64_t word)
{
	return (void *)(uintptr_t)word;
}

/* As a shell takes it for one word. It is printable. */
const char *shell_word(const char *text);
void print_csv_text(FILE *out, const char *text);
/* Exits if standard output has lost anything. */
void finish_output(void);

#endif
