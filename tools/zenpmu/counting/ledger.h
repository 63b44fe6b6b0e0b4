/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Books what the groups of each CPU count to the cgroups that ran. Nothing here does I/O.
 *
 * Each record names the task that has run up to it, and its cgroup. So the step from a group's last
 * reading belongs to that cgroup, if the CPU has had no other since. The clock's group is always on
 * and records every switch, so that is known. Another group misses the switches that come while it
 * is off its counters. Its next step is then dropped, and the cgroups' counts are estimated.
 *
 * A read() also gives a reading, but names no task. It waits as a mark until the next record does.
 * Positions give the order of a CPU's records and marks. No mark has that of a record.
 */
#ifndef ZENPMU_COUNTING_LEDGER_H
#define ZENPMU_COUNTING_LEDGER_H

#include "base/tuples.h"
#include "estimate.h"
#include "metrics/plan.h"
#include "pmu/reading.h"

/* No cgroup has this id. Its account has what was counted while records were lost. */
#define LOST_ACCOUNT 0

struct switch_record {
	/* Counted from the first set of the core PMU, which is the clock's. */
	int set;
	int64_t position;
	uint32_t tid;
	uint64_t cgroup;
	/* It was written for a probe, and the task goes on running. */
	bool is_probe;
	struct reading reading;
};

struct mark {
	int set;
	/* The reading was taken between these. */
	int64_t earliest, latest;
	struct reading reading;
	/* The group starts from here, so nothing is booked. */
	bool is_start;
	/* For what the group counts next. */
	int next_bin;
};

/* What one cgroup's own tasks have done in this period. */
struct account {
	uint64_t cgroup;
	double busy_ns;
	/* The same by CPU. */
	double *busy_ns_on;
	/* The steps in which a task was moved in or out. They are booked to its new cgroup. */
	double disputed_ns;
	/* By set. */
	struct slices *slices;
};

struct ledger {
	const struct event_set *sets;
	int set_count, cpu_count;
	struct ledger_cpu *cpus;
	/* The accounts are in the order of the index's rows. */
	struct tuples index;
	struct account *accounts;
	int account_count;
};

void ledger_init(struct ledger *ledger, const struct event_set *sets, int set_count, int cpu_count);
void ledger_free(struct ledger *ledger);
/* Closes all accounts, for the next period. */
void ledger_clear(struct ledger *ledger);

/* Each CPU's marks and records must come in their order. */
void ledger_mark(struct ledger *ledger, int cpu, const struct mark *mark);
bool ledger_has_marks(const struct ledger *ledger, int cpu);
/* Books the marks that lie before @record. It may be called again with the same record. */
void ledger_observe(struct ledger *ledger, int cpu, const struct switch_record *record);
/* After that, books the record's own step. */
void ledger_book(struct ledger *ledger, int cpu, const struct switch_record *record);
/* Records are missing before the next one. */
void ledger_note_loss(struct ledger *ledger, int cpu);
/* No record will come for the marks that wait. */
void ledger_give_up(struct ledger *ledger, int cpu);

#endif
