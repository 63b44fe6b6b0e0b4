/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_CMD_NOTHING_TO_COUNT_H
#define ZENPMU_CMD_NOTHING_TO_COUNT_H

#include "domains/monitor.h"

/* For a monitor that was just opened, with a first period of @period_ns. */
void exit_if_nothing_to_count(struct monitor *monitor, int64_t period_ns);

#endif
