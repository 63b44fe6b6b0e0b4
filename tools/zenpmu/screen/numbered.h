/* SPDX-License-Identifier: GPL-2.0-only */
/* A table whose rows have numbers, such as CCXs. One figure has a bar and a history. */
#ifndef ZENPMU_SCREEN_NUMBERED_H
#define ZENPMU_SCREEN_NUMBERED_H

#include "cells.h"

/* On line @y and the next. */
void draw_numbered_headings(const struct screen *screen, int y);
/* Returns how many lines they take. */
int draw_numbered_rows(WINDOW *body, struct screen *screen);
void draw_total(const struct screen *screen, int y);

#endif
