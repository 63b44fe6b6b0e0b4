// SPDX-License-Identifier: GPL-2.0-only
/*
 * Usage: driver-load mark=N load=sample|switch|read [pmu=NAME config=N period=N sample=MASK]
 *        driver-load mark=N load=cgroups [rounds=N]
 *        driver-load mark=N load=vcpu seconds=N
 * Runs one load with at most one event, between two marks of the emulator's meter, and prints how
 * many samples, context switches, round trips or reads there were. The machine must have one CPU.
 */
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "../../../tools/ibs-workload/loads.h"
#include "../../guest/settings.h"

#define MSR_MODEL_MARK 0x7a650001
#define PAGE 4096
#define RING_PAGES 512
#define ROUNDS 1000
#define HALT_US 200
#define CHASE_BYTES (1 << 20)
#define CHASE_STEPS 2000000

static int event = -1;

static void mark(uint64_t value)
{
	int msr = open("/dev/cpu/0/msr", O_WRONLY);

	if (pwrite(msr, &value, sizeof(value), MSR_MODEL_MARK) < 0)
		err(1, "the meter's register");
	close(msr);
}

/* An event with a period follows this task. The others are uncore events, which need a CPU. */
static void open_event(void)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = type_of(text("pmu")),
		.config = number("config", 0),
		.sample_period = number("period", 0),
		.sample_type = number("sample", 0),
	};

	event = syscall(SYS_perf_event_open, &attr, attr.sample_period ? 0 : -1,
			attr.sample_period ? -1 : 0, -1, 0);
	if (event < 0)
		err(1, "perf_event_open");
}

static uint64_t count_samples(const struct perf_event_mmap_page *ring, uint64_t from, uint64_t to)
{
	uint64_t samples = 0;

	while (from < to) {
		const struct perf_event_header *header = (void *)ring + PAGE + from;

		if (header->type != PERF_RECORD_SAMPLE)
			errx(1, "the event was throttled, or lost samples");
		samples++;
		from += header->size;
	}
	return samples;
}

static uint64_t sample(uint64_t id)
{
	volatile struct perf_event_mmap_page *ring;
	uint64_t from, to;

	ring = mmap(NULL, (1 + RING_PAGES) * PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, event, 0);
	if (ring == MAP_FAILED)
		err(1, "mmap");
	mark(0);
	from = ring->data_head;
	load_chase(CHASE_BYTES, CHASE_STEPS);
	to = ring->data_head;
	mark(id);
	return count_samples((void *)ring, from, to);
}

static long switches(void)
{
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	return usage.ru_nvcsw + usage.ru_nivcsw;
}

static void join(const char *procs)
{
	FILE *file = fopen(procs, "w");

	if (!file || fputs("0", file) < 0 || fclose(file))
		err(1, "%s", procs);
}

/* A byte goes to a child without an event, and back. Each switch counts: away, and back here. */
static uint64_t ping_pong(uint64_t id, bool between_cgroups)
{
	int there[2], back[2];
	long count, rounds = number("rounds", ROUNDS);
	char byte = 0;

	if (pipe(there) || pipe(back))
		err(1, "pipe");
	if (!fork()) {
		if (between_cgroups)
			join("/sys/fs/cgroup/second/cgroup.procs");
		close(there[1]);
		while (read(there[0], &byte, 1) == 1 && write(back[1], &byte, 1) == 1)
			;
		_exit(0);
	}
	if (between_cgroups)
		join("/sys/fs/cgroup/first/cgroup.procs");
	/* The child is ready once it has answered. */
	if (write(there[1], &byte, 1) != 1 || read(back[0], &byte, 1) != 1)
		err(1, "the child");
	mark(0);
	count = switches();
	for (int round = 0; round < rounds; round++) {
		if (write(there[1], &byte, 1) != 1 || read(back[0], &byte, 1) != 1)
			err(1, "the child");
	}
	count = switches() - count;
	mark(id);
	close(there[1]);
	wait(NULL);
	return 2 * count;
}

/* Like a virtual CPU, this task has a pinned event, and often halts. Returns the round trips. */
static uint64_t halt_often(uint64_t id)
{
	struct perf_event_attr cycles = { .size = sizeof(cycles), .pinned = 1 };
	struct timespec start, now;
	uint64_t trips = 0;

	if (syscall(SYS_perf_event_open, &cycles, 0, -1, -1, 0) < 0)
		err(1, "perf_event_open");
	clock_gettime(CLOCK_MONOTONIC, &start);
	mark(0);
	do {
		usleep(HALT_US);
		trips++;
		clock_gettime(CLOCK_MONOTONIC, &now);
	} while (now.tv_sec - start.tv_sec - (now.tv_nsec < start.tv_nsec) <
		 (long)number("seconds", 1));
	mark(id);
	return trips;
}

static uint64_t read_often(uint64_t id)
{
	uint64_t count = 0;

	mark(0);
	for (int round = 0; round < ROUNDS; round++) {
		if (read(event, &count, sizeof(count)) < 0)
			err(1, "read");
	}
	mark(id);
	if (!count)
		errx(1, "the event counted nothing");
	return ROUNDS;
}

int main(int argc, char **argv)
{
	uint64_t id, operations;

	settings = argv + (argc > 0);
	id = number("mark", 1);
	if (*text("pmu"))
		open_event();

	if (!strcmp(text("load"), "sample"))
		operations = sample(id);
	else if (!strcmp(text("load"), "switch"))
		operations = ping_pong(id, false);
	else if (!strcmp(text("load"), "cgroups"))
		operations = ping_pong(id, true) / 2;
	else if (!strcmp(text("load"), "read"))
		operations = read_often(id);
	else if (!strcmp(text("load"), "vcpu"))
		operations = halt_often(id);
	else
		errx(2, "load= takes sample, switch, cgroups, read or vcpu");
	printf("%lu %lu\n", id, operations);
	return 0;
}
