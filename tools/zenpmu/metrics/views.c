// SPDX-License-Identifier: GPL-2.0-only
#include "views.h"

#define CORE_TABLES (BIT(CCX) | BIT(CPU) | TASKS)

/* clang-format off */
const struct view views[VIEWS] = {
	[VIEW_OVERVIEW] = { .key = 'o', .tab = "Overview", .tables = BIT(CCX) | BIT(CGROUP) },
	[VIEW_CCX] = { .name = "ccx", .key = '1', .tab = "CCX", .tables = CORE_TABLES },
	[VIEW_UMC] = { .name = "umc", .key = '2', .tab = "UMC", .tables = BIT(UMC) },
	[VIEW_SOCKET] = { .name = "socket", .key = '3', .tab = "Socket", .tables = BIT(SOCKET),
			  .lacks_total = true },
	[VIEW_TOPOLOGY] = { .key = '4', .tab = "Topology" },
	[VIEW_TOPDOWN] = { .name = "topdown", .key = '5', .tab = "Top-down", .tables = CORE_TABLES },
	[VIEW_FILLS] = { .name = "fills", .key = '6', .tab = "Fills", .tables = CORE_TABLES },
	[VIEW_FABRIC] = { .name = "fabric", .key = '7', .tab = "Fabric",
			  .tables = BIT(SOCKET) | BIT(LINK) },
	[VIEW_POWER] = { .name = "power", .key = '8', .tab = "Power", .tables = BIT(SOCKET) },
	[VIEW_RESCTRL] = { .name = "resctrl", .key = '9', .tab = "Resctrl", .tables = BIT(RESCTRL) },
	[VIEW_LOAD] = { .name = "load", .key = '0', .tab = "Workloads",
			.tables = BIT(CPU) | TASKS },
	[VIEW_METRICS] = { .key = 'm', .tab = "Metrics",
			   .tables = CORE_TABLES | BIT(UMC) | BIT(SOCKET) },
};
/* clang-format on */
