/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_DECIMAL_H
#define ZENPMU_DECIMAL_H

#include <stdint.h>

#define DECIMAL_SIZE 24

/*
 * As "%.*f" for a number that is not negative, with up to six decimals. printf's exact
 * arithmetic would cost more than reading the counters. Returns a pointer into @buffer.
 */
static inline const char *decimal(char buffer[DECIMAL_SIZE], double number, int decimals)
{
	static const double powers[] = { 1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6 };
	double shifted = number * powers[decimals] + 0.5;
	uint64_t digits = shifted < 0x1p64 ? (uint64_t)shifted : UINT64_MAX;
	char *text = buffer + DECIMAL_SIZE;

	*--text = '\0';
	do {
		*--text = '0' + digits % 10;
		digits /= 10;
		if (!--decimals)
			*--text = '.';
	} while (digits || decimals >= 0);
	return text;
}

#endif
