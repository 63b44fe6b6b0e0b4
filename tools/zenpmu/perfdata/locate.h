/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the files that a recording names. Its paths are not to be trusted. */
#ifndef ZENPMU_PERFDATA_LOCATE_H
#define ZENPMU_PERFDATA_LOCATE_H

#include "object.h"

/* Stands for the build id of a path that was recorded with several. It matches no file. */
#define SEVERAL_BUILDS "several"

/* -1 with errno for anything but a regular file, which is then never opened. */
int open_regular(const char *path);
/* Interned. */
const char *build_id_text(const unsigned char *bytes, size_t size);
/* A file in perf's cache of build ids, such as "elf" or "kallsyms". */
const char *cached_path(const struct object *object, const char *file);

/* These give a descriptor or -1, and set the object's file or its trouble. */
int locate_object(struct object *object);
int locate_vmlinux(struct object *object, const char *release);
int locate_debug_file(const struct object *object, const char *build_id, const char *link);

#endif
