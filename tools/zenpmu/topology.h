/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_TOPOLOGY_H
#define ZENPMU_TOPOLOGY_H

#include <stdbool.h>

#define NOWHERE (-1)

struct cpu {
	bool online;
	/* NOWHERE until the CPU has been seen online. */
	int ccx;
};

struct ccx {
	int socket, node;
};

/* It belongs to an AMD node, which need not be a NUMA node. */
struct umc {
	int number, socket;
	/* The CPU that read it when it was found. */
	int owner;
};

/* Entries are only ever added, so that an index keeps its meaning while CPUs come and go. */
struct topology {
	struct cpu *cpus;
	struct ccx *ccxs;
	struct umc *umcs;
	int cpu_count, ccx_count, umc_count, socket_count;
	const char *ccx_file;
};

void topology_init(struct topology *topology);
void topology_update_cpus(struct topology *topology);
void topology_find_umcs(struct topology *topology);
/* The online CPUs of a CCX as "0-7,128-135", to be freed. */
char *topology_cpu_list(const struct topology *topology, int ccx);

#endif
