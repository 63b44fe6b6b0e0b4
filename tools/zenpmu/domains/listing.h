/* SPDX-License-Identifier: GPL-2.0-only */
/* The accounts of a period, with the cgroups and workloads that they are of. */
#ifndef ZENPMU_DOMAINS_LISTING_H
#define ZENPMU_DOMAINS_LISTING_H

#include "counting/booking.h"
#include "workloads/workloads.h"

struct entry {
	/* These two are NULL if it is not known whose counts these are. */
	const char *path;
	struct workload *part;
	const struct account *account;
	/* Some row has its counts. */
	bool is_shown;
};

/* Entries without a path come first. Those of a workload are together, and so are those of a part. */
struct listing {
	struct entry *entries;
	int count, lost_count;
	double lost_ns;
};

/* Some entries in a row. */
struct members {
	struct workload *workload;
	struct entry *entries;
	int count;
};

struct listing list_accounts(struct booking *booking, struct workloads *workloads);
/* The workload or, if @are_parts, the part of the entry @first, and all that follow with the same. */
struct members members_from(const struct listing *listing, int first, bool are_parts);
/* There are none if it has not run. With @are_parts, a workload has only what none of its parts has. */
struct members members_of(const struct listing *listing, struct workload *workload, bool are_parts);

#endif
