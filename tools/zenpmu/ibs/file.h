/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_IBS_FILE_H
#define ZENPMU_IBS_FILE_H

#include "stream.h"

/* Reads a perf.data file, pipe or directory, or standard input for "-". Exits on any fault. */
void file__read(const char *path, struct recording *recording, const struct consumer *consumer);

#endif
