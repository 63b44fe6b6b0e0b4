// SPDX-License-Identifier: GPL-2.0-only
/*
 * What an ordinary user can do to an IBS event: seeded requests with any flag
 * and sample type, each run under any ioctls, and its samples read. It prints
 * the tally of all samples, and masks of what was part of an event that ran.
 */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "draw.h"
#include "kernel-loads.h"
#include "roam.h"
#include "tally.h"

/* From "disabled" to "sigtrap", and from PERF_SAMPLE_IP to PERF_SAMPLE_WEIGHT_STRUCT. */
#define FLAGS 38
#define SAMPLE_TYPES 25
#define RING_BYTES ((32 + 1) * 4096)
#define ACTIONS 6

static struct {
	uint64_t flags, types, ioctls;
} reached;

/* The bit fields, which have no name as a whole. */
static uint64_t *flags_of(struct perf_event_attr *attr)
{
	return (void *)(&attr->read_format + 1);
}

static uint64_t some_of(int bits, int most)
{
	uint64_t mask = 0;

	for (int left = lrand48() % (most + 1); left; left--)
		mask |= BIT(lrand48() % bits);
	return mask;
}

static struct perf_event_attr draw_event(uint32_t pmu_type, bool op)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = pmu_type,
		.config = op ? PICK(0, BIT(19), BIT(19), BIT(16) | BIT(19)) : PICK(0, BIT(57)),
		.config1 = rarely() ? 128 : 0,
		.config2 = !rarely(),
		.sample_period = PICK(144, 640, 640, 1008, 3008),
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_PERIOD | some_of(SAMPLE_TYPES, 6),
		.wakeup_events = PICK(0, 1, 1000),
		.branch_sample_type = PERF_SAMPLE_BRANCH_ANY,
		.sample_regs_user = SAMPLED_REGS,
		.sample_regs_intr = SAMPLED_REGS,
		.sample_stack_user = 64,
		.clockid = CLOCK_MONOTONIC,
	};

	*flags_of(&attr) = some_of(FLAGS, 5);
	attr.exclude_kernel = 1;
	/* Without this, later kernels refuse a user's call chains. */
	attr.exclude_callchain_kernel |= PICK(0, 1);
	/* perf takes these two flags only with another. */
	attr.remove_on_exec |= attr.sigtrap;
	attr.inherit |= attr.inherit_thread;
	return attr;
}

static int open_event(struct perf_event_attr attr, int leader)
{
	return syscall(SYS_perf_event_open, &attr, 0, 0, leader, 0);
}

static void run_in_child(void)
{
	if (!fork()) {
		load_brushing_kernel(100);
		if (PICK(0, 1))
			execl("/bin/true", "true", NULL);
		_exit(0);
	}
	wait(NULL);
}

/* Returns the ioctl's number as a bit. Whether perf takes it is left to perf. */
static uint64_t any_ioctl(int fd, int other_fd, struct perf_event_attr attr)
{
	uint64_t period = PICK(1, 144, 640, 3008, BIT(40)), out[4] = {};
	const struct {
		unsigned long request, argument;
	} calls[] = {
		{ PERF_EVENT_IOC_ENABLE, PICK(0, PERF_IOC_FLAG_GROUP) },
		{ PERF_EVENT_IOC_DISABLE, PICK(0, PERF_IOC_FLAG_GROUP) },
		{ PERF_EVENT_IOC_REFRESH, PICK(0, 1, 3) },
		{ PERF_EVENT_IOC_RESET, PICK(0, PERF_IOC_FLAG_GROUP) },
		{ PERF_EVENT_IOC_PERIOD, (uintptr_t)&period },
		{ PERF_EVENT_IOC_SET_OUTPUT, PICK(-1, other_fd) },
		{ PERF_EVENT_IOC_SET_FILTER, (uintptr_t) "filter 0x1000/0x1000" },
		{ PERF_EVENT_IOC_ID, (uintptr_t)out },
		{ PERF_EVENT_IOC_SET_BPF, other_fd },
		{ PERF_EVENT_IOC_PAUSE_OUTPUT, PICK(0, 0, 1) },
		{ PERF_EVENT_IOC_QUERY_BPF, (uintptr_t)out },
		{ PERF_EVENT_IOC_MODIFY_ATTRIBUTES, (uintptr_t)&attr },
	};
	size_t which = lrand48() % LENGTH(calls);

	/* The driver's rules go by these bits, so a change of them must not get through. */
	attr.exclude_kernel = 0;
	ioctl(fd, calls[which].request, calls[which].argument);
	return BIT(_IOC_NR(calls[which].request));
}

static uint64_t exercise(int fd, int other_fd, struct perf_event_attr attr)
{
	uint64_t ioctls = 0, count;

	if (rarely() && (fcntl(fd, F_SETOWN, getpid()) || fcntl(fd, F_SETFL, O_ASYNC)))
		err(1, "fcntl");
	ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
	for (int action = 0; action < ACTIONS; action++) {
		load_brushing_kernel(1 + lrand48() % 200);
		if (attr.inherit && !action)
			run_in_child();
		else if (PICK(0, 1))
			ioctls |= any_ioctl(fd, other_fd, attr);
		else if (read(fd, &count, sizeof(count)) < 0)
			err(1, "read");
	}
	ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
	return ioctls;
}

static void try_event(struct perf_event_attr attr, bool op)
{
	struct perf_event_attr dummy = { .size = sizeof(dummy),
					 .type = PERF_TYPE_SOFTWARE,
					 .config = PERF_COUNT_SW_DUMMY,
					 .inherit = attr.inherit,
					 .exclude_kernel = 1 };
	int other_fd = open_event(dummy, -1), fd = open_event(attr, rarely() ? other_fd : -1);
	void *ring;

	if (fd >= 0) {
		ring = mmap(NULL, RING_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
		if (ring == MAP_FAILED)
			err(1, "mmap");
		reached.ioctls |= exercise(fd, other_fd, attr);
		reached.flags |= *flags_of(&attr);
		reached.types |= attr.sample_type;
		tally_ring(ring, &attr, op);
		munmap(ring, RING_BYTES);
		close(fd);
	}
	close(other_fd);
}

static void take_signal(int number)
{
	(void)number;
}

void roam(uint32_t pmu_type, bool op, uint64_t steps)
{
	cpu_set_t first_cpu = { { 1 } };

	sched_setaffinity(0, sizeof(first_cpu), &first_cpu);
	signal(SIGTRAP, take_signal);
	signal(SIGIO, take_signal);
	for (; steps; steps--) {
		/* How many numbers a request draws depends on the kernel's answers. */
		srand48(steps);
		try_event(draw_event(pmu_type, op), op);
	}
	print_tallies();
	printf("flags %" PRIx64 "\ntypes %" PRIx64 "\nioctls %" PRIx64 "\n", reached.flags,
	       reached.types, reached.ioctls);
}
