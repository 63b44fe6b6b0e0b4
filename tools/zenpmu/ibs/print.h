/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_IBS_PRINT_H
#define ZENPMU_IBS_PRINT_H

#include "groups.h"
#include "sharing.h"
#include "stacks.h"

void print_summary_text(const struct recording *recording, const struct summary units[NR_UNITS]);
void print_summary_csv(const struct summary units[NR_UNITS]);
void print_summary_json(const struct recording *recording, const struct summary units[NR_UNITS]);

void print_groups_text(const struct groups *groups);
void print_groups_csv(const struct groups units[NR_UNITS]);
void print_groups_json(const struct recording *recording, const struct groups units[NR_UNITS]);

void print_sharing(const struct recording *recording, const struct sharing *sharing, size_t top,
		   enum output output);

void print_folded(const struct stacks *stacks);
void write_pprof(const struct stacks *stacks, const struct recording *recording, const char *path);

/* Parts that several views print. @start has the first columns of each line. */
void print_unit_heading(const char *pmu, uint64_t samples, const char *basis);
void print_amount_csv(const char *start, struct amount amount, const char *basis);
void print_tally_csv(const char *start, const struct histogram *tally);
void print_tally_json(const struct histogram *tally);
/* Leaves the outermost object open. */
void open_recording_json(const struct recording *recording);

#endif
