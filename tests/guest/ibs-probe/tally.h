/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef IBS_PROBE_TALLY_H
#define IBS_PROBE_TALLY_H

#include <linux/perf_event.h>
#include <stdbool.h>

/* The registers that a sample is asked for: the stack and instruction pointers. */
#define SAMPLED_REGS 0x180

/* Adds the records of a ring that never wrapped. */
void tally_ring(const struct perf_event_mmap_page *ring, const struct perf_event_attr *attr,
		bool op);
/* A line of name and number for each property of the records. */
void print_tallies(void);

#endif
