// SPDX-License-Identifier: GPL-2.0-only
/* Usage: share false|true|padded STEPS. Two threads, on CPUs 0 and 1, each add to a counter. */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

_Alignas(64) volatile long counters[16];

static long steps;

static void *count(void *counter)
{
	for (long left = steps; left; left--)
		++*(volatile long *)counter;
	return NULL;
}

int main(int argc, char **argv)
{
	size_t second = !strcmp(argv[1], "false") ? 1 : !strcmp(argv[1], "true") ? 0 : 8;
	pthread_t threads[2];

	steps = atol(argv[argc - 1]);
	for (int cpu = 0; cpu < 2; cpu++) {
		cpu_set_t own = { { 1 << cpu } };
		pthread_attr_t attributes;

		pthread_attr_init(&attributes);
		pthread_attr_setaffinity_np(&attributes, sizeof(own), &own);
		if (pthread_create(&threads[cpu], &attributes, count,
				   (void *)&counters[cpu * second]))
			return 1;
	}
	return pthread_join(threads[0], NULL) || pthread_join(threads[1], NULL);
}
