// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>

#include "base/text.h"
#include "workload-key.h"
#include "workloads/cgroup-tree.h"
#include "workloads/workloads.h"

/* Without a note, this machine's files are asked only if it still has that very cgroup. */
static const char *find_name(const struct history *history, uint64_t id)
{
	static struct workloads present, others = { .has_only_paths = true };
	const char *noted = notes_find(&history->notes, NOTE_WORKLOAD, id);
	const char *path = history_cgroup(history, id);

	if (noted)
		return printable(unescaped(noted));
	if (!path || *path != '/')
		return interned("id %" PRIu64, id);
	path = unescaped(path);
	return intern(
		whole_of(workloads_find(cgroup_id(path) == id ? &present : &others, path))->name);
}

const char *workload_in_recording(const struct history *history, uint64_t id)
{
	static struct tuples names = TUPLES(1, 1);
	size_t row = tuples_add(&names, &id);
	uint64_t *name = tuples_extra(&names, row);

	*name = *name ?: word_of(find_name(history, id));
	return pointer_of(*name);
}
