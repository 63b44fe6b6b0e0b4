/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_PROFILE_HOST_H
#define ZENPMU_PROFILE_HOST_H

#include "domains/monitor.h"
#include "profile.h"

/* What bears on performance, as far as any user may read it. */
json_t *describe_host(const struct monitor *monitor);

#endif
