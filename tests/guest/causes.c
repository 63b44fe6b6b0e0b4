// SPDX-License-Identifier: GPL-2.0-only
/*
 * Usage: causes load=NAME [steps=N] [extra_percent=N] [spread_percent=N seed=N]
 *
 * Programs that are slow for one known reason each, in the function of that name. Each also spends
 * some time in innocent(). The emulator's counters follow its stalls, and IBS sees the real accesses.
 * With spread_percent, the work of a run is random, with that standard deviation.
 */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "settings.h"

#define PAGE 4096
#define LINE 64
/* More than the emulator's cache holds, and less than its TLB reaches. */
#define TABLE_BYTES (4 << 20)
/* More than its TLB reaches. One line of each page fits the cache. */
#define MANY_PAGES 4096
#define BURSTS 20

#define STALL(kind, count)                                                                         \
	({ asm volatile(".rept " #count "\nnopl 0x7a650000 + " #kind "(%rax)\n.endr"); })
#define WAIT_FOR_MEMORY() STALL(0, 8)
#define NOT_INLINED __attribute__((noinline))

static void *volatile *position;

static struct {
	_Alignas(LINE) volatile long counts[2];
} counters;

static NOT_INLINED void innocent(long steps)
{
	while (steps--)
		STALL(4, 30);
}

static NOT_INLINED void healthy(long steps)
{
	for (steps /= 2; steps--;)
		STALL(4, 32);
}

static void link_up(size_t count, size_t (*offset_of)(size_t index), size_t bytes)
{
	char *memory =
		mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise(memory, bytes, MADV_NOHUGEPAGE);
	for (size_t i = 0; i < count; i++)
		*(void **)(memory + offset_of(i)) = memory + offset_of((i + 1) % count);
	position = (void **)memory;
}

static size_t each_line(size_t index)
{
	return index * LINE;
}

static size_t each_page(size_t index)
{
	return index * PAGE + index / (PAGE / LINE) * LINE;
}

static NOT_INLINED void lookup(long steps)
{
	void *volatile *at;

	if (!position)
		link_up(TABLE_BYTES / LINE, each_line, TABLE_BYTES);
	for (at = position; steps--;) {
		at = *at;
		WAIT_FOR_MEMORY();
	}
	position = at;
}

static NOT_INLINED void scatter(long steps)
{
	void *volatile *at;

	if (!position)
		link_up(MANY_PAGES, each_page, MANY_PAGES * PAGE);
	for (at = position; steps--;) {
		at = *at;
		WAIT_FOR_MEMORY();
	}
	position = at;
}

static NOT_INLINED void *count_up(void *own)
{
	cpu_set_t cpu = {};

	CPU_SET((volatile long *)own - counters.counts, &cpu);
	sched_setaffinity(0, sizeof(cpu), &cpu);
	for (long steps = number("steps", 1); steps--;) {
		asm volatile("incq %0" : "+m"(*(volatile long *)own));
		WAIT_FOR_MEMORY();
	}
	return NULL;
}

/* It does all its steps at once. Threads that took turns with one counter would truly share it. */
static void two_counters(__attribute__((unused)) long steps)
{
	pthread_t other;

	if (counters.counts[0])
		return;
	pthread_create(&other, NULL, count_up, (void *)&counters.counts[1]);
	count_up((void *)&counters.counts[0]);
	pthread_join(other, NULL);
}

static NOT_INLINED void guess(long steps)
{
	while (steps--)
		STALL(2, 10);
}

static NOT_INLINED void sprawl(long steps)
{
	while (steps--)
		STALL(1, 10);
}

static NOT_INLINED void crowded(long steps)
{
	while (steps--)
		STALL(3, 10);
}

static NOT_INLINED void nap(long steps)
{
	for (steps /= 10; steps--;)
		STALL(4, 32);
	usleep(20000);
}

static const struct {
	const char *name;
	void (*run)(long steps);
} loads[] = {
	{ "healthy", healthy },	      { "lookup", lookup }, { "scatter", scatter },
	{ "count_up", two_counters }, { "guess", guess },   { "sprawl", sprawl },
	{ "crowded", crowded },	      { "nap", nap },
};

/* The sum of twelve uniform numbers is nearly normal. */
static double normal(void)
{
	double sum = -6;

	for (int i = 0; i < 12; i++)
		sum += drand48();
	return sum;
}

int main(int argc, char **argv)
{
	size_t load = 0;
	long steps;

	settings = argv + (argc > 0);
	while (strcmp(loads[load].name, text("load")))
		if (++load == sizeof(loads) / sizeof(*loads))
			errx(2, "no such load");
	srand48(number("seed", 1) * 7919 + getpid() * 104729L);
	steps = number("steps", 1) * (1 + normal() * number("spread_percent", 0) / 100) / BURSTS;
	for (int burst = 0; burst < BURSTS; burst++) {
		loads[load].run(steps * (100 + number("extra_percent", 0)) / 100);
		innocent(steps / 20);
	}
	return 0;
}
