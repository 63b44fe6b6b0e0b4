/* SPDX-License-Identifier: GPL-2.0-only */
/* A table whose rows have names, such as workloads. It is always sorted. */
#ifndef ZENPMU_SCREEN_NAMED_H
#define ZENPMU_SCREEN_NAMED_H

#include "cells.h"

/* Draws the headings on line @y and the next, and the rows into @body. Returns their number. */
int draw_named_table(WINDOW *body, struct screen *screen, int y);

#endif
