// SPDX-License-Identifier: GPL-2.0-only
/*
 * Drives an IBS PMU through perf_event_open, in a guest:
 *
 *   ibs-probe open PMU [KEY=VALUE...]    prints OK or the errno
 *   ibs-probe LOAD PMU [KEY=VALUE...]    samples a load, and prints what the samples hold
 *   ibs-probe churn PMU [KEY=VALUE...]   opens, runs and closes the event, "steps" times
 *   ibs-probe random PMU steps=N         prints the outcome of N seeded requests, to any PMU
 *   ibs-probe roam PMU steps=N           runs N seeded events of a user's, and tallies them all
 */
#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../../../tools/ibs-workload/loads.h"
#include "../settings.h"
#include "kernel-loads.h"
#include "random.h"
#include "roam.h"
#include "tally.h"

#define RING_BYTES ((1024 + 1) * 4096)

static bool lists(const char *key, const char *word)
{
	return strstr(text(key), word);
}

static uint64_t sample_type(void)
{
	static const struct {
		const char *word;
		uint64_t bit;
	} fields[] = {
		{ "raw", PERF_SAMPLE_RAW },	     { "addr", PERF_SAMPLE_ADDR },
		{ "phys", PERF_SAMPLE_PHYS_ADDR },   { "source", PERF_SAMPLE_DATA_SRC },
		{ "weight", PERF_SAMPLE_WEIGHT },    { "chain", PERF_SAMPLE_CALLCHAIN },
		{ "uregs", PERF_SAMPLE_REGS_USER },  { "iregs", PERF_SAMPLE_REGS_INTR },
		{ "stack", PERF_SAMPLE_STACK_USER }, { "branches", PERF_SAMPLE_BRANCH_STACK },
	};
	uint64_t type = PERF_SAMPLE_IP | PERF_SAMPLE_PERIOD;

	for (size_t i = 0; i < sizeof(fields) / sizeof(*fields); i++)
		type |= lists("sample", fields[i].word) ? fields[i].bit : 0;
	return type;
}

static struct perf_event_attr attributes(const char *pmu)
{
	return (struct perf_event_attr){
		.size = sizeof(struct perf_event_attr),
		.type = number("type", type_of(pmu)),
		.config = number("config", 0),
		.config1 = number("config1", 0),
		.config2 = number("swfilt", 0),
		.sample_period = number("freq", number("period", 0)),
		.freq = !!*text("freq"),
		.precise_ip = number("precise", 0),
		.inherit = number("fork", 0),
		.sigtrap = number("sigtrap", 0),
		.remove_on_exec = number("sigtrap", 0),
		.disabled = 1,
		.exclude_user = lists("exclude", "user"),
		.exclude_kernel = lists("exclude", "kernel"),
		.exclude_hv = lists("exclude", "hv"),
		.exclude_idle = lists("exclude", "idle"),
		.exclude_host = lists("exclude", "host"),
		.exclude_guest = lists("exclude", "guest"),
		.exclude_callchain_kernel = lists("exclude", "kchain"),
		.sample_type = sample_type(),
		.branch_sample_type = PERF_SAMPLE_BRANCH_ANY,
		.sample_regs_user = SAMPLED_REGS,
		.sample_regs_intr = SAMPLED_REGS,
		.sample_stack_user = 64,
	};
}

static int open_event(struct perf_event_attr *attr, int cpu, int group)
{
	pid_t task = number("cpu_wide", 0) ? -1 : 0;

	return syscall(SYS_perf_event_open, attr, task, cpu, group, 0);
}

/* Also opens a twin in the event's group, or sets a new period, if asked to. */
static const char *outcome(struct perf_event_attr attr, bool twin, uint64_t new_period)
{
	struct perf_event_attr copy = attr;
	int fd = open_event(&attr, -1, -1), second = 0, error;

	if (fd < 0)
		return strerrorname_np(errno);
	if (twin)
		second = open_event(&copy, -1, fd);
	else if (new_period)
		second = ioctl(fd, PERF_EVENT_IOC_PERIOD, &new_period);
	error = errno;
	if (second > 0)
		close(second);
	close(fd);
	return second < 0 ? strerrorname_np(error) : "OK";
}

static void churn(struct perf_event_attr attr)
{
	for (uint64_t left = number("steps", 1); left; left--) {
		int fd = open_event(&attr, -1, -1);

		if (fd < 0)
			err(1, "perf_event_open");
		for (int round = 0; round < 4; round++) {
			ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
			load_spin(1 + lrand48() % 4000);
			ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
		}
		close(fd);
	}
}

static void suspend_if_asked(void)
{
	FILE *state = number("suspend", 0) ? fopen("/sys/power/state", "w") : NULL;

	if (state && (fputs("mem", state) < 0 || fclose(state)))
		err(1, "suspend");
}

static void run_load(const char *load)
{
	uint64_t steps = number("steps", 1000000);

	suspend_if_asked();
	if (!strcmp(load, "spin"))
		load_spin(steps);
	else if (!strcmp(load, "chase"))
		load_chase(number("mib", 1) << 20, steps);
	else if (!strcmp(load, "nts"))
		load_streaming_stores(1 << 20, steps);
	else if (!strcmp(load, "brush"))
		load_brushing_kernel(steps);
	else if (!strcmp(load, "prefetch"))
		load_prefetches(number("address", 0), steps);
	else
		errx(2, "no load '%s'", load);
}

static void become(const char *key)
{
	if (*text(key) && seteuid(number(key, 0)))
		err(1, "seteuid");
}

static void sample(const char *load, struct perf_event_attr attr, bool op)
{
	struct perf_event_attr not_inherited = { .size = sizeof(attr),
						 .type = PERF_TYPE_SOFTWARE,
						 .config = PERF_COUNT_SW_DUMMY,
						 .exclude_kernel = 1 };
	cpu_set_t first_cpu = { { 1 } };
	uint64_t count;
	void *ring;
	int fd;

	sched_setaffinity(0, sizeof(first_cpu), &first_cpu);
	become("open_as");
	fd = open_event(&attr, 0, -1);
	if (fd < 0)
		errx(1, "open %s", strerrorname_np(errno));
	ring = mmap(NULL, RING_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (ring == MAP_FAILED)
		err(1, "mmap");
	become("run_as");
	/* With every event inherited, perf would let the child run on its parent's. */
	if (attr.inherit && open_event(&not_inherited, 0, -1) < 0)
		err(1, "dummy event");

	ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
	if (!attr.inherit) {
		run_load(load);
	} else if (!fork()) {
		run_load(load);
		_exit(0);
	} else if (wait(NULL) < 0) {
		err(1, "fork");
	}
	ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);

	if (read(fd, &count, sizeof(count)) != sizeof(count))
		err(1, "read");
	printf("count %" PRIu64 "\n", count);
	tally_ring(ring, &attr, op);
	print_tallies();
}

int main(int argc, char **argv)
{
	if (argc < 3)
		errx(2, "usage: ibs-probe open|churn|random|roam|LOAD PMU [KEY=VALUE...]");
	settings = argv + 3;
	if (number("sigtrap", 0))
		signal(SIGTRAP, SIG_IGN);

	if (!strcmp(argv[1], "open"))
		puts(outcome(attributes(argv[2]), number("twin", 0), number("ioctl", 0)));
	else if (!strcmp(argv[1], "random"))
		print_random_cases(argv[2], settings);
	else if (!strcmp(argv[1], "roam"))
		roam(type_of(argv[2]), strcmp(argv[2], "ibs_fetch"), number("steps", 1));
	else if (!strcmp(argv[1], "churn"))
		churn(attributes(argv[2]));
	else
		sample(argv[1], attributes(argv[2]), strcmp(argv[2], "ibs_fetch"));
	return 0;
}
