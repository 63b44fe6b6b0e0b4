/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_SCREEN_H
#define ZENPMU_SCREEN_H

#include "report.h"

#define HISTORY 120

/* The first three are the domains that they show. */
enum view { VIEW_CCX = CCX, VIEW_UMC = UMC, VIEW_SOCKET = SOCKET, VIEW_TOPOLOGY, VIEWS };

struct screen {
	const struct monitor *monitor;
	/* A ring of the last reports, of @taken in all. */
	struct report history[HISTORY];
	long taken;
	int64_t interval_ns;
	enum view view;
	/* For each table, the column that is graphed and sorted by. */
	int column[VIEW_TOPOLOGY];
	/* Drawing keeps @first_line within the view, and sets @page_lines. */
	int first_line, page_lines;
	bool help, grid, sorted, paused;
};

void screen_open(void);
void screen_draw(struct screen *screen);

#endif
