// SPDX-License-Identifier: GPL-2.0-only
/* Loads whose effect on the PMU is known, so that a check can expect a range and not just "some". */
#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "loads.h"
#include "timed.h"

#define EXIT_USAGE 2
#define MAX_STEPS 1000000000000ULL
#define MAX_MIB (1 << 20)
#define MAX_MS 3600000

static const char usage[] =
	"Usage: ibs-workload LOAD [ARGUMENT...]\n"
	"\n"
	"  spin [STEPS]         two instructions a step and no memory access (500000000);\n"
	"                       prints the TSC ticks for which the process had a CPU\n"
	"  chase [MIB [STEPS]]  loads along a random cycle of pointers (256, 20000000)\n"
	"  nts [MIB [STEPS]]    streaming stores, with MOVNTI (256, 200000000)\n"
	"\n"
	"These run for MS milliseconds on a CPU, with memory of a NUMA node. They print\n"
	"what they did:\n"
	"\n"
	"  traffic MS CPU NODE  reads lines from DRAM, and writes half of them back\n"
	"  latency MS CPU NODE  times a chase of pointers in DRAM, and then in the cache\n"
	"  bursts MS CPU NODE   spins for a quarter of the time\n"
	"\n"
	"MIB is at most 1048576, STEPS at most 1000000000000, and MS at most 3600000.\n";

static uint64_t parse_number(const char *text, const char *name, uint64_t min, uint64_t max)
{
	uint64_t value;
	char *end;

	errno = 0;
	value = strtoull(text, &end, 10);
	if (errno || end == text || *end || *text == '-' || value < min || value > max)
		errx(EXIT_USAGE, "%s must be a number from %" PRIu64 " to %" PRIu64 ", not '%s'",
		     name, min, max, text);
	return value;
}

static uint64_t parse_count(const char *text, const char *name, uint64_t fallback, uint64_t max)
{
	return text ? parse_number(text, name, 1, max) : fallback;
}

static void run_timed(void (*load)(double duration_ns), char **arguments)
{
	double duration_ns = 1e6 * parse_number(arguments[0], "MS", 1, MAX_MS);

	bind_to(parse_number(arguments[1], "CPU", 0, MAX_CPUS - 1),
		parse_number(arguments[2], "NODE", 0, MAX_NODES - 1));
	load(duration_ns);
}

static void spin(uint64_t steps)
{
	double start_ns = now_ns(CLOCK_MONOTONIC_RAW);
	uint64_t start_ticks = __builtin_ia32_rdtsc();
	double ticks_per_ns;

	load_spin(steps);
	ticks_per_ns =
		(__builtin_ia32_rdtsc() - start_ticks) / (now_ns(CLOCK_MONOTONIC_RAW) - start_ns);
	printf("tsc_ticks %.0f\n", ticks_per_ns * now_ns(CLOCK_PROCESS_CPUTIME_ID));
}

int main(int argc, char **argv)
{
	const char *load = argc > 1 ? argv[1] : "";
	int chase = !strcmp(load, "chase");

	if (!strcmp(load, "--help") || !strcmp(load, "-h")) {
		fputs(usage, stdout);
	} else if (!strcmp(load, "spin") && argc <= 3) {
		spin(parse_count(argv[2], "STEPS", 500000000, MAX_STEPS));
	} else if ((chase || !strcmp(load, "nts")) && argc <= 4) {
		size_t bytes = parse_count(argv[2], "MIB", 256, MAX_MIB) << 20;
		const char *steps = argc == 4 ? argv[3] : NULL;

		if (chase)
			load_chase(bytes, parse_count(steps, "STEPS", 20000000, MAX_STEPS));
		else
			load_streaming_stores(bytes,
					      parse_count(steps, "STEPS", 200000000, MAX_STEPS));
	} else if (!strcmp(load, "traffic") && argc == 5) {
		run_timed(timed_traffic, argv + 2);
	} else if (!strcmp(load, "latency") && argc == 5) {
		run_timed(timed_latency, argv + 2);
	} else if (!strcmp(load, "bursts") && argc == 5) {
		run_timed(timed_bursts, argv + 2);
	} else {
		fputs(usage, stderr);
		return EXIT_USAGE;
	}
	return 0;
}
