/* SPDX-License-Identifier: GPL-2.0-only */
/* What can be mapped, as the recording describes it: a file, the kernel, a module, or memory. */
#ifndef ZENPMU_PERFDATA_OBJECT_H
#define ZENPMU_PERFDATA_OBJECT_H

#include <stddef.h>
#include <stdint.h>

enum object_kind {
	OBJECT_FILE,
	OBJECT_KERNEL,
	OBJECT_MODULE,
	OBJECT_JIT, /* the executable anonymous memory of one process */
	OBJECT_MEMORY, /* other anonymous memory, the heap and the stacks */
	OBJECT_ROUTINE, /* a BPF program or a trampoline, which is its own symbol */
};

/* Stands for the build id of a path that was recorded with several. It matches no file. */
#define SEVERAL_BUILDS "several"

struct binary;
struct space;

struct object {
	enum object_kind kind;
	const char *path; /* as recorded, interned */
	const char *name, *short_name; /* printable */
	const char *build_id; /* in hexadecimal, interned; NULL if none was recorded */
	uint64_t inode, generation; /* the kernel gives these, or a build id; 0 if unknown */
	uint32_t pid; /* of the process whose compiled code it is */

	/* Those that have mapped it themselves. */
	struct space **spaces;
	size_t nr_spaces;
	struct binary *binary; /* for whoever finds its names */
};

/* Interned. NULL if it is all zeros. */
const char *build_id_text(const unsigned char *bytes, size_t size);

#endif
