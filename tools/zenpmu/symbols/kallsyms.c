// SPDX-License-Identifier: GPL-2.0-only
/* Source: proc_kallsyms(5). */
#include <unistd.h>

#include "base/text.h"
#include "cache.h"
#include "files.h"
#include "kallsyms.h"

#define RUNNING_KALLSYMS "/proc/kallsyms"
#define RUNNING_NOTES "/sys/kernel/notes"
#define PAGE_BYTES 4096

const char *running_build_id(void)
{
	unsigned char notes[PAGE_BYTES];
	int fd = open_regular(RUNNING_NOTES);
	ssize_t size = read(fd, notes, sizeof(notes));
	struct cursor rest = { .at = notes, .left = size > 0 ? size : 0 };

	close(fd);
	while (rest.left) {
		uint64_t name_size = take_u32(&rest), id_size = take_u32(&rest);
		uint32_t type = take_u32(&rest);
		const unsigned char *name = take(&rest, (name_size + 3) / 4, 4);
		const unsigned char *id = take(&rest, (id_size + 3) / 4, 4);

		if (!rest.overrun && type == NT_GNU_BUILD_ID && name_size == sizeof("GNU") &&
		    !memcmp(name, "GNU", sizeof("GNU")))
			return build_id_text(id, id_size);
	}
	return NULL;
}

/* Returns the address of @anchor, or 0. The lines stay, for the symbols. */
static uint64_t read_kallsyms(struct symbols *symbols, const char *path, const char *anchor)
{
	FILE *file = fdopen(open_regular(path), "r");
	uint64_t anchor_address = 0;

	for (char *line; file && (line = next_line(file));) {
		struct symbol symbol = { .end = UINT64_MAX, .rank = symbols->count };
		char *type;

		symbol.start = strtoull(line, &line, 16);
		type = strtok(line, " \t");
		symbol.text = strtok(NULL, " \t");
		symbol.module = strtok(NULL, " \t");
		if (!symbol.text || !symbol.start || strchr("aA", *type))
			continue;
		symbol.is_variable = !strchr("tTwW", *type);
		if (symbol.module)
			symbol.module = intern(symbol.module);
		else if (!strcmp(symbol.text, anchor))
			anchor_address = symbol.start;
		symbols_add(symbols, symbol);
	}
	if (file)
		fclose(file);
	return anchor_address;
}

/* Where the modules were in another boot says nothing. */
static void move_symbols(struct symbols *symbols, uint64_t distance)
{
	size_t kept = 0;

	for (size_t i = 0; i < symbols->count; i++) {
		symbols->all[i].start += distance;
		if (!distance || !symbols->all[i].module)
			symbols->all[kept++] = symbols->all[i];
	}
	symbols->count = kept;
	symbols_finish(symbols);
}

static bool try_kallsyms(struct binary *kernel, const char *path, bool is_same_build,
			 const char *anchor, uint64_t address)
{
	uint64_t listed = read_kallsyms(&kernel->code, path, anchor);

	if (listed && (is_same_build || listed == address)) {
		move_symbols(&kernel->code, address - listed);
		return true;
	}
	kernel->code.count = 0;
	return false;
}

void kallsyms_read(struct binary *kernel, const char *anchor, uint64_t address)
{
	const struct sources *sources = kernel->search->sources;
	const char *build_id = kernel->object->build_id;
	bool is_running = build_id && build_id == running_build_id();

	kernel->trouble = NULL;
	if (sources->kallsyms) {
		if (!try_kallsyms(kernel, sources->kallsyms, true, anchor, address))
			errx(EXIT_FAILURE, "%s gives no address for %s: copy %s as root",
			     sources->kallsyms, printable(anchor), RUNNING_KALLSYMS);
		return;
	}
	if ((is_running || !build_id) &&
	    try_kallsyms(kernel, RUNNING_KALLSYMS, is_running, anchor, address))
		return;
	if (!try_kallsyms(kernel, cached_path(sources, build_id, "kallsyms"), true, anchor,
			  address))
		kernel->trouble =
			"run this as root on the kernel that recorded, or give --kallsyms";
}

void kallsyms_keep(const struct binary *kernel)
{
	const char *build_id = kernel->object->build_id;
	int fd;

	if (kernel->trouble || !build_id || build_id != running_build_id())
		return;
	fd = open_regular(RUNNING_KALLSYMS);
	cache_add(kernel->object, build_id, "kallsyms", fd);
	close(fd);
}
