/* SPDX-License-Identifier: GPL-2.0-only */
/* A view is the figures that stand side by side. --show, its help and top's keys follow from views[]. */
#ifndef ZENPMU_METRICS_VIEWS_H
#define ZENPMU_METRICS_VIEWS_H

#include <stdbool.h>

/* What a row can be about, in the order of the output. */
enum domain { CCX, UMC, SOCKET, MACHINE, LINK, CPU, CPUS, PROCESS, CGROUP, RESCTRL, DOMAINS };

#define BIT(number) (1U << (number))
#define TOTALS (BIT(SOCKET) | BIT(MACHINE))
#define TASKS (BIT(PROCESS) | BIT(CGROUP))
#define SCOPES (BIT(CPU) | BIT(CPUS) | TASKS)
#define OF_CCXS (BIT(CCX) | TOTALS)
#define OF_CORES (OF_CCXS | SCOPES)
#define OF_UMCS (BIT(UMC) | TOTALS)

/* In the order of the output, and of top's tabs. */
enum view_id {
	VIEW_OVERVIEW,
	VIEW_CCX,
	VIEW_UMC,
	VIEW_SOCKET,
	VIEW_TOPOLOGY,
	VIEW_TOPDOWN,
	VIEW_FILLS,
	VIEW_FABRIC,
	VIEW_POWER,
	VIEW_RESCTRL,
	VIEW_LOAD,
	VIEW_METRICS,
	VIEWS
};

/* top counts these together, so that they share their history. */
#define DEFAULT_VIEWS (BIT(VIEW_CCX) | BIT(VIEW_UMC) | BIT(VIEW_SOCKET))

struct view {
	/* For --show, or NULL. */
	const char *name;
	/* For top. */
	char key;
	const char *tab;
	/* It has a table for each of these domains. */
	unsigned int tables;
	/* The machine's row is left to the other views. */
	bool lacks_total;
};

extern const struct view views[VIEWS];

#endif
