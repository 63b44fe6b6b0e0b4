/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Counts whole op samples into the overview, straight from their records. summary_add() is slower,
 * since it takes decoded samples. It gives the same, but for address counts that have an error.
 */
#ifndef ZENPMU_IBS_OP_OVERVIEW_H
#define ZENPMU_IBS_OP_OVERVIEW_H

#include "summary.h"

struct op_overview;

/* @summary is an overview of ops, on a machine with these facts. */
struct op_overview *op_overview_new(struct summary *summary, unsigned int machine_facts);
/* Returns how many of them were no valid samples. */
size_t op_overview_add(struct op_overview *overview, const struct op_records *records);
/* Comes before summary_finish(), and frees it. */
void op_overview_finish(struct op_overview *overview);

#endif
