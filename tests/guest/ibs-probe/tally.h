/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef IBS_PROBE_TALLY_H
#define IBS_PROBE_TALLY_H

#include <linux/perf_event.h>
#include <stdbool.h>

/* The registers that a sample is asked for: the stack and instruction pointers. */
#define SAMPLED_REGS 0x180

/* Prints a line of name and number for each property of the records in a ring that never wrapped. */
void print_tally(const struct perf_event_mmap_page *ring, const struct perf_event_attr *attr,
		 bool op);

#endif
