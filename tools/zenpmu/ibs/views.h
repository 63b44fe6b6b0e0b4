/* SPDX-License-Identifier: GPL-2.0-only */
/* The things that zenpmu ibs can make of a recording. */
#ifndef ZENPMU_IBS_VIEWS_H
#define ZENPMU_IBS_VIEWS_H

#include "job.h"

extern const struct ibs_view summary_view, rows_view, groups_view, sharing_view, stacks_view;
/* The same as the summary, for the overview of all ops. */
extern const struct ibs_view overview_view;

#endif
