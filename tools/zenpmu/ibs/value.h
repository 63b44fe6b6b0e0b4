/* SPDX-License-Identifier: GPL-2.0-only */
/* Values of columns, as users write them. */
#ifndef ZENPMU_IBS_VALUE_H
#define ZENPMU_IBS_VALUE_H

#include "column.h"

/* Decimal, or hexadecimal after 0x. */
bool parse_unsigned(const char *text, uint64_t *value);
/* In any form that we or perf print it in. Exits with the reason otherwise. */
uint64_t parse_value(const struct column *column, const char *text, const char *option);

#endif
