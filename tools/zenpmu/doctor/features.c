// SPDX-License-Identifier: GPL-2.0-only
/* Tries each feature. The monitor's are read from one short report, so doctor says what it would. */
#include <cpuid.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"
#include "base/text.h"
#include "examination.h"
#include "ibs/perf-program.h"

#define REPORT_NS (100 * NS_PER_MS)
#define SPIN_NS (20 * NS_PER_MS)
#define CPUID_PERFMON 0x80000022

#define ADVICE(step, text) ((struct advice){ step, text })
#define IT_WORKS ADVICE(WORKS, NULL)
#define NOT_THIS_PART ADVICE(REMEDY_PROCESSOR, "this processor lacks it")

static const struct examination *host;
static const struct processor *processor;

static bool has_pmu_file(const char *path)
{
	return sysfs_setting(interned(SYSFS_PMUS "/%s", path));
}

static struct advice permission(const char *for_a_user)
{
	return ADVICE(REMEDY_PERMISSION,
		      geteuid() ? for_a_user : "allow CAP_PERFMON and perf_event_open() here");
}

static struct advice our_module(void)
{
	if (host->has_series || host->has_module)
		return ADVICE(REMEDY_UNKNOWN, "our driver is off or has failed: see dmesg");
	if (!access("/usr/lib/modules-load.d/zenpmu.conf", F_OK))
		return ADVICE(REMEDY_LOAD_MODULE, "load our module: modprobe zenpmu");
	return ADVICE(REMEDY_OUR_MODULE, "install our module: make kmod-install");
}

static struct advice the_series(void)
{
	return ADVICE(REMEDY_SERIES, host->has_series
					     ? "this kernel's series lacks it: see make status"
					     : "boot a kernel with the series: see the README");
}

static struct advice hidden(void)
{
	return processor->is_virtual
		       ? ADVICE(REMEDY_HYPERVISOR,
				"no patch helps: the hypervisor hides the counters")
		       : ADVICE(REMEDY_FIRMWARE, "turn the counters on in the firmware's settings");
}

static struct advice advice_for(enum reason why)
{
	switch (why) {
	case PRESENT:
	case NO_EVENTS:
	case UNCERTAIN:
		return IT_WORKS;
	case NO_PMU:
	case NO_UMC:
	case NOT_COUNTING:
		return hidden();
	case NO_PERMISSION:
	case HSMP_NO_PERMISSION:
	case NEEDS_ROOT:
		return permission("run it as root");
	case NO_MODULE:
		return ADVICE(REMEDY_LOAD_MODULE, "load its driver: modprobe amd-uncore");
	case NO_RAPL:
		return processor->is_virtual
			       ? hidden()
			       : ADVICE(REMEDY_LOAD_MODULE, "load its driver: modprobe rapl");
	case NOT_RUNNING:
	case NO_COUNTERS:
		return ADVICE(REMEDY_FREE_COUNTERS, "stop a program that holds the counters");
	case NOT_ZEN:
	case TOO_NEW:
		return ADVICE(REMEDY_PROCESSOR, reasons[why].sentence);
	case NEEDS_ZEN4:
	case NO_SUCH_EVENT:
		return NOT_THIS_PART;
	default:
		return ADVICE(REMEDY_UNKNOWN, reasons[why].sentence);
	}
}

static enum reason why_missing(const struct report *report, enum domain domain, const char *key)
{
	const struct value *value =
		report->counts[domain] ? value_in(report, domain, report->rows[domain], key) : NULL;

	return value ? value->missing : NO_SUCH_EVENT;
}

/* A hypervisor may show counters that never count, so opening one proves nothing. */
static enum reason count_own_code(uint64_t event)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_HARDWARE,
					.size = sizeof(attr),
					.config = event,
					.read_format = PERF_FORMAT_TOTAL_TIME_RUNNING,
					.exclude_kernel = true };
	struct {
		uint64_t count, running_ns;
	} reading;
	int fd = syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
	bool was_read;

	if (fd < 0)
		return errno == EACCES || errno == EPERM ? NO_PERMISSION : NO_KERNEL_SUPPORT;
	for (int64_t end_ns = now_ns() + SPIN_NS; now_ns() < end_ns;)
		;
	was_read = read(fd, &reading, sizeof(reading)) == sizeof(reading);
	close(fd);
	return !was_read || !reading.running_ns ? NOT_RUNNING
	       : reading.count			? PRESENT
						: NOT_COUNTING;
}

static struct advice try_own_programs(void)
{
	enum reason why =
		has_pmu_file("cpu/type") ? count_own_code(PERF_COUNT_HW_CPU_CYCLES) : NO_PMU;

	if (why == NO_PERMISSION)
		return permission("run it as root, or set perf_event_paranoid to 2");
	return advice_for(why == NO_KERNEL_SUPPORT ? NO_PMU : why);
}

static struct advice try_ref_cycles(struct advice core)
{
	enum reason why;

	if (processor->generation < 4)
		return NOT_THIS_PART;
	if (core.step && core.step != REMEDY_PERMISSION)
		return core;
	why = count_own_code(PERF_COUNT_HW_REF_CPU_CYCLES);
	if (why == NO_PERMISSION &&
	    (has_pmu_file("cpu/events/ref-cycles") || has_pmu_file("zenpmu_ref_cycles/type")))
		return core;
	return why == NO_PERMISSION || why == NO_KERNEL_SUPPORT ? our_module() : advice_for(why);
}

static struct advice try_umcs(const struct report *report)
{
	enum reason why = why_missing(report, MACHINE, "read_mb_per_s");
	unsigned int eax, ebx, active_umcs = 0, edx;

	if (processor->generation < 4)
		return NOT_THIS_PART;
	if (why != NO_KERNEL_SUPPORT)
		return advice_for(why);
	__get_cpuid(CPUID_PERFMON, &eax, &ebx, &active_umcs, &edx);
	return active_umcs ? our_module() : hidden();
}

static struct advice try_hsmp(const struct report *report)
{
	enum reason why = why_missing(report, SOCKET, "hsmp_fclk_mhz");

	if (why != HSMP_ABSENT)
		return advice_for(why);
	if (processor->is_virtual)
		return hidden();
	if (processor->generation < 3 || !strstr(processor->name, "EPYC"))
		return NOT_THIS_PART;
	/* Linux 6.6 does not know Turin's mailbox. */
	if (processor->generation == 5 && !host->has_series && strverscmp(host->release, "6.7") < 0)
		return the_series();
	/* The driver does not stay loaded where the firmware has HSMP off. */
	return ADVICE(REMEDY_LOAD_MODULE, "modprobe amd_hsmp, or turn HSMP on in the firmware");
}

static struct advice try_ibs(void)
{
	if (!has_pmu_file("ibs_op/type"))
		return hidden();
	/* Before Linux 6.2, IBS samples only whole CPUs. */
	return can_sample_with("ibs_op", false) || can_sample_with("ibs_op", true)
		       ? IT_WORKS
		       : permission("run it as root");
}

static struct advice try_ibs_filters(struct advice ibs)
{
	if (processor->generation < 4)
		return NOT_THIS_PART;
	return !has_pmu_file("ibs_op/type") || has_pmu_file("ibs_op/format/swfilt") ? ibs
										    : the_series();
}

static bool perf_lists(const char *event)
{
	char *word = NULL;
	bool is_listed = false;
	size_t size = 0;
	int ends[2];
	FILE *list;
	pid_t perf;

	if (pipe(ends))
		err(EXIT_FAILURE, "pipe");
	perf = fork();
	if (perf < 0)
		err(EXIT_FAILURE, "fork");
	if (!perf) {
		dup2(ends[1], STDOUT_FILENO);
		dup2(ends[1], STDERR_FILENO);
		become_perf((const char *[]){ "perf", "list", "--raw-dump", "pmu", NULL });
	}
	close(ends[1]);
	list = check_allocation(fdopen(ends[0], "r"));
	while (getdelim(&word, &size, ' ', list) > 0)
		is_listed |= strstr(word, event) != NULL;
	free(word);
	fclose(list);
	waitpid(perf, NULL, 0);
	return is_listed;
}

static struct advice try_named_events(void)
{
	/* No other generation's table has these. */
	static const char *const own_events[] = {
		[5] = "bp_redirects.resync", [6] = "bp_fe_redir.resync"
	};
	const char *event = (size_t)processor->generation < COUNT_OF(own_events)
				    ? own_events[processor->generation]
				    : NULL;

	if (!has_pmu_file("cpu/type"))
		return hidden();
	return perf_lists(event ?: "ex_ret_instr")
		       ? IT_WORKS
		       : ADVICE(REMEDY_OUR_PERF,
				"install our perf: make perf-rpm, or make perf-deb");
}

static void take_report(struct examination *examination)
{
	static const char *const keys[] = {
		"ipc",		 "l3_accesses_m_per_s", "read_mb_per_s",      "peak_mb_per_s",
		"package_watts", "hsmp_fclk_mhz",	"hsmp_peak_gb_per_s", NULL
	};
	static const struct monitor_options options = {
		.views = DEFAULT_VIEWS | BIT(VIEW_POWER) | BIT(VIEW_OVERVIEW),
		.keys = keys,
		.share_percent = 100,
	};
	struct monitor *monitor = &examination->monitor;
	int64_t deadline_ns;

	monitor_open(monitor, &options, REPORT_NS);
	for (deadline_ns = now_ns() + REPORT_NS; now_ns() < deadline_ns;)
		monitor_wait(monitor, deadline_ns, -1);
	report_take(&examination->report, monitor);
}

static void note(struct examination *examination, const char *key, const char *title,
		 struct advice advice)
{
	*append(examination->findings, examination->finding_count) = (struct finding){
		key, title, processor->generation ? advice : advice_for(why_not_zen(processor))
	};
}

void try_features(struct examination *examination)
{
	const struct report *report = &examination->report;
	struct advice core, ref_cycles, ibs;

	/* These come first, while the monitor holds no counter. */
	processor_identify(&examination->monitor.processor);
	processor = &examination->monitor.processor;
	host = examination;
	core = try_own_programs();
	ref_cycles = try_ref_cycles(core);
	ibs = try_ibs();
	take_report(examination);

	note(examination, "own_programs", "Counting your programs", core);
	note(examination, "ref_cycles", "ref-cycles", ref_cycles);
	note(examination, "named_events", "perf's named events", try_named_events());
	note(examination, "monitor", "The monitor",
	     advice_for(why_missing(report, MACHINE, "ipc")));
	note(examination, "uncore", "L3 cache and fabric",
	     advice_for(why_missing(report, MACHINE, "l3_accesses_m_per_s")));
	note(examination, "memory_controllers", "Memory controllers", try_umcs(report));
	note(examination, "power", "Power",
	     advice_for(why_missing(report, MACHINE, "package_watts")));
	note(examination, "hsmp", "Fabric clock (HSMP)", try_hsmp(report));
	note(examination, "ibs", "IBS", ibs);
	note(examination, "ibs_filters", "IBS filters", try_ibs_filters(ibs));
}
