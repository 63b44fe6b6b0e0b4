// SPDX-License-Identifier: GPL-2.0-only
/* Source: jit-interface.txt in perf's documentation. */
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "files.h"
#include "jit-map.h"

/* The last of its numbers is the one that the process knows. 0 if it has ended. */
static uint32_t own_pid(uint32_t pid)
{
	FILE *status = fopen(interned("/proc/%" PRIu32 "/status", pid), "re");
	uint32_t own = 0;

	for (char *line; status && (line = next_proc_line(status)); free(line)) {
		if (!strncmp(line, "Pid:\t", 5) || !strncmp(line, "NSpid:\t", 7))
			own = strtoul(strrchr(line, '\t'), NULL, 10);
	}
	if (status)
		fclose(status);
	return own;
}

/* Anyone can write to /tmp. */
static bool has_right_owner(int fd, uint32_t pid)
{
	struct stat map, process;

	return !fstat(fd, &map) &&
	       (!map.st_uid || map.st_uid == geteuid() ||
		(!stat(interned("/proc/%" PRIu32, pid), &process) && process.st_uid == map.st_uid));
}

static FILE *open_map(struct binary *map)
{
	const struct object *object = map->object;
	const char *kept =
		notes_find(&map->search->history->notes, NOTE_COMPILED_CODE, object->pid);
	const char *symfs = map->search->sources->symfs;
	uint32_t own = *symfs ? 0 : own_pid(object->pid);
	int fd = -1;

	if (kept)
		return fmemopen((char *)kept, strlen(kept), "r");
	if (own)
		fd = open_in_process(object->pid, interned("/tmp/perf-%" PRIu32 ".map", own));
	if (fd < 0)
		fd = open_regular(interned("%s%s", symfs, object->path));
	if (fd >= 0 && (*symfs || has_right_owner(fd, object->pid)))
		return fdopen(fd, "r");
	map->trouble = fd < 0 ? "there is no such map of compiled code"
			      : "it belongs to neither you, root nor the process";
	close(fd);
	return NULL;
}

/* Runtimes use the addresses of dead code again, so a later line hides what it overlaps. */
static void read_map(struct binary *map)
{
	FILE *file = open_map(map);

	for (char *line, *rest; file && map->code.count < MAX_TUPLES && (line = next_line(file));) {
		struct symbol symbol = { .start = strtoull(line, &rest, 16) };

		symbol.end = symbol.start + strtoull(rest, &rest, 16);
		symbol.text = rest + strspn(rest, " \t");
		if (!*symbol.text || symbol.end <= symbol.start) {
			free(line);
			continue;
		}
		mappings_add(&map->compiled, (struct mapping){ .start = symbol.start,
							       .end = symbol.end,
							       .offset = map->code.count });
		symbols_add(&map->code, symbol);
	}
	if (file)
		fclose(file);
}

struct symbol *jit_map_find(struct binary *map, uint64_t address)
{
	const struct mapping *line;

	if (!map->has_symbols)
		read_map(map);
	map->has_symbols = true;
	line = mappings_find(&map->compiled, address, 0, &ALWAYS);
	return line ? &map->code.all[line->offset] : NULL;
}

void jit_map_keep(const struct binary *map, struct notes *notes)
{
	size_t size;
	char *text;
	FILE *lines = check_allocation(open_memstream(&text, &size));

	for (size_t i = 0; i < map->code.count; i++) {
		const struct symbol *symbol = &map->code.all[i];

		if (symbol->name)
			fprintf(lines, "%" PRIx64 " %" PRIx64 " %s\n", symbol->start,
				symbol->end - symbol->start, symbol->text);
	}
	fclose(lines);
	if (size)
		notes_set(notes, NOTE_COMPILED_CODE, map->object->pid, text);
	free(text);
}
