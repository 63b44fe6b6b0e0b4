/* SPDX-License-Identifier: GPL-2.0-only */
/* Is anything wrong, and who does it? The machine's main figures stand above its workloads. */
#ifndef ZENPMU_SCREEN_OVERVIEW_H
#define ZENPMU_SCREEN_OVERVIEW_H

#include "pen.h"
#include "screen.h"

/* That of the workloads. */
struct table overview_table(const struct plan *plan);
/* Draws from line @y on, but not at @end or below. Returns the next free line. */
int draw_overview(const struct screen *screen, int y, int end, struct notes *notes);

#endif
