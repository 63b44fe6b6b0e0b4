// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "base/array.h"
#include "listing.h"
#include "workloads/cgroup-tree.h"

static int by_workload(const void *left, const void *right)
{
	struct workload *a = ((const struct entry *)left)->part,
			*b = ((const struct entry *)right)->part;

	if (!a || !b)
		return COMPARE(!!a, !!b);
	return strcmp(whole_of(a)->path, whole_of(b)->path) ?: strverscmp(a->path, b->path);
}

/* In a namespace, an id without a path is that of a cgroup outside it. */
struct listing list_accounts(struct booking *booking, struct workloads *workloads)
{
	struct listing listing = {};

	for (int i = 0; i < booking->ledger.account_count; i++) {
		const struct account *account = &booking->ledger.accounts[i];
		bool is_lost = account->cgroup == LOST_ACCOUNT;
		const char *path =
			is_lost ? NULL : cgroup_paths_find(&booking->paths, account->cgroup);

		if (!path && !is_lost && cgroup_tree()->is_partial)
			continue;
		*append(listing.entries, listing.count) = (struct entry){
			.path = path,
			.part = path ? workloads_find(workloads, path) : NULL,
			.account = account,
		};
		listing.lost_count += !path;
		listing.lost_ns += path ? 0 : account->busy_ns;
	}
	sort_array(listing.entries, listing.count, by_workload);
	return listing;
}

static struct workload *owner_of(const struct entry *entry, bool are_parts)
{
	return are_parts ? entry->part : whole_of(entry->part);
}

struct members members_from(const struct listing *listing, int first, bool are_parts)
{
	struct members members = { .workload = owner_of(&listing->entries[first], are_parts),
				   .entries = &listing->entries[first] };

	while (first + members.count < listing->count &&
	       owner_of(&members.entries[members.count], are_parts) == members.workload)
		members.count++;
	return members;
}

struct members members_of(const struct listing *listing, struct workload *workload, bool are_parts)
{
	are_parts |= !!workload->whole;
	for (int i = listing->lost_count; i < listing->count; i++) {
		if (owner_of(&listing->entries[i], are_parts) == workload)
			return members_from(listing, i, are_parts);
	}
	return (struct members){ .workload = workload };
}
