/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_OUTPUT_SCREEN_TEXT_H
#define ZENPMU_OUTPUT_SCREEN_TEXT_H

#define NCURSES_NOMACROS
#include <curses.h>

#include "domains/monitor.h"

void draw_help(WINDOW *body, const struct plan *plan);
void draw_topology(WINDOW *body, const struct monitor *monitor);

#endif
