/* SPDX-License-Identifier: GPL-2.0-only */
/* perf's cache of files by build id, in ~/.debug. A copy there outlasts a rebuild or a container. */
#ifndef ZENPMU_SYMBOLS_CACHE_H
#define ZENPMU_SYMBOLS_CACHE_H

#include "binary.h"

/* @file is "elf", "debug", "vdso" or "kallsyms". */
const char *cached_path(const struct sources *sources, const char *build_id, const char *file);
/* Copies the file unless the cache has it, and warns if that fails. */
void cache_add(const struct object *object, const char *build_id, const char *file, int fd);

/* For a file without a build id: what stands for one, and the id of the note that has that. */
const char *checksum_of(int fd);
uint64_t copy_note_id(const struct object *object);
/* As a debug link has it. */
uint32_t crc_of(int fd);

#endif
