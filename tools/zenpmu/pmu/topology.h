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

/* Entries are only ever added, so that an index keeps its meaning while CPUs come and go. */
struct topology {
	struct cpu *cpus;
	struct ccx *ccxs;
	int cpu_count, ccx_count;
	const char *ccx_file;
	/* A NUMA node has CPUs, none of which has been seen online. */
	bool has_unseen_node;
};

void topology_init(struct topology *topology);
void topology_update_cpus(struct topology *topology);
/* NOWHERE for a CPU that has not been seen online. */
int topology_socket_of(const struct topology *topology, int cpu);
/* The online CPUs of a CCX as "0-7,128-135", to be freed. */
char *topology_cpu_list(const struct topology *topology, int ccx);

#endif
