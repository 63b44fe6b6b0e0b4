/* SPDX-License-Identifier: GPL-2.0-only */
/* An object's ELF file and its debug file, through libdw. Addresses are those that the file has. */
#ifndef ZENPMU_SYMBOLS_ELF_FILE_H
#define ZENPMU_SYMBOLS_ELF_FILE_H

#include "binary.h"

/* Takes @fd, which may be -1. */
void elf_file_attach(struct binary *binary, int fd);
/* Whether the object has its file. Only the first call looks for it. */
bool elf_file_open(struct binary *binary);

/* These need the file. */
void elf_file_read_symbols(struct binary *binary);
/* The address of a symbol, or 0. */
uint64_t elf_file_find(const struct binary *binary, const char *name);
/* Of an address in an executable mapping. */
bool elf_file_address_of(const struct mapping *mapping, uint64_t address, uint64_t *in_file);
/* From an executable mapping: all of the program, with its address in the file as the offset. */
bool elf_file_image_of(const struct mapping *mapping, struct mapping *image);
/*
 * Whether @memory lies where the program of @mapping has its code, in pages of @page_bytes.
 * @moved is then a mapping of the file in its place.
 */
bool elf_file_code_at(const struct mapping *mapping, const struct mapping *memory,
		      uint64_t page_bytes, struct mapping *moved);
/* Puts the file, and the debug file that its process sees, into the cache. */
void elf_file_keep(const struct binary *binary, struct notes *notes);

#endif
