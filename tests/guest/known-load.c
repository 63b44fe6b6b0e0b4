// SPDX-License-Identifier: GPL-2.0-only
/*
 * Usage: known-load seed=N interval_ms=N csv=FILE command=SHELL_COMMAND [vcpu=1]
 *
 * Runs random loads in cgroups of their own while the command writes the monitor's CSV. Then it
 * prints, for each report and cgroup, what the load is known to have done there:
 *
 *   truth TIME_S CGROUP CPU_NS INSTRUCTIONS MEMORY_STALLS CODE_STALLS
 *   edge  ...the same, for the work so near a report's start or end that it may be on either side
 *
 * With vcpu=1, one load has five pinned counters, as a virtual CPU may have.
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "settings.h"

#define TOP "/sys/fs/cgroup"
#define MS 1000000LL
#define EDGE_NS (20 * MS)
#define MOST_CHUNKS 200000
/* Of a chunk. Each round has eight instructions or stalls, and two instructions for the loop. */
#define ROUNDS 6000
#define VCPU_COUNTERS 5
/* In the CSV, after unix_time_s. */
#define FIELDS_AFTER_TIME 3

enum { CPU_NS, INSTRUCTIONS, MEMORY_STALLS, CODE_STALLS, AMOUNTS };

struct chunk {
	int64_t start_ns, end_ns, amounts[AMOUNTS];
};

struct log {
	int count;
	struct chunk chunks[MOST_CHUNKS];
};

/* How many of a chunk's rounds wait for memory, and how many for code. */
struct mix {
	long memory, code;
};

static struct log *own_log;
static const char *cgroup;
static int64_t last_cpu_ns;

static int64_t clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1000 * MS + now.tv_nsec;
}

static long between(long least, long most)
{
	return least + drand48() * (most - least);
}

static struct mix random_mix(void)
{
	long memory = between(0, ROUNDS - 2);

	return (struct mix){ 1 + memory, between(1, ROUNDS - 1 - memory) };
}

/* The emulator takes two forms of NOP for stalls. */
#define LOOP(instruction, rounds)                                                                  \
	do {                                                                                       \
		long left = rounds;                                                                \
		asm volatile("1: .rept 8\n" instruction "\n.endr\ndec %0\njnz 1b" : "+r"(left));   \
	} while (0)

static void work(struct mix mix, int64_t ns)
{
	for (int64_t end_ns = clock_ns(CLOCK_REALTIME) + ns, now_ns;
	     (now_ns = clock_ns(CLOCK_REALTIME)) < end_ns;) {
		long plain = ROUNDS - mix.memory - mix.code;
		int64_t cpu_ns;

		LOOP("nopl 0x7a650000(%%rax)", mix.memory);
		LOOP("nopl 0x7a650001(%%rax)", mix.code);
		LOOP("nop", plain);
		cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
		if (own_log->count >= MOST_CHUNKS - 1)
			errx(1, "the log of %s is full", cgroup);
		own_log->chunks[__atomic_fetch_add(&own_log->count, 1, __ATOMIC_RELAXED)] =
			(struct chunk){
				now_ns,
				clock_ns(CLOCK_REALTIME),
				{ cpu_ns - last_cpu_ns, 2 * ROUNDS + 8 * plain, 8 * mix.memory,
				  8 * mix.code },
			};
		last_cpu_ns = cpu_ns;
	}
}

static void rest(int64_t ns)
{
	usleep(ns / 1000);
}

static void make_cgroup(void)
{
	char path[128];

	for (const char *end = cgroup; *end;) {
		end = strchrnul(end + 1, '/');
		snprintf(path, sizeof(path), TOP "%.*s", (int)(end - cgroup), cgroup);
		mkdir(path, 0755);
	}
}

static void join_cgroup(void)
{
	char path[128];
	int fd;

	make_cgroup();
	snprintf(path, sizeof(path), TOP "%s/cgroup.procs", cgroup);
	fd = open(path, O_WRONLY);
	if (write(fd, "0", 1) < 0)
		err(1, "%s", path);
	close(fd);
	last_cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

static void steady(void)
{
	for (struct mix mix = random_mix();; rest(150 * MS))
		work(mix, 40 * MS);
}

/* It never gives up its CPU. */
static void phases(void)
{
	for (;;)
		work(random_mix(), between(200, 4000) * MS);
}

static void bursty(void)
{
	for (;; rest(between(100, 2000) * MS))
		work(random_mix(), between(50, 800) * MS);
}

static void on_the_beat(void)
{
	int64_t interval_ns = number("interval_ms", 1000) * MS;

	for (struct mix first = random_mix(), second = random_mix();;) {
		rest(interval_ns - clock_ns(CLOCK_MONOTONIC) % interval_ns);
		work(first, interval_ns / 8);
		work(second, interval_ns / 8);
	}
}

/* Each job has a cgroup that is made for it under the same name. */
static void short_lived(void)
{
	char path[128];

	snprintf(path, sizeof(path), TOP "%s", cgroup);
	for (;; rest(between(50, 600) * MS)) {
		struct mix mix = random_mix();
		int64_t ns = between(80, 300) * MS;

		if (!fork()) {
			join_cgroup();
			work(mix, ns);
			_exit(0);
		}
		wait(NULL);
		rmdir(path);
	}
}

static void vcpu(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_RAW, .size = sizeof(attr), .config = 0xc0, .pinned = 1
	};
	int fds[VCPU_COUNTERS];
	uint64_t count;

	for (int i = 0; i < VCPU_COUNTERS; i++)
		fds[i] = syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	/* Its helper has no counters, and does little of the work but in another way. */
	if (!fork()) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		for (last_cpu_ns = 0;; rest(between(20, 60) * MS))
			work((struct mix){ 1, ROUNDS - 2 }, MS);
	}
	/* A pinned event that has once found no counter reads as the end of a file. */
	for (struct mix mix = { ROUNDS / 2, 1 };; rest(between(100, 300) * MS)) {
		work(mix, 40 * MS);
		for (int i = 0; i < VCPU_COUNTERS; i++) {
			if (read(fds[i], &count, sizeof(count)) <= 0 || !count)
				errx(1, "the vCPU has lost counter %d", i);
		}
	}
}

static struct load {
	const char *cgroup;
	void (*run)(void);
	struct log *log;
	pid_t pid;
} loads[] = {
	{ .cgroup = "/steady", .run = steady },
	{ .cgroup = "/phases", .run = phases },
	{ .cgroup = "/beat", .run = on_the_beat },
	{ .cgroup = "/jobs/short", .run = short_lived },
	{ .cgroup = "/pod/bursty", .run = bursty },
	{ .cgroup = "/pod/app", .run = steady },
	{ .cgroup = "/pod/app/child", .run = bursty },
	{ .cgroup = "/vm", .run = vcpu },
};

static void start(struct load *load)
{
	long seed = lrand48();

	cgroup = load->cgroup;
	make_cgroup();
	own_log = load->log = mmap(NULL, sizeof(*own_log), PROT_READ | PROT_WRITE,
				   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (own_log == MAP_FAILED)
		err(1, "mmap");
	load->pid = fork();
	if (load->pid)
		return;
	srand48(seed);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (load->run != short_lived)
		join_cgroup();
	load->run();
}

static bool is_near(const struct chunk *chunk, int64_t ns)
{
	return chunk->start_ns < ns + EDGE_NS && chunk->end_ns > ns - EDGE_NS;
}

static void print_truth(const struct load *load, const char *time, int64_t start_ns, int64_t end_ns)
{
	long truth[AMOUNTS] = {}, edge[AMOUNTS] = {};

	for (const struct chunk *chunk = load->log->chunks;
	     chunk < load->log->chunks + load->log->count; chunk++) {
		for (int i = 0; chunk->end_ns > start_ns - EDGE_NS &&
				chunk->start_ns < end_ns + EDGE_NS && i < AMOUNTS;
		     i++) {
			truth[i] += chunk->end_ns > start_ns && chunk->end_ns <= end_ns
					    ? chunk->amounts[i]
					    : 0;
			edge[i] += is_near(chunk, start_ns) || is_near(chunk, end_ns)
					   ? chunk->amounts[i]
					   : 0;
		}
	}
	printf("truth %s %s %ld %ld %ld %ld\n", time, load->cgroup, truth[0], truth[1], truth[2],
	       truth[3]);
	printf("edge %s %s %ld %ld %ld %ld\n", time, load->cgroup, edge[0], edge[1], edge[2],
	       edge[3]);
}

static void print_truths(int load_count)
{
	char line[512], time[32], last[32] = "";
	FILE *csv = fopen(text("csv"), "r");
	double period_s;

	while (csv && fgets(line, sizeof(line), csv)) {
		int64_t end_ns;

		if (sscanf(line, "1,%31[^,],%lf", time, &period_s) != 2 || !strcmp(time, last))
			continue;
		memcpy(last, time, sizeof(last));
		for (int i = 0; i < FIELDS_AFTER_TIME; i++)
			*strrchr(line, ',') = '\0';
		end_ns = atof(strrchr(line, ',') + 1) * 1e9;
		for (int i = 0; i < load_count; i++)
			print_truth(&loads[i], time, end_ns - (int64_t)(period_s * 1e9), end_ns);
	}
}

int main(int argc, char **argv)
{
	int count = sizeof(loads) / sizeof(*loads), failures, status;

	settings = argv + (argc > 0);
	count -= !number("vcpu", 0);
	srand48(number("seed", 1));
	for (int i = 0; i < count; i++)
		start(&loads[i]);
	rest(200 * MS);
	failures = !!system(text("command"));
	/* The last report's edge needs the work that follows it. */
	rest(200 * MS);
	for (int i = 0; i < count; i++) {
		kill(loads[i].pid, SIGKILL);
		waitpid(loads[i].pid, &status, 0);
		failures += !WIFSIGNALED(status);
	}
	print_truths(count);
	return failures;
}
