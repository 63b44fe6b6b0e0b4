/* SPDX-License-Identifier: GPL-2.0-only */
/* Opens what a recording names. Its paths are not to be trusted, and only regular files are opened. */
#ifndef ZENPMU_SYMBOLS_FILES_H
#define ZENPMU_SYMBOLS_FILES_H

#include <stdint.h>
#include <stdio.h>

/* These give -1 with errno, which is ENOEXEC for another kind of file. */
int open_regular(const char *path);
/* As the process would: links and ".." stay inside its root. */
int open_in_process(uint32_t pid, const char *path);
/* The file that the process has mapped under that name, also if it has been deleted or replaced. */
int open_mapped(uint32_t pid, const char *path);

/* Without the " (deleted)" that the kernel adds. Interned. */
const char *path_before_deletion(const char *path);
/* To be freed, and without its line end, which is LF or CR. It skips empty lines. NULL at the end. */
char *next_line(FILE *file);
/* The same with LF alone, because a process can put a CR into its name and its paths. */
char *next_proc_line(FILE *file);

#endif
