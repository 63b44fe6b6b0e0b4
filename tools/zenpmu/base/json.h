/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints one indented JSON value as it is given, so that its size costs no memory. */
#ifndef ZENPMU_BASE_JSON_H
#define ZENPMU_BASE_JSON_H

#include <stdint.h>

/* @key is NULL at the top and in an array. A text must be printable already. */
void print_json_open(const char *key, char bracket);
void print_json_close(char bracket);
void print_json_count(const char *key, uint64_t count);
void print_json_real(const char *key, double value);
/* NULL gives null. */
void print_json_text(const char *key, const char *text);

#endif
