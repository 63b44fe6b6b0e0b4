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
	/* The CPU that read it when it was first seen with one. */
	int owner;
};

/* Entries are only ever added, so that an index keeps its meaning while CPUs come and go. */
struct topology {
	struct cpu *cpus;
	struct ccx *ccxs;
	struct umc *umcs;
	int cpu_count, ccx_count, umc_count;
	/* One above the highest id. Not each id below is a socket. */
	int socket_count;
	const char *ccx_file;
	/* A CPU of each fabric node, from when the UMCs were found. */
	char *node_owners;
};

void topology_init(struct topology *topology);
void topology_update_cpus(struct topology *topology);
void topology_find_umcs(struct topology *topology);
bool topology_has_socket(const struct topology *topology, int socket);
/* Whether a socket, or one of its fabric nodes, has CPUs and no UMC. */
bool topology_lacks_umcs(const struct topology *topology, int socket);
/* The online CPUs of a CCX as "0-7,128-135", to be freed. */
char *topology_cpu_list(const struct topology *topology, int ccx);

#endif
