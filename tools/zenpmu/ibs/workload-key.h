/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_IBS_WORKLOAD_KEY_H
#define ZENPMU_IBS_WORKLOAD_KEY_H

#include "perfdata/history.h"

/* The name of the workload that has the cgroup with this id. It is interned. */
const char *workload_in_recording(const struct history *history, uint64_t id);

#endif
