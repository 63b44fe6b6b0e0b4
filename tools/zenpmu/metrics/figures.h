/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_METRICS_FIGURES_H
#define ZENPMU_METRICS_FIGURES_H

#include <stdbool.h>
#include <stddef.h>

/* What a row can be about, in the order of the output. */
enum domain { CCX, UMC, SOCKET, MACHINE, LINK, CPU, CPUS, PROCESS, CGROUP, RESCTRL, DOMAINS };

#define BIT(number) (1U << (number))
#define TOTALS (BIT(SOCKET) | BIT(MACHINE))
#define TASKS (BIT(PROCESS) | BIT(CGROUP))
#define SCOPES (BIT(CPU) | BIT(CPUS) | TASKS)
#define OF_CCXS (BIT(CCX) | TOTALS)
#define OF_CORES (OF_CCXS | SCOPES)
#define OF_UMCS (BIT(UMC) | TOTALS)

/* The figures that stand side by side in a table. */
enum page_id {
	PAGE_CCX,
	PAGE_UMC,
	PAGE_SOCKET,
	PAGE_LEVEL_1,
	PAGE_LEVEL_2,
	PAGE_FILLS,
	PAGE_FABRIC,
	PAGE_POWER,
	PAGE_RESCTRL,
	PAGE_LOAD,
	PAGE_METRICS,
	PAGES
};

#define DEFAULT_PAGES (BIT(PAGE_CCX) | BIT(PAGE_UMC) | BIT(PAGE_SOCKET))

struct page {
	/* For --show, which takes all pages of a name together. */
	const char *name;
	/* It has a table for each of these domains. */
	unsigned int tables;
	/* The machine's row is left to the other pages. */
	bool lacks_total;
};

#define L3_ACCESSES "l3_lookup_state.all_coherent_accesses_to_l3"
#define LOCAL_READS                                                                                \
	"either(local_socket_read_data_beats_dram_#, local_processor_read_data_beats_cs#)"

struct figure {
	const char *key, *heading, *unit, *help;
	/* Prometheus wants base units. A rate also has a counter there. */
	const char *base_name, *base_exponent, *counter_name;
	int decimals;
	const char *formula;
	/* If this comes to 0, the counters do not work, and the figure would be wrong. */
	const char *witness;
	unsigned int domains;
	enum page_id page;
	unsigned int other_pages;
	/* Other generations have another entry in its place. 0 is no bound. */
	int first_generation, last_generation;
	/* Worth holding its counters all the time. */
	bool is_steady;
	/* Its help is then shown below its table. */
	bool is_estimate;
	/* It may be the bottleneck, and this command then finds where. */
	const char *locator;
	/* It takes the place of @witness if it needs no further group. */
	const char *spare_witness;
};

extern const struct page pages[PAGES];
extern const struct figure figures[];
extern const size_t figure_count;

#endif
