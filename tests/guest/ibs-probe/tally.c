// SPDX-License-Identifier: GPL-2.0-only
/* Reads samples with no help from perf or the driver's headers. */
#include <inttypes.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "kernel-loads.h"
#include "tally.h"

#define BIT_OF(value, bit) ((value) >> (bit)&1)

static struct tally {
	char name[32];
	uint64_t value;
} tallies[128];

static uint64_t *tally(const char *name)
{
	struct tally *at = tallies;

	while (*at->name && strcmp(at->name, name))
		at++;
	if (!*at->name)
		snprintf(at->name, sizeof(at->name), "%s", name);
	return &at->value;
}

static void count_if(const char *name, bool condition)
{
	*tally(name) += condition;
}

static void least(const char *name, uint64_t value)
{
	if (*tally("samples") == 1 || value < *tally(name))
		*tally(name) = value;
}

static void most(const char *name, uint64_t value)
{
	if (value > *tally(name))
		*tally(name) = value;
}

/* Not just the top bit: a call chain may end in any word of the user's own stack. */
static bool in_kernel(uint64_t address)
{
	return address >= 0xffff800000000000;
}

static void tally_raw_op(const uint64_t *regs, uint64_t ip)
{
	uint64_t data = regs[2], data3 = regs[4];

	count_if("raw_ip_differs", !BIT_OF(data, 38) && regs[1] != ip);
	count_if("raw_kernel_data", BIT_OF(data3, 17) && in_kernel(regs[5]));
	count_if("raw_kernel_target", BIT_OF(data, 37) && in_kernel(regs[7]));
	count_if("raw_stale_kernel", (BIT_OF(data, 38) && in_kernel(regs[1])) ||
					     (!BIT_OF(data3, 17) && in_kernel(regs[5])) ||
					     (!BIT_OF(data, 37) && in_kernel(regs[7])));
	count_if("raw_physical_valid", BIT_OF(data3, 18));
	count_if("raw_physical", regs[6]);
	count_if("raw_streaming", BIT_OF(regs[3], 8));
	count_if("raw_from_dram", (regs[3] & 7) == 3);
	count_if("raw_huge_page", BIT_OF(data3, 4));
	least("raw_least_latency", data3 >> 32 & 0xffff);
	/* After a context switch, MaxCnt is only what was left of the period. */
	most("raw_ctl", regs[0] & 0xf8000000ffffffff);
}

static void tally_raw_fetch(const uint64_t *regs, uint64_t ip)
{
	count_if("raw_ip_differs", regs[1] != ip);
	count_if("raw_physical_valid", BIT_OF(regs[0], 52));
	count_if("raw_physical", regs[2]);
	count_if("raw_l3_miss", BIT_OF(regs[0], 61));
	least("raw_least_latency", regs[0] >> 32 & 0xffff);
}

static const uint64_t *tally_callchain(const uint64_t *at)
{
	uint64_t depth = 0, kernel = 0;

	for (uint64_t left = *at++; left; left--, at++) {
		if (*at >= PERF_CONTEXT_MAX)
			continue;
		depth++;
		kernel += in_kernel(*at);
	}
	count_if("chain_kernel", kernel);
	count_if("chain_short", depth - kernel < 2);
	return at;
}

static const uint64_t *tally_regs(const uint64_t *at, const char *none, const char *kernel)
{
	bool present = at[0] != PERF_SAMPLE_REGS_ABI_NONE;

	count_if(none, !present);
	count_if(kernel, present && (in_kernel(at[1]) || in_kernel(at[2])));
	return at + (present ? 3 : 1);
}

/* Steps over those of the one-word @fields that the sample has. */
static const uint64_t *skip(const uint64_t *at, uint64_t type, uint64_t fields)
{
	return at + __builtin_popcountll(type & fields);
}

static void tally_sample(const struct perf_event_header *header, uint64_t type, bool op)
{
	const uint64_t *at = (const uint64_t *)(header + 1), *regs = NULL;
	bool user = (header->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_USER;
	bool exact = header->misc & PERF_RECORD_MISC_EXACT_IP;
	uint64_t ip, address;
	char name[32];

	at = skip(at, type, PERF_SAMPLE_IDENTIFIER);
	ip = *at++;
	at = skip(at, type, PERF_SAMPLE_TID | PERF_SAMPLE_TIME);
	address = type & PERF_SAMPLE_ADDR ? *at++ : 0;
	at = skip(at, type, PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU);

	count_if("samples", true);
	count_if("at_prefetch", exact && ip == (uintptr_t)the_prefetch);
	count_if("user", !in_kernel(ip));
	count_if("kernel", in_kernel(ip));
	count_if("mode_differs", user == in_kernel(ip));
	count_if("exact", exact);
	count_if("kernel_address", in_kernel(address));
	least("least_period", *at++);
	at = skip(at, type, PERF_SAMPLE_READ);

	if (type & PERF_SAMPLE_CALLCHAIN)
		at = tally_callchain(at);
	if (type & PERF_SAMPLE_RAW) {
		*tally("raw_size") = (uint32_t)*at;
		regs = at + 1;
		(op ? tally_raw_op : tally_raw_fetch)(regs, ip);
		at += ((uint32_t)*at + 4) / 8;
	}
	if (type & PERF_SAMPLE_REGS_USER)
		at = tally_regs(at, "user_regs_none", "user_regs_kernel");
	if (type & PERF_SAMPLE_STACK_USER) {
		at += *at ? 1 + *at / 8 : 0;
		count_if("stack_empty", !*at++);
	}
	if (type & PERF_SAMPLE_WEIGHT) {
		count_if("weighted", *at);
		count_if("weight_differs", regs && *at != (regs[4] >> 32 & 0xffff));
		at++;
	}
	at = skip(at, type, PERF_SAMPLE_WEIGHT_STRUCT);
	if (type & PERF_SAMPLE_DATA_SRC) {
		snprintf(name, sizeof(name), "source_%" PRIx64, *at++);
		count_if(name, true);
	}
	at = skip(at, type, PERF_SAMPLE_TRANSACTION);
	if (type & PERF_SAMPLE_REGS_INTR)
		at = tally_regs(at, "intr_regs_none", "intr_regs_kernel");
	if (type & PERF_SAMPLE_PHYS_ADDR) {
		count_if("physical", *at);
		count_if("physical_differs", *at && (*at ^ address) % 4096);
		at++;
	}
	at = skip(at, type,
		  PERF_SAMPLE_CGROUP | PERF_SAMPLE_DATA_PAGE_SIZE | PERF_SAMPLE_CODE_PAGE_SIZE |
			  PERF_SAMPLE_AUX);
	count_if("bad_size", (const char *)at != (const char *)header + header->size);
}

void tally_ring(const struct perf_event_mmap_page *ring, const struct perf_event_attr *attr,
		bool op)
{
	const char *data = (const char *)ring + ring->data_offset;
	uint64_t offset = 0, end = ring->data_head;
	const struct perf_event_header *header;

	tally("samples");
	if (attr->write_backward) {
		offset = ring->data_size + ring->data_head;
		end = ring->data_size;
	}
	for (; offset < end; offset += header->size) {
		header = (const void *)(data + offset);
		count_if("throttles", header->type == PERF_RECORD_THROTTLE);
		if (header->type == PERF_RECORD_SAMPLE)
			tally_sample(header, attr->sample_type, op);
	}
}

void print_tallies(void)
{
	for (const struct tally *at = tallies; *at->name; at++)
		printf("%s %" PRIu64 "\n", at->name, at->value);
}
