// SPDX-License-Identifier: GPL-2.0-only
/* What is shown. Counts are added over a row's CPUs or units before a formula divides them. */
#include "base/util.h"
#include "figures.h"

#define MILLIONS(count) "(" count ") / 1e6 / duration_time"
/* A cache line and a beat of the fabric both have 64 bytes. */
#define MEGABYTES(lines) MILLIONS("64 * (" lines ")")

#define FRONT_END                                                                                  \
	.locator = "de_no_dispatch_per_slot.no_ops_from_frontend", .is_located_by_perf = true

#define OVERVIEW BIT(VIEW_OVERVIEW)
/* In each memory clock, a channel makes two transfers of 8 bytes. */
#define PEAK_BYTES "16 * umc_mem_clk"

/* clang-format off */
#define LABELS(its_heading, its_unit, its_help)							\
	.heading = its_heading, .unit = its_unit, .help = its_help

#define PERCENT(name, ratio)									\
	.key = name "_percent", .base_name = name "_ratio", .base_exponent = "e-2",		\
	.decimals = 1, .formula = "100 * (" ratio ")"

#define RATE(name, prometheus_name, count)							\
	.key = name "_m_per_s", .base_name = prometheus_name "_per_second",			\
	.base_exponent = "e6", .counter_name = prometheus_name "_total", .decimals = 1,		\
	.formula = MILLIONS(count)

#define TRAFFIC(name, megabytes)								\
	.key = name "_mb_per_s", .base_name = name "_bytes_per_second", .base_exponent = "e6",	\
	.counter_name = name "_bytes_total", .formula = megabytes

#define CLOCK(name, prometheus_name, mhz)							\
	.key = name "_mhz", .base_name = prometheus_name "_hertz", .base_exponent = "e6",	\
	.formula = mhz

#define SLOTS(name, its_heading, its_unit, its_help, share)					\
	PERCENT(name, share), LABELS(its_heading, its_unit, "Share of dispatch slots " its_help), \
	.nonzero = "ls_not_halted_cyc * de_src_op_disp.all", .is_share = true,			\
	.domains = OF_CORES, .view = VIEW_TOPDOWN

#define SLOT_SUM(name, count, its_help) {							\
	RATE(name, name, count), LABELS("", "", "Dispatch slots" its_help),			\
	.nonzero = "ls_not_halted_cyc * de_src_op_disp.all", .is_only_summed = true,		\
	.domains = TASKS, .view = VIEW_TOPDOWN }

/* As fractions, the parts need fewer counters, and add up to the whole although they take turns. */
#define PART(whole, common, names) whole " * cancel(" common ", either(" names ") / " whole ")"
#define OF_FRONT_END(names) PART("frontend_bound", "total_dispatch_slots", names)
#define OF_BACK_END(names) PART("backend_bound", "backend_bound", names)
#define OF_BAD_SPECULATION(names) PART("bad_speculation", "bad_speculation", names)
#define OF_RETIRING(names) PART("retiring", "retiring", names)

#define FILLS(name, its_heading, its_unit, source, fills) {					\
	PERCENT("fills_" name, fills " / fills"),						\
	LABELS(its_heading, its_unit, "Share of fills that come from " source),			\
	.nonzero = "fills", .is_share = true, .domains = OF_CORES, .view = VIEW_FILLS }

#define READ_ESTIMATE(source)									\
	TRAFFIC("estimated_read", MEGABYTES("dram_fills")),					\
	LABELS("Est. rd", "MB/s", "Estimate of memory reads, from " source),			\
	.nonzero = "ex_ret_ops", .spare_nonzero = "fills", .has_footnote = true,		\
	.domains = OF_CORES, .view = VIEW_FILLS, .other_views = BIT(VIEW_LOAD) | OVERVIEW

#define FABRIC(name, beats)									\
	TRAFFIC(name, MEGABYTES(beats)), .nonzero = LOCAL_READS, .view = VIEW_FABRIC

#define DRAM(place, way, its_heading, its_unit, whose) {					\
	FABRIC(place "_dram_" way, DRAM_BEATS(place, way)),					\
	LABELS(its_heading, its_unit, "DRAM " way "s by " whose), .domains = TOTALS }

#define DMA(way, its_unit) {									\
	FABRIC("dma_" way, "either(local_or_remote_socket_upstream_" way "_data_beats_io_#, "	\
			   "local_socket_upstream_" way "_beats_iom# + "			\
			   "remote_socket_upstream_" way "_beats_iom#)"),			\
	LABELS("DMA", its_unit, "Memory " way "s by devices"), .domains = TOTALS }

const struct figure figures[] = {
	{ .key = "l3_latency_ns", .formula = "l3_read_miss_latency", .nonzero = L3_ACCESSES,
	  LABELS("L3 lat", "ns", "Mean latency of an L3 miss"), .decimals = 1,
	  .base_name = "l3_miss_latency_seconds", .base_exponent = "e-9",
	  .domains = OF_CCXS, .view = VIEW_CCX, .other_views = BIT(VIEW_SOCKET) | OVERVIEW,
	  .first_generation = 4, .is_continuous = true },
	{ .key = "l3_latency_clocks", .formula = "16 * l3_fill_latency / l3_fill_requests",
	  LABELS("L3 lat", "clocks", "Mean latency of an L3 miss, in core clocks"), .decimals = 1,
	  .base_name = "l3_miss_latency_clocks", .nonzero = L3_ACCESSES,
	  .domains = OF_CCXS, .view = VIEW_CCX, .other_views = BIT(VIEW_SOCKET) | OVERVIEW,
	  .last_generation = 3, .is_continuous = true },
	{ RATE("l3_accesses", "l3_accesses", L3_ACCESSES), .nonzero = L3_ACCESSES,
	  LABELS("L3 acc", "M/s", "L3 accesses"),
	  .domains = OF_CCXS, .view = VIEW_CCX, .is_continuous = true },
	{ PERCENT("l3_miss", "l3_lookup_state.l3_miss / " L3_ACCESSES), .nonzero = L3_ACCESSES,
	  LABELS("L3 miss", "%", "Share of L3 accesses that miss"), .is_share = true,
	  .domains = OF_CCXS, .view = VIEW_CCX, .is_continuous = true },
	{ .key = "busy_cpus", .formula = "cpus", .base_name = "busy_cpus", .decimals = 2,
	  LABELS("CPUs", "busy", "Mean number of CPUs that run it"),
	  .counter_name = "cpu_seconds_total",
	  .domains = TASKS, .view = VIEW_LOAD, .other_views = OVERVIEW },
	{ RATE("ops", "retired_ops", "ex_ret_ops"), .nonzero = "ex_ret_ops",
	  LABELS("Ops", "M/s", "Retired ops of all threads"), .is_continuous = true,
	  .domains = OF_CORES, .view = VIEW_CCX, .other_views = BIT(VIEW_SOCKET) | BIT(VIEW_LOAD) },
	{ .key = "ipc", .formula = "instructions / cycles", .nonzero = "instructions * cycles",
	  LABELS("IPC", "", "Instructions per unhalted cycle of a thread"), .decimals = 2,
	  .base_name = "instructions_per_cycle", .is_continuous = true,
	  .domains = OF_CORES, .view = VIEW_CCX, .other_views = BIT(VIEW_LOAD) | OVERVIEW },
	{ RATE("instructions", "instructions", "instructions"), .nonzero = "instructions",
	  LABELS("", "", "Retired instructions of all threads"), .is_continuous = true,
	  .is_only_summed = true, .domains = TASKS, .view = VIEW_LOAD },
	{ CLOCK("busy", "busy_clock", "p0_mhz * cycles / p0_cycles"), .nonzero = "cycles",
	  LABELS("Busy", "MHz", "Core clock while not halted"),
	  .domains = OF_CORES, .view = VIEW_CCX, .other_views = BIT(VIEW_LOAD) },
	{ PERCENT("cpu", MILLIONS("p0_cycles") " / p0_mhz / cpus"), .nonzero = "p0_cycles",
	  LABELS("CPU", "use %", "Share of the time in which the threads are not halted"),
	  .is_share = true, .domains = OF_CORES & ~TASKS,
	  .view = VIEW_CCX, .other_views = BIT(VIEW_SOCKET) | BIT(VIEW_LOAD) | OVERVIEW },
	{ RATE("cycles", "cycles", "cycles"), .nonzero = "cycles",
	  LABELS("Cycles", "M/s", "Unhalted cycles of all threads"),
	  .domains = TASKS, .view = VIEW_LOAD },

	{ CLOCK("memclk", "memclk", MILLIONS("umc_mem_clk")), .nonzero = "umc_mem_clk",
	  LABELS("MEMCLK", "MHz", "Counted memory clock; MT/s is twice that"), .decimals = 1,
	  .is_constant = true, .domains = BIT(UMC), .view = VIEW_UMC },
	{ TRAFFIC("read", "umc_mem_read_bandwidth"), .nonzero = "umc_mem_clk",
	  LABELS("Read", "MB/s", "Bandwidth of memory reads"), .is_continuous = true,
	  .domains = OF_UMCS, .view = VIEW_UMC, .other_views = BIT(VIEW_SOCKET) | OVERVIEW },
	{ TRAFFIC("write", "umc_mem_write_bandwidth"), .nonzero = "umc_mem_clk",
	  LABELS("Write", "MB/s", "Bandwidth of memory writes"), .is_continuous = true,
	  .domains = OF_UMCS, .view = VIEW_UMC, .other_views = BIT(VIEW_SOCKET) | OVERVIEW },
	{ .key = "bus_percent", .formula = "100 * umc_data_bus_utilization",
	  LABELS("Bus", "%", "Share of the time that the data bus is in use"), .decimals = 1,
	  .base_name = "bus_use_ratio", .base_exponent = "e-2", .nonzero = "umc_mem_clk",
	  .is_share = true, .domains = OF_UMCS, .view = VIEW_UMC },
	{ TRAFFIC("peak", MILLIONS(PEAK_BYTES)), .nonzero = "umc_mem_clk",
	  LABELS("Peak", "MB/s", "Bandwidth that the memory channels allow"), .is_constant = true,
	  .domains = TOTALS, .view = VIEW_OVERVIEW },
	{ PERCENT("of_peak", "64 * (umc_cas_cmd.rd + umc_cas_cmd.wr) / (" PEAK_BYTES ")"),
	  LABELS("Memory", "%", "Reads and writes as a share of that"), .nonzero = "umc_mem_clk",
	  .is_share = true, .domains = TOTALS, .view = VIEW_OVERVIEW },
	{ CLOCK("configured", "configured_clock", "configured_clock"), .decimals = 1, .is_constant = true,
	  LABELS("Set", "MHz", "Memory clock that the channel is set to"),
	  .domains = BIT(UMC), .view = VIEW_UMC, .last_generation = 3 },
	{ CLOCK("active", "active_clock", "active_clock"), .decimals = 1,
	  LABELS("Active", "MHz", "Clocks in which the channel is awake"),
	  .domains = BIT(UMC), .view = VIEW_UMC, .last_generation = 3 },

	{ CLOCK("hsmp_fclk", "hsmp_fclk", "hsmp_fclk"), .is_constant = true,
	  LABELS("FCLK", "MHz", "Fabric clock, as HSMP reports it"),
	  .domains = BIT(SOCKET), .view = VIEW_SOCKET },
	{ CLOCK("hsmp_memclk", "hsmp_memclk", "hsmp_memclk"), .is_constant = true,
	  LABELS("MEMCLK", "MHz", "Memory clock, as HSMP reports it"),
	  .domains = BIT(SOCKET), .view = VIEW_SOCKET },
	{ .key = "hsmp_memory_gb_per_s", .formula = "hsmp_memory",
	  LABELS("Mem", "GB/s", "Memory bandwidth in use, as HSMP reports it"),
	  .base_name = "hsmp_memory_bytes_per_second", .base_exponent = "e9",
	  .domains = BIT(SOCKET), .view = VIEW_SOCKET },
	{ .key = "hsmp_peak_gb_per_s", .formula = "hsmp_peak", .is_constant = true,
	  LABELS("Peak", "GB/s", "Highest memory bandwidth, as HSMP reports it"),
	  .base_name = "hsmp_peak_bytes_per_second", .base_exponent = "e9",
	  .domains = BIT(SOCKET), .view = VIEW_SOCKET },

	/* AMD gives no thresholds. These are the ones of pmu-tools' toplev, and that of SMT is ours. */
	{ SLOTS("frontend_bound", "Front", "end %", "for which the front end had no op",
		"frontend_bound"),
	  .other_views = OVERVIEW, .threshold = 15, FRONT_END },
	{ SLOTS("backend_bound", "Back", "end %", "that the back end could not take",
		"backend_bound"),
	  .other_views = OVERVIEW, .threshold = 20, .locator = "--by sym --latency TagToRetCtr" },
	{ SLOTS("bad_speculation", "Bad", "spec %", "for ops that were thrown away",
		"bad_speculation"),
	  .other_views = OVERVIEW, .threshold = 15, .locator = "--by sym --where OpBrnMisp=1" },
	{ SLOTS("retiring", "Retired", "%", "for ops that retired", "retiring"),
	  .other_views = OVERVIEW },
	/* Its own event would need a further counter. */
	{ SLOTS("smt_contention", "SMT", "%", "that the other thread had",
		"1 - frontend_bound - backend_bound - de_src_op_disp.all / total_dispatch_slots"),
	  .other_views = OVERVIEW, .threshold = 20, .locator = "--by cpu,comm" },
	SLOT_SUM("slots", "total_dispatch_slots", ""),
	SLOT_SUM("frontend_bound_slots", "de_no_dispatch_per_slot.no_ops_from_frontend",
		 " for which the front end had no op"),
	SLOT_SUM("backend_bound_slots", "de_no_dispatch_per_slot.backend_stalls",
		 " that the back end could not take"),
	SLOT_SUM("bad_speculation_slots", "de_src_op_disp.all - ex_ret_ops",
		 " for ops that were thrown away"),
	SLOT_SUM("retiring_slots", "ex_ret_ops", " for ops that retired"),

	{ SLOTS("frontend_latency", "Fetch", "lat %", "lost in cycles with no op at all",
		OF_FRONT_END("frontend_bound_by_latency, frontend_bound_latency")),
	  .starts_table = true,
	  .threshold = 10, .parent = "frontend_bound_percent", FRONT_END },
	{ SLOTS("frontend_bandwidth", "Fetch", "rate %", "lost in cycles with too few ops",
		OF_FRONT_END("frontend_bound_by_bandwidth, frontend_bound_bandwidth")),
	  .threshold = 20, FRONT_END },
	{ SLOTS("backend_memory", "Memory", "%", "lost while waiting for a load",
		OF_BACK_END("backend_bound_by_memory, backend_bound_memory")),
	  .threshold = 20, .parent = "backend_bound_percent",
	  .locator = "--by sym,data --latency DcMissLat" },
	{ SLOTS("backend_core", "Core", "%", "lost while waiting for other ops",
		OF_BACK_END("backend_bound_by_cpu, backend_bound_cpu")),
	  .threshold = 10, .parent = "backend_bound_percent",
	  .locator = "--by sym --latency TagToRetCtr" },
	{ SLOTS("mispredicts", "Branch", "miss %", "lost to mispredicted branches",
		OF_BAD_SPECULATION("bad_speculation_from_mispredicts, bad_speculation_mispredicts")),
	  .threshold = 10, .parent = "bad_speculation_percent",
	  .locator = "--by sym --where OpBrnMisp=1" },
	{ SLOTS("restarts", "Restart", "%", "lost to pipeline restarts",
		OF_BAD_SPECULATION(
			"bad_speculation_from_pipeline_restarts, bad_speculation_pipeline_restarts")),
	  .threshold = 10, .parent = "bad_speculation_percent",
	  .locator = "--by sym --latency CompToRetCtr" },
	{ SLOTS("retiring_fastpath", "Fast", "path %", "for plain ops that retired",
		OF_RETIRING("retiring_from_fastpath, retiring_fastpath")) },
	{ SLOTS("retiring_microcode", "Micro", "code %", "for microcode ops that retired",
		OF_RETIRING("retiring_from_microcode, retiring_microcode")),
	  .threshold = 10, .locator = "--by sym --where Microcode=1" },

	{ RATE("fills", "fills", "fills"), .nonzero = "fills",
	  LABELS("Fills", "M/s", "Fills of the L1 data cache from beyond the L2"),
	  .domains = OF_CORES, .view = VIEW_FILLS },
	FILLS("own_ccx", "Own", "CCX %", "the core's own CCX", "ls_any_fills_from_sys.local_ccx"),
	FILLS("other_ccx", "Other", "CCX %", "another CCX", "ls_any_fills_from_sys.remote_cache"),
	FILLS("local_dram", "Local", "DRAM %", "DRAM of the core's NUMA node",
	      "ls_any_fills_from_sys.dram_io_near"),
	FILLS("remote_dram", "Remote", "DRAM %", "DRAM of another NUMA node",
	      "ls_any_fills_from_sys.dram_io_far"),
	FILLS("cxl", "CXL", "%", "extension memory", "cxl_fills"),
	{ READ_ESTIMATE("L1 fills, without the L2's prefetches"), .last_generation = 4 },
	{ READ_ESTIMATE("L2 fills"), .first_generation = 5 },
	{ PERCENT("estimated_read", "dram_fills / umc_cas_cmd.rd"),
	  LABELS("Est. rd", "% UMC", "That as a share of the UMCs' reads"),
	  .domains = TOTALS, .view = VIEW_FILLS },

	DRAM("local", "read", "Local", "rd MB/s", "the same socket"),
	DRAM("local", "write", "Local", "wr MB/s", "the same socket"),
	DRAM("remote", "read", "Remote", "rd MB/s", "the other socket"),
	DRAM("remote", "write", "Remote", "wr MB/s", "the other socket"),
	DMA("read", "rd MB/s"),
	DMA("write", "wr MB/s"),
	{ FABRIC("xgmi_out",
		 "either(local_socket_outbound_data_beats_link_#, local_socket_outbound_data_beats_link#)"),
	  LABELS("xGMI", "tx MB/s", "Data sent to the other socket"),
	  .domains = TOTALS | BIT(LINK) },
	{ FABRIC("xgmi_in", "local_socket_inbound_data_beats_link_#"),
	  LABELS("xGMI", "rx MB/s", "Data received from the other socket"),
	  .domains = TOTALS | BIT(LINK) },

	/* The kernel counts in units of 2^-32 J. */
	{ .key = "package_watts", .formula = "package_energy / 4294967296 / duration_time",
	  LABELS("Package", "W", "Power of the package"), .decimals = 1,
	  .base_name = "package_watts", .counter_name = "package_joules_total",
	  .nonzero = "package_energy", .domains = TOTALS, .view = VIEW_POWER,
	  .other_views = OVERVIEW, .is_continuous = true },

	{ .key = "l3_occupancy_mb", .formula = "llc_occupancy / 1e6", .decimals = 1,
	  LABELS("L3", "MB", "L3 cache that the group fills"),
	  .base_name = "l3_occupancy_bytes", .base_exponent = "e6",
	  .domains = BIT(RESCTRL), .view = VIEW_RESCTRL },
	{ TRAFFIC("traffic", "mbm_total_rate / 1e6"),
	  LABELS("Total", "MB/s", "Memory traffic, with write-backs"),
	  .domains = BIT(RESCTRL), .view = VIEW_RESCTRL },
	{ TRAFFIC("local_traffic", "mbm_local_rate / 1e6"),
	  LABELS("Local", "MB/s", "Traffic to its NUMA node, without write-backs"),
	  .domains = BIT(RESCTRL), .view = VIEW_RESCTRL },
};
/* clang-format on */

const size_t figure_count = COUNT_OF(figures);
