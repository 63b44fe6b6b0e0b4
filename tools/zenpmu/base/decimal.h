/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_BASE_DECIMAL_H
#define ZENPMU_BASE_DECIMAL_H

#include <stdint.h>

#define DECIMAL_SIZE 24

/*
 * As "%.*f" for a number that is not negative, with up to six decimals. printf's exact
 * arithmetic would cost more than reading the counters. Returns a pointer into @buffer.
 */
static inline const char *decimal(char buffer[DECIMAL_SIZE], double number, int decimals)
{
	static const double powers[] = { 1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6 };
	char *text = buffer + DECIMAL_SIZE;
	uint64_t digits;

	/* A double that is this large has no fraction. */
	if (number * powers[decimals] >= 0x1p63)
		decimals = 0;
	digits = number < 0x1p63 ? (uint64_t)(number * powers[decimals] + 0.5) : INT64_MAX;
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
