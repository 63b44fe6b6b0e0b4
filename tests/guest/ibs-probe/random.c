// SPDX-License-Identifier: GPL-2.0-only
/*
 * Seeded requests for cpu, ibs_op, ibs_fetch, amd_df, amd_l3 or amd_umc, and a line for each: the
 * errno, or OK and the control registers in hex. IBS registers mean something only while the
 * model holds NMIs back, and UMC addresses are those of a node with two UMCs.
 *
 *   describe=1   prints the requests instead, which needs no PMU and spares the guest's slow port
 *   precise=0    asks for no precise events
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdbool.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "../settings.h"
#include "draw.h"
#include "random.h"

#define NOBODY 65534
#define MAX_MEMBERS 17
#define MAX_CPUS 64
#define UMCS_PER_NODE 2
#define ANY_CPU (-1)
#define LAST_CPU (-2)
#define OWN_TYPE UINT32_MAX

/* What the hardware changes as it runs: counts, valid bits, and a fetch sample's results. */
#define OP_STATUS 0x07ffffff00040000
#define FETCH_STATUS 0x35feffffffff0000

struct request {
	struct perf_event_attr attr;
	int instance, cpu, members;
	bool as_nobody, software_leader, idle_siblings;
	uint64_t new_period;
};

struct unit {
	const char *name;
	void (*draw)(struct request *request);
	uint32_t control, control2;
	int counters;
	uint64_t enable, status;
};

static int last_cpu;

static uint64_t any_bits(void)
{
	uint64_t high = mrand48();

	return high << 32 | (uint32_t)mrand48();
}

static uint64_t rare_bit(int bit)
{
	return rarely() ? BIT(bit) : 0;
}

static void draw_common(struct request *request)
{
	struct perf_event_attr *attr = &request->attr;

	attr->freq = rarely();
	attr->pinned = rarely();
	attr->inherit = rarely();
	attr->exclude_user = rarely();
	attr->exclude_kernel = rarely();
	attr->exclude_hv = rarely();
	attr->exclude_idle = rarely() && PICK(0, 1);
	attr->exclude_host = rarely() && PICK(0, 1);
	attr->exclude_guest = rarely() && PICK(0, 1);
	attr->sample_type = PERF_SAMPLE_IP;
	if (rarely())
		attr->sample_type |= PICK(PERF_SAMPLE_RAW, PERF_SAMPLE_BRANCH_STACK,
					  PERF_SAMPLE_PHYS_ADDR, PERF_SAMPLE_DATA_SRC);
	request->software_leader = rarely();
	request->idle_siblings = PICK(0, 0, 1);
	request->as_nobody = rarely();
	if (request->as_nobody)
		attr->exclude_kernel = PICK(0, 1, 1, 1);
}

static void draw_core(struct request *request)
{
	struct perf_event_attr *attr = &request->attr;

	attr->type = PICK(PERF_TYPE_HARDWARE, PERF_TYPE_HARDWARE, PERF_TYPE_HW_CACHE, OWN_TYPE);
	if (attr->type == PERF_TYPE_HARDWARE) {
		attr->config = lrand48() % (PERF_COUNT_HW_MAX + 1);
	} else if (attr->type == PERF_TYPE_HW_CACHE) {
		attr->config = lrand48() % (PERF_COUNT_HW_CACHE_MAX + 1);
		attr->config |= PICK(0, 0, 1, 2, 3) << 8;
		attr->config |= PICK(0, 1, 1, 2) << 16;
	} else {
		attr->config = PICK(0, 1) ? any_bits() : (uint64_t)PICK(0x76, 0xc1, 0x100000120);
	}
	attr->precise_ip = PICK(0, 0, 0, 0, 0, 0, 0, 1, 2, 3) * number("precise", 1);
	/*
	 * A counter that overflows soon, as in frequency mode, may be throttled by the time it is
	 * read. Mainline also warns if that stops a sibling which has overflowed too.
	 */
	attr->freq &= attr->precise_ip != 0;
	attr->sample_period = PICK(0, 100000, 1000003, BIT(40));
	if (attr->precise_ip && rarely())
		attr->sample_period = PICK(1, 143, 144);
	attr->config2 = PICK(0, 1);
	request->cpu = PICK(ANY_CPU, 0);
	request->members = rarely() ? PICK(2, 6, 7) : 1;
}

static void draw_ibs(struct request *request, int64_t longest)
{
	struct perf_event_attr *attr = &request->attr;

	attr->config |= rare_bit(lrand48() % 64);
	attr->sample_period = PICK(1, 15, 16, 143, 144, 145, 1000, 4000, 100000, BIT(40));
	if (PICK(0, 1))
		attr->sample_period = lrand48() % longest;
	if (rarely())
		attr->sample_period = longest + PICK(0, 16, 144, 4096, longest, longest + 16);
	if (rarely())
		attr->sample_period = 0;
	if (attr->sample_period ? rarely() : PICK(0, 1, 1, 1))
		attr->config |= PICK(1, 8, 9, 0xffff, 0x7f0ffff);
	if (attr->freq && !rarely())
		attr->sample_freq = PICK(0, 1, 1000, 4000);
	attr->config1 = PICK(0, 0, 0, 0, 127, 128, 1920, 1921, 2048, 2049, 4096, 4096 + 256);
	if (!PICK(0, 1, 2, 3))
		attr->config1 = PICK(0, 1) ? any_bits() : (uint64_t)lrand48() % 2048;
	attr->config2 = PICK(0, 1, 2, 3);
	if (request->as_nobody && PICK(0, 1))
		attr->sample_type |= PERF_SAMPLE_CALLCHAIN;
	attr->exclude_callchain_kernel = PICK(0, 1);
	request->cpu = PICK(ANY_CPU, ANY_CPU, 0);
	request->members = rarely() ? 2 : 1;
	if (!PICK(0, 1, 2, 3))
		request->new_period = PICK(15, 16, 128, 144, 145, 4096);
}

static void draw_op(struct request *request)
{
	request->attr.config = PICK(0, BIT(16), BIT(19), BIT(16) | BIT(19));
	draw_ibs(request, 0x7fffff0);
}

static void draw_fetch(struct request *request)
{
	request->attr.config = PICK(0, BIT(57), BIT(59), BIT(57) | BIT(59));
	draw_ibs(request, 0xffff0);
}

static void draw_uncore(struct request *request)
{
	struct perf_event_attr *attr = &request->attr;

	/* The sparse ones leave fields empty, which the L3 fills in. */
	attr->config = any_bits();
	for (int thinning = PICK(0, 1, 3); thinning; thinning--)
		attr->config &= any_bits();
	attr->config1 = rare_bit(lrand48() % 64);
	attr->config2 = rare_bit(lrand48() % 64);
	attr->sample_period = rarely() ? 1000 : 0;
	attr->precise_ip = rarely();
	request->cpu = PICK(0, 1, 2, 3) ? 0 : PICK(ANY_CPU, 1, LAST_CPU);
	request->members = rarely() ? PICK(2, 4, 5, 6, 7, 16, MAX_MEMBERS) : 1;
}

static void draw_umc(struct request *request)
{
	draw_uncore(request);
	request->instance = PICK(0, 1);
	if ((request->cpu == LAST_CPU) != rarely())
		request->instance += UMCS_PER_NODE;
}

static const struct unit units[] = {
	{ "ibs_op", draw_op, 0xc0011033, 0xc001103e, 1, BIT(17), OP_STATUS },
	{ "ibs_fetch", draw_fetch, 0xc0011030, 0xc001103f, 1, BIT(48), FETCH_STATUS },
	{ "cpu", draw_core, 0xc0010200, 0, 6, BIT(22), 0 },
	{ "amd_df", draw_uncore, 0xc0010240, 0, 16, BIT(22), 0 },
	{ "amd_l3", draw_uncore, 0xc0010230, 0, 6, BIT(22), 0 },
	{ "amd_umc", draw_umc, 0xc0010800, 0, 4, BIT(31), 0 },
};

static const struct unit *unit_named(const char *pmu)
{
	for (size_t i = 0; i < LENGTH(units); i++) {
		if (!strcmp(units[i].name, pmu))
			return &units[i];
	}
	errx(2, "no random requests for '%s'", pmu);
}

static void print_field(const char *name, uint64_t value)
{
	if (value)
		printf(" %s=%#" PRIx64, name, value);
}

#define PRINT_FIELD(owner, name) print_field(#name, (owner)->name)

static void describe(const struct request *request)
{
	const struct perf_event_attr *attr = &request->attr;

	printf("type=%d cpu=%d members=%d period=%llu", (int)attr->type, request->cpu,
	       request->members, attr->sample_period);
	PRINT_FIELD(attr, freq);
	PRINT_FIELD(attr, config);
	PRINT_FIELD(attr, config1);
	PRINT_FIELD(attr, config2);
	PRINT_FIELD(attr, sample_type);
	PRINT_FIELD(attr, precise_ip);
	PRINT_FIELD(attr, pinned);
	PRINT_FIELD(attr, inherit);
	PRINT_FIELD(attr, exclude_user);
	PRINT_FIELD(attr, exclude_kernel);
	PRINT_FIELD(attr, exclude_hv);
	PRINT_FIELD(attr, exclude_idle);
	PRINT_FIELD(attr, exclude_host);
	PRINT_FIELD(attr, exclude_guest);
	print_field("kernel_chain",
		    attr->sample_type & PERF_SAMPLE_CALLCHAIN && !attr->exclude_callchain_kernel);
	PRINT_FIELD(request, instance);
	PRINT_FIELD(request, as_nobody);
	PRINT_FIELD(request, software_leader);
	PRINT_FIELD(request, idle_siblings);
	PRINT_FIELD(request, new_period);
	putchar('\n');
}

static int msr_file(int cpu)
{
	static int files[MAX_CPUS];
	char path[32];

	if (!files[cpu]) {
		snprintf(path, sizeof(path), "/dev/cpu/%d/msr", cpu);
		files[cpu] = open(path, O_RDWR);
		if (files[cpu] < 0)
			err(1, "%s", path);
	}
	return files[cpu];
}

/* A register that the generation lacks reads as zero. */
static uint64_t read_msr(int cpu, uint32_t address)
{
	uint64_t value = 0;

	if (pread(msr_file(cpu), &value, sizeof(value), address) < 0 && errno != EIO)
		err(1, "MSR %#x", address);
	return value;
}

/* The enabled controls, of one counter more than the group needs. */
static void print_registers(FILE *line, const struct unit *unit, const struct request *request)
{
	uint32_t first = unit->control + request->instance % UMCS_PER_NODE * 2 * unit->counters;
	int cpu = request->cpu == ANY_CPU ? 0 : request->cpu;

	for (int counter = 0; counter <= request->members && counter < unit->counters; counter++) {
		uint64_t control = read_msr(cpu, first + 2 * counter);

		if (!(control & unit->enable))
			continue;
		fprintf(line, " %d:%" PRIx64, counter, control & ~unit->status);
		if (unit->control2)
			fprintf(line, "/%" PRIx64, read_msr(cpu, unit->control2));
	}
}

static int open_event(struct perf_event_attr attr, int cpu, int leader)
{
	return syscall(SYS_perf_event_open, &attr, cpu == ANY_CPU ? 0 : -1, cpu, leader, 0);
}

static const struct perf_event_attr dummy = {
	.size = sizeof(dummy),
	.type = PERF_TYPE_SOFTWARE,
	.config = PERF_COUNT_SW_DUMMY,
	.disabled = 1,
	.exclude_kernel = 1,
};

/* Returns how many of @wanted events it opened, with errno set if that is not all. */
static int open_group(const struct request *request, int *fds, int wanted)
{
	for (int opened = 0; opened < wanted; opened++) {
		struct perf_event_attr attr = request->attr;

		if (opened) {
			attr.pinned = 0;
			attr.disabled = request->idle_siblings && opened % 2 == 0;
		} else if (request->software_leader) {
			attr = dummy;
			attr.inherit = request->attr.inherit;
		}
		fds[opened] = open_event(attr, request->cpu, opened ? fds[0] : -1);
		if (fds[opened] < 0)
			return opened;
	}
	return wanted;
}

/* Changes at a tick or a preemption, either of which may give a running IBS unit a new period. */
static long disturbances(void)
{
	struct timespec tick;
	struct rusage usage;

	clock_gettime(CLOCK_MONOTONIC_COARSE, &tick);
	getrusage(RUSAGE_SELF, &usage);
	return tick.tv_nsec + usage.ru_nivcsw;
}

/* Returns whether @line can be trusted. */
static bool try_request(FILE *line, const struct unit *unit, const struct request *request)
{
	int fds[MAX_MEMBERS + 1], wanted = request->members + request->software_leader, opened;
	bool calm = true;

	if (request->as_nobody && seteuid(NOBODY))
		err(1, "seteuid");
	opened = open_group(request, fds, wanted);
	if (opened < wanted) {
		fprintf(line, opened ? "%s member %d" : "%s", strerrorname_np(errno), opened);
	} else if (request->new_period &&
		   ioctl(fds[wanted - 1], PERF_EVENT_IOC_PERIOD, &request->new_period)) {
		fprintf(line, "%s ioctl", strerrorname_np(errno));
	} else {
		long before = disturbances();

		if (ioctl(fds[0], PERF_EVENT_IOC_ENABLE, 0))
			err(1, "enable");
		fputs("OK", line);
		print_registers(line, unit, request);
		calm = !unit->status || before == disturbances();
		ioctl(fds[0], PERF_EVENT_IOC_DISABLE, 0);
	}
	while (opened)
		close(fds[--opened]);
	if (request->as_nobody && seteuid(0))
		err(1, "seteuid");
	return calm;
}

static uint32_t own_type(const struct unit *unit, int instance)
{
	static uint32_t types[2 * UMCS_PER_NODE];
	char name[32];

	if (!types[instance]) {
		snprintf(name, sizeof(name), "%s_%d", unit->name, instance);
		types[instance] = type_of(unit->draw == draw_umc ? name : unit->name);
	}
	return types[instance];
}

static void print_outcome(const struct unit *unit, struct request request)
{
	static char outcome[512];
	static FILE *line;

	line = line ?: fmemopen(outcome, sizeof(outcome), "w");
	if (request.attr.type == OWN_TYPE)
		request.attr.type = own_type(unit, request.instance);
	if (request.cpu == LAST_CPU)
		request.cpu = last_cpu;
	if (unit->draw == draw_core && request.attr.precise_ip)
		unit = unit_named("ibs_op");

	do
		rewind(line);
	while (!try_request(line, unit, &request));
	fputc('\0', line);
	fflush(line);
	puts(outcome);
}

static void prepare_guest(void)
{
	struct perf_event_attr cycles = dummy;
	cpu_set_t first_cpu = { { 1 } };

	last_cpu = sysconf(_SC_NPROCESSORS_ONLN) - 1;
	sched_setaffinity(0, sizeof(first_cpu), &first_cpu);
	/* Only root may open these. */
	for (int cpu = 0; cpu <= last_cpu; cpu++)
		msr_file(cpu);
	/* With one event open, the kernel does not set perf up anew for each request. */
	cycles.type = PERF_TYPE_HARDWARE;
	cycles.config = PERF_COUNT_HW_CPU_CYCLES;
	if (open_event(cycles, ANY_CPU, -1) < 0)
		err(1, "cycles");
}

void print_random_cases(const char *pmu, char **arguments)
{
	const struct unit *unit = unit_named(pmu);
	bool only_describe;

	settings = arguments;
	only_describe = number("describe", 0);
	if (!only_describe)
		prepare_guest();
	srand48(unit->control);
	for (uint64_t left = number("steps", 1); left; left--) {
		struct request request = {
			.attr = { .size = sizeof(request.attr),
				  .type = OWN_TYPE,
				  .disabled = 1,
				  .branch_sample_type = PERF_SAMPLE_BRANCH_ANY },
		};

		draw_common(&request);
		unit->draw(&request);
		if (only_describe)
			describe(&request);
		else
			print_outcome(unit, request);
	}
}
