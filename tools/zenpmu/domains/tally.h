/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_DOMAINS_TALLY_H
#define ZENPMU_DOMAINS_TALLY_H

#include "report.h"

void add_tally(struct tally *sum, const struct tally *part);
/* A sum that lacks a part would look like a low reading, so it is missing as a whole. */
void mark_lacking(const struct plan *plan, struct row *row, enum pmu pmu, enum reason why);
/* Fills the tallies of @row from the groups of @unit. */
void tally_unit(struct row *row, const struct monitor *monitor, enum domain domain,
		const struct unit *unit);

#endif
