// SPDX-License-Identifier: GPL-2.0-only
#include "reason.h"

const struct reason_text reasons[REASONS] = {
	[PRESENT] = { "", "" },
	[NOT_ZEN] = { "not-zen", "this processor is not an AMD Zen" },
	[NO_PMU] = { "no-pmu", "no such PMU here; a hypervisor may hide it" },
	[NO_MODULE] = { "module", "the uncore driver is not loaded: modprobe amd-uncore" },
	[NO_KERNEL_SUPPORT] = { "kernel", "this kernel lacks the PMU; stock 6.6 has no amd_umc" },
	[NEEDS_ZEN4] = { "zen4+", "only Zen 4 and later can count this" },
	[NO_PERMISSION] = { "denied",
			    "no permission: it takes CAP_PERFMON, or kernel.perf_event_paranoid=0" },
	[NO_COUNTERS] = { "no-ctrs", "the PMU exists, but its driver offers too few counters" },
	[NO_DESCRIPTORS] = { "ulimit", "too many open files: raise ulimit -n" },
	[REFUSED] = { "refused", "the kernel refused the event" },
	[NOT_RUNNING] = { "not-run", "no running time: the counters are taken, or there are none" },
	[OFFLINE] = { "offline", "the CPUs that read these counters were offline" },
	[NO_UMC] = { "no-umc", "a part of the machine shows no memory controller" },
	[NOT_COUNTING] = { "zero", "the counters run but stay at 0; a hypervisor may filter them" },
	[NO_EVENTS] = { "idle", "nothing was counted to divide by" },
	[HSMP_ABSENT] = { "no-hsmp",
			  "needs an EPYC host, HSMP on in firmware, and an amd_hsmp for its Zen" },
	[HSMP_NO_PERMISSION] = { "no-read", "no permission to read /dev/hsmp" },
	[HSMP_TIMEOUT] = { "timeout", "HSMP did not answer in time on this socket" },
	[HSMP_ERROR] = { "failed", "the HSMP query failed on this socket" },
};
