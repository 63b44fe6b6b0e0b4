/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns what was counted in a period into rates, by set. */
#ifndef ZENPMU_COUNTING_TALLIES_H
#define ZENPMU_COUNTING_TALLIES_H

#include "counting.h"

/*
 * For sources of any PMU. @cpus gets the CPU time of the threads among them for each second, or
 * the number of CPUs that were online.
 */
void tally_sources(const struct counting *counting, struct source *const *sources, int count,
		   struct tally *tallies, struct value *cpus);
/* The same for accounts of the ledger. They may also have had @lost_ns of CPU time that nobody got. */
void tally_accounts(const struct counting *counting, const struct account *const *accounts,
		    int count, double lost_ns, struct tally *tallies, struct value *cpus);
/* Why some CPU has booked nothing, if one has not. */
enum reason why_not_booked(const struct counting *counting);
/* Whether a thread has had a CPU in this period. */
bool source_has_run(const struct source *source);

#endif
