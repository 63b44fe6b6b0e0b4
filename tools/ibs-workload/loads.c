// SPDX-License-Identifier: GPL-2.0-only
/* The loops are in assembly, so that no compiler changes what they are made of. */
#include <err.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "loads.h"

struct line {
	_Alignas(64) struct line *next;
};

static void *map_buffer(size_t bytes)
{
	void *memory =
		mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		err(EXIT_FAILURE, "cannot allocate %zu MiB", bytes >> 20);
	return memory;
}

void load_spin(uint64_t steps)
{
	asm volatile("1: dec %0; jnz 1b" : "+r"(steps) : : "cc");
}

void load_chase(size_t bytes, uint64_t steps)
{
	struct line *lines = map_buffer(bytes), *at = lines;
	size_t count = bytes / sizeof(*lines);

	/* Each line joins the cycle after a random earlier one, which defeats the prefetchers. */
	lines[0].next = lines;
	for (size_t i = 1; i < count; i++) {
		struct line *before = &lines[lrand48() % i];

		lines[i].next = before->next;
		before->next = &lines[i];
	}
	asm volatile("1: mov (%0), %0; dec %1; jnz 1b" : "+r"(at), "+r"(steps) : : "cc", "memory");
	munmap(lines, bytes);
}

void load_streaming_stores(size_t bytes, uint64_t steps)
{
	uint64_t *words = map_buffer(bytes);
	uint64_t count = bytes / sizeof(*words);

	while (steps) {
		uint64_t left = steps < count ? steps : count;

		steps -= left;
		asm volatile("1: movnti %0, -8(%1,%0,8); dec %0; jnz 1b"
			     : "+r"(left)
			     : "r"(words)
			     : "cc", "memory");
	}
	munmap(words, bytes);
}
