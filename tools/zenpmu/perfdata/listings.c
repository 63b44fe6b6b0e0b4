// SPDX-License-Identifier: GPL-2.0-only
/* Sources: proc_kallsyms(5), and jit-interface.txt in perf's documentation. */
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/text.h"
#include "cursor.h"
#include "listings.h"
#include "locate.h"

#define LONGEST_LINE 4096 /* the rest of a longer one is left out */
#define RUNNING_KALLSYMS "/proc/kallsyms"
#define RUNNING_NOTES "/sys/kernel/notes"
#define PAGE_BYTES 4096

/* Its bytes stay, for the symbols. */
static char *next_line(FILE *file)
{
	char line[LONGEST_LINE];
	int skipped = 0;

	if (!fgets(line, sizeof(line), file))
		return NULL;
	while (!strchr(line, '\n') && skipped != '\n' && skipped != EOF)
		skipped = getc(file);
	return need(strndup(line, strcspn(line, "\r\n")));
}

static const char *running_build_id(void)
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

/* Returns the address of @anchor, or 0. */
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
		symbols__add(symbols, symbol);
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
	symbols__finish(symbols);
}

static bool try_kallsyms(struct object *kernel, const char *path, bool is_same_build,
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

void kallsyms__read(struct object *kernel, const char *anchor, uint64_t address)
{
	const struct sources *sources = kernel->sources;
	bool is_running = kernel->build_id && kernel->build_id == running_build_id();

	kernel->trouble = NULL;
	if (sources->kallsyms) {
		if (!try_kallsyms(kernel, sources->kallsyms, true, anchor, address))
			errx(EXIT_FAILURE, "%s gives no address for %s: copy %s as root",
			     sources->kallsyms, printable(anchor), RUNNING_KALLSYMS);
		return;
	}
	if ((is_running || !kernel->build_id) &&
	    try_kallsyms(kernel, RUNNING_KALLSYMS, is_running, anchor, address))
		return;
	if (!try_kallsyms(kernel, cached_path(kernel, "kallsyms"), true, anchor, address))
		kernel->trouble =
			"run this as root on the kernel that recorded, or give --kallsyms";
}

/* Anyone can write to /tmp. */
static bool has_right_owner(const struct object *object, FILE *file)
{
	struct stat map, process;
	char path[32];

	snprintf(path, sizeof(path), "/proc/%" PRIu32, object->pid);
	return !fstat(fileno(file), &map) &&
	       (*object->sources->symfs || !map.st_uid || map.st_uid == geteuid() ||
		(!stat(path, &process) && process.st_uid == map.st_uid));
}

void jit_map__read(struct object *object)
{
	FILE *file =
		fdopen(open_regular(interned("%s%s", object->sources->symfs, object->path)), "r");

	if (!file) {
		object->trouble = "there is no such map of compiled code";
		return;
	}
	if (!has_right_owner(object, file))
		object->trouble = "it belongs to neither you, root nor the process";
	for (char *line; !object->trouble && (line = next_line(file));) {
		struct symbol symbol = { .rank = object->code.count };

		symbol.start = strtoull(line, &line, 16);
		symbol.end = symbol.start + strtoull(line, &line, 16);
		symbol.text = line + strspn(line, " \t");
		if (*symbol.text && symbol.end > symbol.start)
			symbols__add(&object->code, symbol);
	}
	symbols__finish(&object->code);
	fclose(file);
}
