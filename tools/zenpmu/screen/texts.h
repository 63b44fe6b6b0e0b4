/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_SCREEN_TEXTS_H
#define ZENPMU_SCREEN_TEXTS_H

#include "domains/monitor.h"
#include "pen.h"

void draw_help(WINDOW *body, const struct plan *plan);
void draw_topology(WINDOW *body, const struct monitor *monitor);

#endif
