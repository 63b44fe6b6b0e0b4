/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_IBS_RUN_H
#define ZENPMU_IBS_RUN_H

#include "job.h"

/* @state is what the view finds in its job. Exits with the reason if there can be no answer. */
void ibs_run(const struct ibs_options *options, const struct ibs_view *view, void *state);

#endif
