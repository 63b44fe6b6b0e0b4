/* SPDX-License-Identifier: GPL-2.0-only */
/* An object's ELF file and its debug file, through libdw. Addresses are those that the file has. */
#ifndef ZENPMU_PERFDATA_ELF_FILE_H
#define ZENPMU_PERFDATA_ELF_FILE_H

#include "mappings.h"
#include "object.h"

struct source_line {
	const char *path; /* printable */
	int number;
};

/* Takes @fd, which may be -1. */
void elf__attach(struct object *object, int fd);
/* Whether the object has its file. Only the first call looks for it. */
bool elf__open(struct object *object);

/* These need the file. */
void elf__read_symbols(struct object *object);
/* The address of a symbol, or 0. */
uint64_t elf__find(const struct object *object, const char *name);
/* Of an address in an executable mapping. */
bool elf__address_of(const struct mapping *mapping, uint64_t address, uint64_t *in_file);
/* From an executable mapping: all of the program, with its address in the file as the offset. */
bool elf__image_of(const struct mapping *mapping, struct mapping *image);
bool elf__line_at(const struct object *object, uint64_t address, struct source_line *line);

#endif
