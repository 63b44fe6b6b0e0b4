/* SPDX-License-Identifier: GPL-2.0-only */
/* What has been found of an object: its file, and the names in it. */
#ifndef ZENPMU_SYMBOLS_BINARY_H
#define ZENPMU_SYMBOLS_BINARY_H

#include <elfutils/libdwfl.h>

#include "perfdata/history.h"
#include "table.h"

/* Where the user wants names to come from. */
struct sources {
	const char *symfs; /* empty for the machine's own files */
	const char *kallsyms;
	bool debuginfod;
};

struct search {
	const struct sources *sources;
	struct history *history;
	const char *release; /* of the kernel that recorded */
};

struct units;

struct binary {
	struct object *object;
	const struct search *search;

	/* Without a module, the trouble says why. */
	bool opened;
	Dwfl_Module *module;
	int fd; /* the module's */
	const char *trouble;
	uint32_t process; /* through which the file was found, or 0 */
	bool is_on_trust; /* nothing shows that it has not changed */
	uint64_t anchor_in_file; /* for the kernel: the address of _text in vmlinux */

	bool has_symbols, is_stripped, has_warned;
	struct symbols code, data;
	struct mappings compiled; /* of a map: where each of its lines has the last word */
	struct units *units; /* the index of its debug information */
};

static inline struct binary *binary_of(struct object *object, const struct search *search)
{
	if (!object->binary) {
		object->binary = new_array(1, sizeof(*object->binary));
		*object->binary = (struct binary){ .object = object, .search = search };
	}
	return object->binary;
}

#endif
