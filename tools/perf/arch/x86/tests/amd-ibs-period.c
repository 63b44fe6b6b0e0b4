// SPDX-License-Identifier: GPL-2.0-only
/*
 * The periods and rates that the IBS PMUs take, and the periods that their
 * samples then report. Each event ends after a few samples, so that even the
 * shortest period costs little, on an emulator too.
 */
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <api/fs/fs.h>
#include <linux/kernel.h>
#include <linux/perf_event.h>
#include <linux/ring_buffer.h>
#include <linux/time64.h>

#include "arch-tests.h"
#include "perf-sys.h"
#include "tests/tests.h"
#include "util/debug.h"
#include "util/pmu.h"
#include "util/pmus.h"
#include "../util/cpuid.h"

#define CPUID_IBS 0x8000001b
#define CPUID_IBS_WIDE_OP_COUNT (1 << 6)

/* The hardware counts periods in steps. Op CTL keeps what exceeds MaxCnt further up. */
#define STEP 0x10
#define MAXCNT_LONGEST 0xffff0
#define MAXCNT_UPPER 0x7f00000
#define MIN_FETCH_PERIOD 0x10
#define MIN_OP_PERIOD 0x90
#define USUAL_PERIOD 0x1000
#define USUAL_RATE_HZ 10000

#define FEW 4
#define RING_PAGES 4
#define PATIENCE_NS (2 * NSEC_PER_SEC)
#define SILENT_PATIENCE_NS (10 * NSEC_PER_MSEC)

enum route { BY_CONFIG, BY_ATTR, BY_IOCTL };

struct request {
	enum route route;
	u64 value; /* a period, or a rate in Hz */
	bool is_rate;
	u64 config; /* further bits */
	bool refused;
	int samples; /* to wait for */
	bool may_be_silent;
};

struct period_sample {
	struct perf_event_header header;
	u64 period;
};

struct unit {
	struct perf_pmu *pmu;
	u64 min_period, max_config_period;
};

static int open_unit(const struct unit *unit, const struct request *request)
{
	struct perf_event_attr attr = {
		.type = unit->pmu->type,
		.size = sizeof(attr),
		.config = request->config,
		.sample_type = PERF_SAMPLE_PERIOD,
		.freq = request->is_rate,
		.disabled = 1,
	};
	int fd;

	if (request->route == BY_CONFIG)
		attr.config |=
			(request->value & MAXCNT_LONGEST) / STEP | (request->value & MAXCNT_UPPER);
	else if (request->route == BY_ATTR)
		attr.sample_period = request->value;
	else
		attr.sample_period = request->is_rate ? 1 : USUAL_PERIOD;

	fd = sys_perf_event_open(&attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
	return fd < 0 ? -errno : fd;
}

static u64 cpu_time_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * (u64)NSEC_PER_SEC + now.tv_nsec;
}

/* Mostly quick branches, to get through long periods, and some reads that miss every cache. */
static void make_load(void)
{
	static char line;

	for (int i = 0; i < 512; i++) {
		if (i % 64 == 0)
			asm volatile("clflush %0" : "+m"(line));
		asm volatile("cmpb $0, %0" : : "m"(line) : "cc");
	}
}

/* Counts the samples, or returns -1 for a wrong one. The ring is never consumed, so never wraps. */
static int count_samples(const struct unit *unit, const struct request *request,
			 struct perf_event_mmap_page *ring)
{
	const char *data = (const char *)ring + ring->data_offset;
	u64 head = ring_buffer_read_head(ring);
	const struct period_sample *sample;
	int count = 0;

	for (u64 at = 0; at < head; at += sample->header.size) {
		sample = (const void *)(data + at);
		if (sample->header.type != PERF_RECORD_SAMPLE)
			continue;
		if (request->is_rate ? sample->period < unit->min_period
				     : sample->period != request->value - request->value % STEP) {
			pr_debug("a sample has the period %#" PRIx64 ": ", sample->period);
			return -1;
		}
		count++;
	}
	return count;
}

static bool samples_are_right(const struct unit *unit, const struct request *request, int fd)
{
	u64 deadline_ns =
		cpu_time_ns() + (request->may_be_silent ? SILENT_PATIENCE_NS : PATIENCE_NS);
	size_t size = (1 + RING_PAGES) * sysconf(_SC_PAGESIZE);
	void *ring = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	int count = -1;

	if (ring == MAP_FAILED) {
		pr_debug("mmap: %m: ");
		return false;
	}
	if (ioctl(fd, PERF_EVENT_IOC_REFRESH, request->samples)) {
		pr_debug("enabling: %m: ");
		goto unmap;
	}
	do {
		make_load();
		count = count_samples(unit, request, ring);
	} while (count >= 0 && count < request->samples && cpu_time_ns() < deadline_ns);
	ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
	if (count >= 0)
		pr_debug("%d of %d samples: ", count, request->samples);
unmap:
	munmap(ring, size);
	return count >= (request->may_be_silent ? 0 : request->samples);
}

static bool is_honoured(const struct unit *unit, const struct request *request)
{
	int fd = open_unit(unit, request);
	int err = fd < 0 ? -fd : 0;
	bool right;

	if (err && request->route == BY_IOCTL) {
		pr_debug("no event to change, errno %d: ", err);
		return false;
	}
	if (request->route == BY_IOCTL && ioctl(fd, PERF_EVENT_IOC_PERIOD, &request->value))
		err = errno;

	pr_debug("errno %d: ", err);
	right = err == (request->refused ? EINVAL : 0);
	if (right && request->samples)
		right = samples_are_right(unit, request, fd);
	if (fd >= 0)
		close(fd);
	return right;
}

static int count_failures(const struct unit *unit, const struct request *requests, size_t count)
{
	static const char *const routes[] = { "config", "attribute", "ioctl" };
	int failures = 0;

	for (const struct request *request = requests; request < requests + count; request++) {
		bool right;

		pr_debug("%s, %s %" PRIu64 " by %s, config %#" PRIx64 ": ", unit->pmu->name,
			 request->is_rate ? "rate" : "period", request->value,
			 routes[request->route], request->config);
		right = is_honoured(unit, request);
		pr_debug("%s\n", right ? "ok" : "WRONG");
		failures += !right;
	}
	return failures;
}

/*
 * AMD has seen a first fetch event with the shortest period give no samples.
 * So the long periods come first, and an event that begins so may stay silent.
 */
static bool may_not_start(const struct unit *unit)
{
	return unit->min_period == MIN_FETCH_PERIOD;
}

static int check_periods(const struct unit *unit)
{
	const u64 least = unit->min_period;
	const bool shy = may_not_start(unit);
	const struct request requests[] = {
		{ BY_CONFIG, 0, .refused = true },
		{ BY_CONFIG, least - STEP, .refused = true },
		{ BY_CONFIG, USUAL_PERIOD, .samples = FEW },
		/* Just into the upper bits, where there are any. */
		{ BY_CONFIG, min_t(u64, unit->max_config_period, MAXCNT_LONGEST + 2 * STEP),
		  .samples = 1 },
		{ BY_CONFIG, unit->max_config_period, .refused = false },

		{ BY_ATTR, 1, .refused = true },
		{ BY_ATTR, least - 1, .refused = true },
		{ BY_ATTR, USUAL_PERIOD + 1, .samples = FEW },
		/* For fetch, this takes more than one round of the hardware. */
		{ BY_ATTR, MAXCNT_LONGEST + USUAL_PERIOD, .samples = 1 },
		{ BY_ATTR, unit->max_config_period + STEP, .refused = false },
		{ BY_ATTR, USUAL_PERIOD, .config = USUAL_PERIOD / STEP, .refused = true },

		{ BY_IOCTL, least - STEP, .refused = true },
		{ BY_IOCTL, least + 1, .refused = true },
		{ BY_IOCTL, USUAL_PERIOD + STEP - 1, .refused = true },
		{ BY_IOCTL, 2 * USUAL_PERIOD, .samples = FEW },

		{ BY_CONFIG, least, .samples = FEW, .may_be_silent = shy },
		{ BY_ATTR, least, .samples = FEW, .may_be_silent = shy },
		{ BY_ATTR, least + STEP - 1, .samples = FEW, .may_be_silent = shy },
		{ BY_IOCTL, least, .samples = FEW, .may_be_silent = shy },
	};

	return count_failures(unit, requests, ARRAY_SIZE(requests));
}

static int check_rates(const struct unit *unit, u64 limit_hz)
{
	/* The kernel may lower the limit at any time, so stay well below it. */
	const u64 usual_hz = min_t(u64, USUAL_RATE_HZ, limit_hz / 4 + 1);
	const struct request requests[] = {
		{ BY_CONFIG, USUAL_PERIOD, .is_rate = true, .refused = true },

		{ BY_ATTR, 0, .is_rate = true, .refused = true },
		{ BY_ATTR, limit_hz + 1, .is_rate = true, .refused = true },
		{ BY_ATTR, usual_hz, .is_rate = true, .config = USUAL_PERIOD / STEP,
		  .refused = true },
		/* The first sample comes after the shortest period, whatever the rate. */
		{ BY_ATTR, 1, .is_rate = true, .samples = 1, .may_be_silent = may_not_start(unit) },
		{ BY_ATTR, usual_hz, .is_rate = true, .samples = FEW },

		{ BY_IOCTL, 0, .is_rate = true, .refused = true },
		{ BY_IOCTL, limit_hz + 1, .is_rate = true, .refused = true },
		{ BY_IOCTL, 1, .is_rate = true, .refused = false },
		{ BY_IOCTL, usual_hz | 1, .is_rate = true, .samples = FEW },
	};
	/* Rare samples drive the period down to its floor. No load can promise any, though. */
	const struct request rare = {
		.route = BY_ATTR,
		.value = usual_hz,
		.is_rate = true,
		.config = perf_pmu__format_bits(unit->pmu, "l3missonly"),
		.samples = 8 * FEW,
		.may_be_silent = true,
	};
	int failures = count_failures(unit, requests, ARRAY_SIZE(requests));

	return rare.config ? failures + count_failures(unit, &rare, 1) : failures;
}

/* No file announces the period rules; drivers that have them also have swfilt. */
static bool can_test(const struct unit *unit)
{
	const struct request plain = { .route = BY_ATTR, .value = USUAL_PERIOD };
	int fd;

	if (!unit->pmu || !perf_pmu__has_format(unit->pmu, "swfilt")) {
		pr_debug("no IBS PMU with the swfilt term\n");
		return false;
	}
	fd = open_unit(unit, &plain);
	if (fd == -EACCES || fd == -EPERM) {
		pr_debug("no permission to sample the kernel\n");
		return false;
	}
	if (fd >= 0)
		close(fd);
	return true;
}

int test__amd_ibs_period(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	struct unit fetch = { perf_pmus__find("ibs_fetch"), MIN_FETCH_PERIOD, MAXCNT_LONGEST };
	struct unit op = { perf_pmus__find("ibs_op"), MIN_OP_PERIOD, MAXCNT_LONGEST };
	unsigned int caps, ebx, ecx, edx;
	int limit_hz, failures;

	if (!can_test(&fetch) || !can_test(&op))
		return TEST_SKIP;

	cpuid(CPUID_IBS, 0, &caps, &ebx, &ecx, &edx);
	if (caps & CPUID_IBS_WIDE_OP_COUNT)
		op.max_config_period |= MAXCNT_UPPER;

	failures = check_periods(&fetch) + check_periods(&op);

	TEST_ASSERT_VAL("cannot read the highest sample rate",
			!sysctl__read_int("kernel/perf_event_max_sample_rate", &limit_hz));
	failures += check_rates(&fetch, limit_hz) + check_rates(&op, limit_hz);

	return failures ? TEST_FAIL : TEST_OK;
}
