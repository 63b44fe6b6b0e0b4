/* SPDX-License-Identifier: GPL-2.0-only */
/* What top's keys do. */
#ifndef ZENPMU_SCREEN_KEYS_H
#define ZENPMU_SCREEN_KEYS_H

#include "screen.h"

/* Stands for no view at all. */
#define SAME_VIEW (-1)
#define QUIT (-2)

/* Returns the view that the key asks for, or one of those two. */
int press(struct screen *screen, int key);
/* After the monitor has been made to count for the view. Asked for again, a view shows its next table. */
void show_view(struct screen *screen, int view);

#endif
