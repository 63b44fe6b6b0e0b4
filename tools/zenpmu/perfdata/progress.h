/* SPDX-License-Identifier: GPL-2.0-only */
/* A line on the terminal that says how much has been read, once that has taken a second. */
#ifndef ZENPMU_PERFDATA_PROGRESS_H
#define ZENPMU_PERFDATA_PROGRESS_H

#include <stddef.h>

/* Shows nothing if @activity is NULL. */
void progress_add(const char *activity, size_t bytes);
void progress_end(void);

#endif
