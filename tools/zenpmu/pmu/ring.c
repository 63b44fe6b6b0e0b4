// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "ring.h"

#define LEAST_BYTES 16384

bool ring_map(struct ring *ring, int fd, size_t bytes)
{
	for (; bytes >= LEAST_BYTES; bytes /= 2) {
		void *start = mmap(NULL, getpagesize() + bytes, PROT_READ | PROT_WRITE, MAP_SHARED,
				   fd, 0);

		if (start != MAP_FAILED) {
			*ring = (struct ring){ .control = start, .bytes = bytes };
			return true;
		}
	}
	return false;
}

void ring_unmap(struct ring *ring)
{
	if (ring->control)
		munmap(ring->control, getpagesize() + ring->bytes);
	*ring = (struct ring){};
}

void ring_refresh(struct ring *ring)
{
	if (ring->control)
		ring->head = __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
}

const struct perf_event_header *ring_peek(const struct ring *ring)
{
	static uint64_t joined[(UINT16_MAX + 1) / sizeof(uint64_t)];
	size_t offset = ring->tail & (ring->bytes - 1), to_end = ring->bytes - offset;
	const struct perf_event_header *record;
	const char *data;

	if (ring->tail == ring->head)
		return NULL;
	data = (const char *)ring->control + ring->control->data_offset;
	record = (const void *)(data + offset);
	if (record->size <= to_end)
		return record;
	memcpy(joined, record, to_end);
	memcpy((char *)joined + to_end, data, record->size - to_end);
	return (const void *)joined;
}

void ring_consume(struct ring *ring, const struct perf_event_header *record)
{
	ring->tail += record->size;
	__atomic_store_n(&ring->control->data_tail, ring->tail, __ATOMIC_RELEASE);
}
