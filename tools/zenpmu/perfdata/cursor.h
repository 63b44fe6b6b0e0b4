/* SPDX-License-Identifier: GPL-2.0-only */
/* Takes bytes of a recording from the front, and never more than there are. */
#ifndef ZENPMU_IBS_CURSOR_H
#define ZENPMU_IBS_CURSOR_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct cursor {
	const unsigned char *at;
	size_t left;
	bool overrun; /* stays set, so that one check can follow many steps */
};

static inline uint64_t load_u64(const unsigned char *bytes)
{
	uint64_t value;

	memcpy(&value, bytes, sizeof(value));
	return value;
}

static inline uint32_t load_u32(const unsigned char *bytes)
{
	uint32_t value;

	memcpy(&value, bytes, sizeof(value));
	return value;
}

/* Returns NULL on an overrun. */
static inline const unsigned char *take(struct cursor *cursor, uint64_t count, size_t size)
{
	const unsigned char *start = cursor->at;
	size_t bytes;

	if (__builtin_mul_overflow(count, size, &bytes) || bytes > cursor->left) {
		cursor->overrun = true;
		cursor->left = 0;
		return NULL;
	}
	cursor->at += bytes;
	cursor->left -= bytes;
	return start;
}

static inline uint64_t take_u64(struct cursor *cursor)
{
	const unsigned char *bytes = take(cursor, 1, sizeof(uint64_t));

	return bytes ? load_u64(bytes) : 0;
}

static inline uint32_t take_u32(struct cursor *cursor)
{
	const unsigned char *bytes = take(cursor, 1, sizeof(uint32_t));

	return bytes ? load_u32(bytes) : 0;
}

/* A string has its padded length in front and a NUL inside. */
static inline const char *take_string(struct cursor *cursor)
{
	uint32_t size = take_u32(cursor);
	const unsigned char *bytes = take(cursor, size, 1);

	if (bytes && memchr(bytes, 0, size))
		return (const char *)bytes;
	cursor->overrun = true;
	return "";
}

#endif
