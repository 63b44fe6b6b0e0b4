/* SPDX-License-Identifier: GPL-2.0-only */
/* Text that grows. printf or a JSON library would triple the monitor's CPU time. */
#ifndef ZENPMU_BASE_BUFFER_H
#define ZENPMU_BASE_BUFFER_H

#include <string.h>

/* All zeroes is an empty buffer. Its text has no terminator. */
struct buffer {
	char *text;
	size_t length, room;
};

void buffer_grow(struct buffer *buffer, size_t more);

static inline void put_bytes(struct buffer *buffer, const char *bytes, size_t count)
{
	if (buffer->length + count >= buffer->room)
		buffer_grow(buffer, count);
	memcpy(buffer->text + buffer->length, bytes, count);
	buffer->length += count;
}

/* Unrolled, so that the length of each literal is known when compiling. */
#define put(buffer, ...)                                                                           \
	put_all(buffer, (const char *const[]){ __VA_ARGS__ },                                      \
		sizeof((const char *const[]){ __VA_ARGS__ }) / sizeof(char *))

static __always_inline void put_all(struct buffer *buffer, const char *const *texts, size_t count)
{
#pragma GCC unroll 8
	for (size_t i = 0; i < count; i++)
		put_bytes(buffer, texts[i], strlen(texts[i]));
}

/* Repeats what the buffer has from @start to @end. */
void put_again(struct buffer *buffer, size_t start, size_t end);
void put_spaces(struct buffer *buffer, int count);
void put_number(struct buffer *buffer, double number, int decimals);
/* These two take printable text. JSON and Prometheus's labels quote it in the same way. */
void put_quoted(struct buffer *buffer, const char *text);
void put_csv(struct buffer *buffer, const char *text);

#endif
