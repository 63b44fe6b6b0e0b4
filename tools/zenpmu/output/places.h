/* SPDX-License-Identifier: GPL-2.0-only */
/* On which CCXs a workload ran, and which workloads ran on a CCX. */
#ifndef ZENPMU_OUTPUT_PLACES_H
#define ZENPMU_OUTPUT_PLACES_H

#include "base/buffer.h"
#include "domains/report.h"

/* For more than a moment of its CPU time. */
bool has_run_on(const struct tenant *tenant, int ccx);
/* As in 0-3,8, with @separator for the comma. */
void put_ccx_list(struct buffer *out, const struct tenant *tenant, const char *separator);
/* The workload that has had less of the CCX than @last, or most if that is NULL. NULL at the end. */
const struct row *next_tenant_of(const struct report *report, int ccx, const struct row *last);

#endif
