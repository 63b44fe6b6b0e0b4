/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_IBS_PRINT_H
#define ZENPMU_IBS_PRINT_H

#include "summary.h"

void print_summary_text(const struct recording *recording, const struct summary units[NR_UNITS]);
void print_summary_csv(const struct summary units[NR_UNITS]);
void print_summary_json(const struct recording *recording, const struct summary units[NR_UNITS]);

/* Parts that the other views print too. @start has the first columns of each line. */
void print_tally_csv(const char *start, const struct tally *tally);
void print_tally_json(const struct tally *tally);
/* Leaves the outermost object open. */
void open_recording_json(const struct recording *recording);

#endif
