/* SPDX-License-Identifier: GPL-2.0-only */
/* What can be mapped: a file, the kernel, a module, or memory without a file. */
#ifndef ZENPMU_PERFDATA_OBJECT_H
#define ZENPMU_PERFDATA_OBJECT_H

#include <elfutils/libdwfl.h>
#include <stdbool.h>

#include "symbols.h"

enum object_kind {
	OBJECT_FILE,
	OBJECT_KERNEL,
	OBJECT_MODULE,
	OBJECT_JIT, /* the executable anonymous memory of one process */
	OBJECT_MEMORY, /* other anonymous memory, the heap and the stacks */
	OBJECT_ROUTINE, /* a BPF program or a trampoline, which is its own symbol */
};

/* Where the user wants names to come from. */
struct sources {
	const char *symfs; /* empty for the machine's own files */
	const char *kallsyms;
	bool debuginfod;
};

struct object {
	enum object_kind kind;
	const char *path; /* as recorded, interned */
	const char *name, *short_name; /* printable */
	const char *build_id; /* in hexadecimal, interned; NULL if none was recorded */
	uint32_t pid; /* of a process that had it */
	const struct sources *sources;

	/* From elf__open(). Without a module, the trouble says why. */
	bool opened;
	Dwfl_Module *module;
	const char *file, *trouble;
	uint64_t anchor_in_file; /* for the kernel: the address of _text in vmlinux */

	bool has_symbols;
	struct symbols code, data;
};

#endif
