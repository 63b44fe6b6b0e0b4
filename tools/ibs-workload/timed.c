// SPDX-License-Identifier: GPL-2.0-only
/*
 * The memory loads flush their lines and then use each one once, so each use must fetch its line from
 * DRAM, whatever the size of the caches. They go round thousands of lines, and so hammer no row.
 */
#define _GNU_SOURCE
#include <err.h>
#include <linux/mempolicy.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "loads.h"
#include "timed.h"

#define LINE_BYTES 64
#define PAGE_BYTES 4096
#define LINES_PER_PAGE (PAGE_BYTES / LINE_BYTES)
/* They fit the TLB of every Zen, so no page walk adds to the time or to the traffic. */
#define PAGES 1024
#define LINES (PAGES * LINES_PER_PAGE)
#define KEPT_ROUNDS 65536
#define BURST_STEPS 2000000
#define INSTRUCTIONS_PER_STEP 2
#define PAUSE_PER_BURST 3

double now_ns(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return time.tv_sec * 1e9 + time.tv_nsec;
}

void bind_to(unsigned int cpu, unsigned int node)
{
	cpu_set_t cpus[MAX_CPUS / CPU_SETSIZE] = {};
	unsigned long nodes[MAX_NODES / 64] = {};

	CPU_SET_S(cpu, sizeof(cpus), cpus);
	nodes[node / 64] = 1UL << node % 64;
	if (sched_setaffinity(0, sizeof(cpus), cpus))
		err(EXIT_FAILURE, "cannot run on CPU %u", cpu);
	if (syscall(SYS_set_mempolicy, MPOL_BIND, nodes, MAX_NODES + 1))
		err(EXIT_FAILURE, "cannot take memory from node %u", node);
}

/* One line of each @spacing, in a random order, which defeats the prefetchers. */
static void pick_lines(void **lines, size_t spacing)
{
	static _Alignas(PAGE_BYTES) char buffer[LINES][LINE_BYTES];

	memset(buffer, 1, sizeof(buffer));
	for (size_t i = 0; i < LINES / spacing; i++) {
		size_t other = lrand48() % (i + 1);

		lines[i] = lines[other];
		lines[other] = buffer[i * spacing + lrand48() % spacing];
	}
}

static void flush(void *const *lines, size_t count)
{
	for (size_t i = 0; i < count; i++)
		asm volatile("clflushopt (%0)" : : "r"(lines[i]) : "memory");
	asm volatile("mfence" : : : "memory");
}

static void print_cpu_time(void)
{
	printf("cpu_us %.0f\n", now_ns(CLOCK_PROCESS_CPUTIME_ID) / 1e3);
}

/* A store fetches its line too, so there are two reads for each write. */
void timed_traffic(double duration_ns)
{
	static void *lines[LINES];
	double end_ns = now_ns(CLOCK_MONOTONIC) + duration_ns, bytes = 0;

	pick_lines(lines, 1);
	do {
		flush(lines, LINES);
		for (size_t i = 0; i < LINES; i += 2)
			asm volatile("mov (%0), %%rax; mov %1, (%1)"
				     :
				     : "r"(lines[i]), "r"(lines[i + 1])
				     : "rax", "memory");
		bytes += LINES * LINE_BYTES;
	} while (now_ns(CLOCK_MONOTONIC) < end_ns);
	printf("read_bytes %.0f\nwritten_bytes %.0f\n", bytes, bytes / 2);
}

static double ns_per_step(void *at)
{
	double start_ns = now_ns(CLOCK_MONOTONIC);

	asm volatile("1: mov (%0), %0; test %0, %0; jnz 1b" : "+r"(at) : : "cc", "memory");
	return (now_ns(CLOCK_MONOTONIC) - start_ns) / PAGES;
}

static int compare_times(const void *left, const void *right)
{
	const double *a = left, *b = right;

	return (*a > *b) - (*a < *b);
}

/* Unlike a mean, it leaves out the rounds in which another task had the CPU. */
static double median(double *times, size_t count)
{
	count = count < KEPT_ROUNDS ? count : KEPT_ROUNDS;
	qsort(times, count, sizeof(*times), compare_times);
	return times[count / 2];
}

void timed_latency(double duration_ns)
{
	static double misses_ns[KEPT_ROUNDS], hits_ns[KEPT_ROUNDS];
	static void *lines[PAGES + 1];
	double end_ns = now_ns(CLOCK_MONOTONIC) + duration_ns;
	size_t rounds = 0;

	pick_lines(lines, LINES_PER_PAGE);
	for (size_t i = 0; i < PAGES; i++)
		*(void **)lines[i] = lines[i + 1];
	do {
		flush(lines, PAGES);
		misses_ns[rounds % KEPT_ROUNDS] = ns_per_step(lines[0]);
		hits_ns[rounds++ % KEPT_ROUNDS] = ns_per_step(lines[0]);
	} while (now_ns(CLOCK_MONOTONIC) < end_ns);
	printf("miss_ns %.0f\nhit_ns %.0f\nread_bytes %zu\n", median(misses_ns, rounds),
	       median(hits_ns, rounds), rounds * PAGES * LINE_BYTES);
	print_cpu_time();
}

void timed_bursts(double duration_ns)
{
	double end_ns = now_ns(CLOCK_MONOTONIC) + duration_ns, instructions = 0;

	do {
		double start_ns = now_ns(CLOCK_PROCESS_CPUTIME_ID);

		load_spin(BURST_STEPS);
		instructions += BURST_STEPS * INSTRUCTIONS_PER_STEP;
		usleep(PAUSE_PER_BURST * (now_ns(CLOCK_PROCESS_CPUTIME_ID) - start_ns) / 1e3);
	} while (now_ns(CLOCK_MONOTONIC) < end_ns);
	printf("instructions %.0f\n", instructions);
	print_cpu_time();
}
