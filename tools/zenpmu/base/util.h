/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_UTIL_H
#define ZENPMU_UTIL_H

#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(*(array)))
/* Multiplying by it spreads a word over the upper bits, for hashing. */
#define MIXER UINT64_C(0x9e3779b97f4a7c15)
#define EXIT_USAGE 2
#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127
#define EXIT_SIGNAL_BASE 128
#define NS_PER_MS 1000000LL
#define NS_PER_S 1000000000LL
#define MIN_INTERVAL_MS 10
#define MAX_INTERVAL_MS 86400000

/* Exits if @allocated is NULL. */
void *check_allocation(void *allocated);
char *xstrdup(const char *text);
/* Zeroed. @count may be 0. */
void *new_array(size_t count, size_t size);
/* The text is to be freed. */
char *formatted(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* As a shell gives it, from what wait() has said. */
int exit_status_of(int wait_status);
int64_t now_ns(void);
int64_t next_deadline_ns(int64_t deadline_ns, int64_t interval_ns);
long parse_option_number(const char *option, const char *text, long min, long max);
int64_t parse_interval_ns(const char *text);

#endif
