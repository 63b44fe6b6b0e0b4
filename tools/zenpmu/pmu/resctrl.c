// SPDX-License-Identifier: GPL-2.0-only
/*
 * AMD's caches have fewer counters than there may be groups. A cache that has none for a group says
 * "Unavailable", and the group then has no traffic there. When it gets one again, the kernel's total
 * goes on, but Linux 6.6.26 may add 2^44 bytes to it.
 */
#include <ctype.h>
#include <string.h>

#include "base/array.h"
#include "base/sysfs.h"
#include "resctrl.h"

#define TOP "/sys/fs/resctrl"
/* Several times what the link of a CCX can carry. */
#define MOST_BYTES_PER_NS 256

static const char *const traffic_files[TRAFFIC_KINDS] = { "mbm_total_bytes", "mbm_local_bytes" };

struct resctrl_counter {
	bool has_total;
	uint64_t total, last_step;
};

struct resctrl_cache {
	char *path;
	struct resctrl_counter counters[TRAFFIC_KINDS];
};

struct visitor {
	void (*visit)(const char *path, void *context);
	void *context;
};

/* One reading of a group. */
struct pass {
	struct resctrl_reader *reader;
	int64_t elapsed_ns;
	bool has_number[TRAFFIC_KINDS];
};

/* Calls @visit with each directory's path, in order, and returns how many there are. */
static int for_subdirectories(const char *path, const char *below,
			      void (*visit)(const char *path, void *context), void *context)
{
	char *directory = formatted(TOP "%s%s/", path, below);
	struct dirent **entries = NULL;
	int count = scandir(directory, &entries, is_subdirectory, versionsort);

	for (int i = 0; i < count; i++) {
		char *child = formatted("%s%s/%s", path, below, entries[i]->d_name);

		if (visit)
			visit(child, context);
		free(child);
		free(entries[i]);
	}
	free(entries);
	free(directory);
	return count;
}

/* Directories such as info are no groups, and have no readings. */
static void visit_control_group(const char *path, void *context)
{
	const struct visitor *visitor = context;

	if (*path && for_subdirectories(path, "/mon_data", NULL, NULL) < 1)
		return;
	visitor->visit(path, visitor->context);
	for_subdirectories(path, "/mon_groups", visitor->visit, visitor->context);
}

void resctrl_visit_groups(void (*visit)(const char *path, void *context), void *context)
{
	struct visitor visitor = { visit, context };

	visit_control_group("", &visitor);
	for_subdirectories("", "", visit_control_group, &visitor);
}

static struct resctrl_cache *cache_at(struct resctrl_reader *reader, const char *path)
{
	for (int i = 0; i < reader->cache_count; i++) {
		if (!strcmp(reader->caches[i].path, path))
			return &reader->caches[i];
	}
	*append(reader->caches, reader->cache_count) =
		(struct resctrl_cache){ .path = xstrdup(path) };
	return &reader->caches[reader->cache_count - 1];
}

/* Returns whether @line has a number. */
static bool add_step(struct value *sum, struct resctrl_counter *counter, const char *line,
		     int64_t elapsed_ns)
{
	uint64_t total, step;
	bool is_sound;

	if (!line || !isdigit((unsigned char)*line)) {
		if (!line || strncmp(line, "Unavailable", strlen("Unavailable")))
			sum->missing = UNAVAILABLE;
		/* The group may have gone on as before until it lost its counter. */
		sum->error += counter->last_step;
		sum->scaled |= !!counter->last_step;
		counter->last_step = 0;
		return false;
	}
	total = strtoull(line, NULL, 10);
	step = total - counter->total;
	is_sound = counter->has_total && step / MOST_BYTES_PER_NS <= (uint64_t)elapsed_ns;
	if (is_sound)
		sum->number += step;
	else
		sum->missing = UNAVAILABLE;
	*counter = (struct resctrl_counter){ .has_total = true,
					     .total = total,
					     .last_step = is_sound ? step : 0 };
	return true;
}

static void read_cache(const char *path, void *context)
{
	struct pass *pass = context;
	struct resctrl_reader *reader = pass->reader;
	struct resctrl_cache *cache = cache_at(reader, path);
	char *line = sysfs_read(TOP "%s/llc_occupancy", path);

	if (line && isdigit((unsigned char)*line))
		reader->occupancy_bytes.number += strtoull(line, NULL, 10);
	else
		reader->occupancy_bytes.missing = UNAVAILABLE;
	free(line);
	for (int kind = 0; kind < TRAFFIC_KINDS; kind++) {
		line = sysfs_read(TOP "%s/%s", path, traffic_files[kind]);
		pass->has_number[kind] |= add_step(&reader->bytes[kind], &cache->counters[kind],
						   line, pass->elapsed_ns);
		free(line);
	}
}

void resctrl_read(struct resctrl_reader *reader, const char *path)
{
	struct pass pass = { .reader = reader, .elapsed_ns = now_ns() - reader->read_ns };

	reader->read_ns += pass.elapsed_ns;
	reader->occupancy_bytes = (struct value){};
	reader->exists = for_subdirectories(path, "/mon_data", read_cache, &pass) > 0;
	/* Nothing then shows that the group is counted at all. */
	for (int kind = 0; kind < TRAFFIC_KINDS; kind++) {
		if (!pass.has_number[kind])
			reader->bytes[kind].missing = UNAVAILABLE;
	}
}

void resctrl_restart(struct resctrl_reader *reader)
{
	reader->started_ns = reader->read_ns;
	memset(reader->bytes, 0, sizeof(reader->bytes));
}

void resctrl_free(struct resctrl_reader *reader)
{
	for (int i = 0; i < reader->cache_count; i++)
		free(reader->caches[i].path);
	free(reader->caches);
}
