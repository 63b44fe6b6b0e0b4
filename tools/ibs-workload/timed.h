/* SPDX-License-Identifier: GPL-2.0-only */
/* Loads that run for a time on one CPU, and then print what they did, as lines of "NAME NUMBER". */
#ifndef IBS_WORKLOAD_TIMED_H
#define IBS_WORKLOAD_TIMED_H

#include <time.h>

#define MAX_CPUS 8192
#define MAX_NODES 1024

double now_ns(clockid_t clock);
/* Binds this process to a CPU, and its memory to a NUMA node. */
void bind_to(unsigned int cpu, unsigned int node);

void timed_traffic(double duration_ns);
void timed_latency(double duration_ns);
void timed_bursts(double duration_ns);

#endif
