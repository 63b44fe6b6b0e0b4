// SPDX-License-Identifier: GPL-2.0-only
/* What is shown. Counts are added over a row's CPUs or units before a formula divides them. */
#include "base/util.h"
#include "figures.h"

#define CORE_TABLES (BIT(CCX) | BIT(CPU) | TASKS)

const struct page pages[PAGES] = {
	[PAGE_CCX] = { "ccx", CORE_TABLES, false },
	[PAGE_UMC] = { "umc", BIT(UMC), false },
	[PAGE_SOCKET] = { "socket", BIT(SOCKET), true },
	[PAGE_LEVEL_1] = { "topdown", CORE_TABLES, false },
	[PAGE_LEVEL_2] = { "topdown", CORE_TABLES, false },
	[PAGE_FILLS] = { "fills", CORE_TABLES, false },
	[PAGE_FABRIC] = { "fabric", BIT(SOCKET) | BIT(LINK), false },
	[PAGE_POWER] = { "power", BIT(SOCKET), false },
	[PAGE_RESCTRL] = { "resctrl", BIT(RESCTRL), false },
	[PAGE_LOAD] = { "load", CORE_TABLES & ~BIT(CCX), false },
	[PAGE_METRICS] = { "", CORE_TABLES | BIT(UMC) | BIT(SOCKET), false },
};

#define MILLIONS(count) "(" count ") / 1e6 / duration_time"
/* A cache line and a beat of the fabric both have 64 bytes. */
#define MEGABYTES(lines) MILLIONS("64 * (" lines ")")

#define IBS(question) "zenpmu ibs record -a sleep 5; zenpmu ibs " question
#define FRONT_END "zenpmu-perf record -a -e de_no_dispatch_per_slot.no_ops_from_frontend"

/* clang-format off */
#define SLOTS(level, name, heading, unit, help, share, its_locator) {				\
	name "_percent", heading, unit, "Share of dispatch slots " help, name "_ratio", "e-2",	\
	NULL, 1, "100 * (" share ")", "ls_not_halted_cyc * de_src_op_disp.all", OF_CORES,	\
	PAGE_LEVEL_##level, .locator = its_locator }

/* As fractions, the parts need fewer counters, and add up to the whole although they take turns. */
#define PART(whole, common, names) whole " * cancel(" common ", either(" names ") / " whole ")"
#define OF_FRONT_END(names) PART("frontend_bound", "total_dispatch_slots", names)
#define OF_BACK_END(names) PART("backend_bound", "backend_bound", names)
#define OF_BAD_SPECULATION(names) PART("bad_speculation", "bad_speculation", names)
#define OF_RETIRING(names) PART("retiring", "retiring", names)

#define FILLS(name, heading, unit, source, fills) {						\
	"fills_" name "_percent", heading, unit, "Share of fills that come from " source,	\
	"fills_" name "_ratio", "e-2", NULL, 1, "100 * " fills " / fills", "fills", OF_CORES,	\
	.page = PAGE_FILLS }

#define READ_ESTIMATE(source, ...) {								\
	"estimated_read_mb_per_s", "Est. rd", "MB/s", "Estimate of memory reads, from " source,	\
	"estimated_read_bytes_per_second", "e6", "estimated_read_bytes_total", 0,		\
	MEGABYTES("dram_fills"), "ex_ret_ops", OF_CORES, PAGE_FILLS, BIT(PAGE_LOAD),		\
	.spare_witness = "fills", .is_estimate = true, __VA_ARGS__ }

#define TRAFFIC(name, heading, unit, help, formula, witness, domains, its_page) {		\
	name "_mb_per_s", heading, unit, help, name "_bytes_per_second", "e6",			\
	name "_bytes_total", 0, formula, witness, domains, .page = its_page }

#define FABRIC(name, heading, unit, help, beats, domains)					\
	TRAFFIC(name, heading, unit, help, MEGABYTES("either(" beats ")"), LOCAL_READS,		\
		domains, PAGE_FABRIC)

#define DRAM(place, way, heading, unit, whose)							\
	FABRIC(place "_dram_" way, heading, unit, "DRAM " way "s by " whose,			\
	       place "_socket_" way "_data_beats_dram_#, "					\
	       place "_processor_" way "_data_beats_cs#", TOTALS)

#define DMA(way, unit)										\
	FABRIC("dma_" way, "DMA", unit, "Memory " way "s by devices",				\
	       "local_or_remote_socket_upstream_" way "_data_beats_io_#, "			\
	       "local_socket_upstream_" way "_beats_iom# + "					\
	       "remote_socket_upstream_" way "_beats_iom#", TOTALS)

const struct figure figures[] = {
	{ "l3_latency_ns", "L3 lat", "ns", "Mean latency of an L3 miss",
	  "l3_miss_latency_seconds", "e-9", NULL, 1,
	  "l3_read_miss_latency", L3_ACCESSES,
	  OF_CCXS, PAGE_CCX, BIT(PAGE_SOCKET), .first_generation = 4, .is_steady = true },
	{ "l3_latency_clocks", "L3 lat", "clocks", "Mean latency of an L3 miss, in core clocks",
	  "l3_miss_latency_clocks", "", NULL, 1,
	  "16 * l3_fill_latency / l3_fill_requests", L3_ACCESSES,
	  OF_CCXS, PAGE_CCX, BIT(PAGE_SOCKET), .last_generation = 3, .is_steady = true },
	{ "l3_accesses_m_per_s", "L3 acc", "M/s", "L3 accesses",
	  "l3_accesses_per_second", "e6", "l3_accesses_total", 1,
	  MILLIONS(L3_ACCESSES), L3_ACCESSES,
	  OF_CCXS, PAGE_CCX, .is_steady = true },
	{ "l3_miss_percent", "L3 miss", "%", "Share of L3 accesses that miss",
	  "l3_miss_ratio", "e-2", NULL, 1,
	  "100 * l3_lookup_state.l3_miss / " L3_ACCESSES, L3_ACCESSES,
	  OF_CCXS, PAGE_CCX, .is_steady = true },
	{ "busy_cpus", "CPUs", "busy", "Mean number of CPUs that run it",
	  "busy_cpus", "", NULL, 2,
	  "cpus_in_use", NULL,
	  TASKS, .page = PAGE_LOAD },
	{ "ops_m_per_s", "Ops", "M/s", "Retired ops of all threads",
	  "retired_ops_per_second", "e6", "retired_ops_total", 1,
	  MILLIONS("ex_ret_ops"), "ex_ret_ops",
	  OF_CORES, PAGE_CCX, BIT(PAGE_SOCKET) | BIT(PAGE_LOAD), .is_steady = true },
	{ "ipc", "IPC", "", "Instructions per unhalted cycle of a thread",
	  "instructions_per_cycle", "", NULL, 2,
	  "instructions / cycles", "instructions * cycles",
	  OF_CORES, PAGE_CCX, BIT(PAGE_LOAD), .is_steady = true },
	{ "busy_mhz", "Busy", "MHz", "Core clock while not halted",
	  "busy_clock_hertz", "e6", NULL, 0,
	  "p0_mhz * cycles / p0_cycles", "cycles",
	  OF_CORES, PAGE_CCX, BIT(PAGE_LOAD), .is_steady = true },

	{ "memclk_mhz", "MEMCLK", "MHz", "Counted memory clock; MT/s is twice that",
	  "memclk_hertz", "e6", NULL, 1,
	  MILLIONS("umc_mem_clk"), "umc_mem_clk",
	  BIT(UMC), .page = PAGE_UMC },
	{ "read_mb_per_s", "Read", "MB/s", "Bandwidth of memory reads",
	  "read_bytes_per_second", "e6", "read_bytes_total", 0,
	  "umc_mem_read_bandwidth", "umc_mem_clk",
	  OF_UMCS, PAGE_UMC, BIT(PAGE_SOCKET), .is_steady = true },
	{ "write_mb_per_s", "Write", "MB/s", "Bandwidth of memory writes",
	  "write_bytes_per_second", "e6", "write_bytes_total", 0,
	  "umc_mem_write_bandwidth", "umc_mem_clk",
	  OF_UMCS, PAGE_UMC, BIT(PAGE_SOCKET), .is_steady = true },
	{ "bus_percent", "Bus", "%", "Share of the time that the data bus is in use",
	  "bus_use_ratio", "e-2", NULL, 1,
	  "100 * umc_data_bus_utilization", "umc_mem_clk",
	  OF_UMCS, .page = PAGE_UMC },
	{ "configured_mhz", "Set", "MHz", "Memory clock that the channel is set to",
	  "configured_clock_hertz", "e6", NULL, 1,
	  "configured_clock", NULL,
	  BIT(UMC), PAGE_UMC, .last_generation = 3 },
	{ "active_mhz", "Active", "MHz", "Clocks in which the channel is awake",
	  "active_clock_hertz", "e6", NULL, 1,
	  "active_clock", NULL,
	  BIT(UMC), PAGE_UMC, .last_generation = 3 },

	{ "hsmp_fclk_mhz", "FCLK", "MHz", "Fabric clock, as HSMP reports it",
	  "hsmp_fclk_hertz", "e6", NULL, 0,
	  "hsmp_fclk", NULL,
	  BIT(SOCKET), .page = PAGE_SOCKET },
	{ "hsmp_memclk_mhz", "MEMCLK", "MHz", "Memory clock, as HSMP reports it",
	  "hsmp_memclk_hertz", "e6", NULL, 0,
	  "hsmp_memclk", NULL,
	  BIT(SOCKET), .page = PAGE_SOCKET },

	SLOTS(1, "frontend_bound", "Front", "end %", "for which the front end had no op",
	      "frontend_bound", FRONT_END),
	SLOTS(1, "backend_bound", "Back", "end %", "that the back end could not take",
	      "backend_bound", IBS("--by sym --latency TagToRetCtr")),
	SLOTS(1, "bad_speculation", "Bad", "spec %", "for ops that were thrown away",
	      "bad_speculation", IBS("--by sym --where OpBrnMisp=1")),
	SLOTS(1, "retiring", "Retired", "%", "for ops that retired",
	      "retiring", NULL),
	/* Its own event would need a sixth counter. */
	SLOTS(1, "smt_contention", "SMT", "%", "that the other thread had",
	      "1 - frontend_bound - backend_bound - bad_speculation - retiring",
	      IBS("--by cpu,comm")),

	SLOTS(2, "frontend_latency", "Fetch", "lat %", "lost in cycles with no op at all",
	      OF_FRONT_END("frontend_bound_by_latency, frontend_bound_latency"), FRONT_END),
	SLOTS(2, "frontend_bandwidth", "Fetch", "rate %", "lost in cycles with too few ops",
	      OF_FRONT_END("frontend_bound_by_bandwidth, frontend_bound_bandwidth"), FRONT_END),
	SLOTS(2, "backend_memory", "Memory", "%", "lost while waiting for a load",
	      OF_BACK_END("backend_bound_by_memory, backend_bound_memory"),
	      IBS("--by sym,data --latency DcMissLat")),
	SLOTS(2, "backend_core", "Core", "%", "lost while waiting for other ops",
	      OF_BACK_END("backend_bound_by_cpu, backend_bound_cpu"),
	      IBS("--by sym --latency TagToRetCtr")),
	SLOTS(2, "mispredicts", "Branch", "miss %", "lost to mispredicted branches",
	      OF_BAD_SPECULATION("bad_speculation_from_mispredicts, bad_speculation_mispredicts"),
	      IBS("--by sym --where OpBrnMisp=1")),
	SLOTS(2, "restarts", "Restart", "%", "lost to pipeline restarts",
	      OF_BAD_SPECULATION(
		      "bad_speculation_from_pipeline_restarts, bad_speculation_pipeline_restarts"),
	      IBS("--by sym --latency CompToRetCtr")),
	SLOTS(2, "retiring_fastpath", "Fast", "path %", "for plain ops that retired",
	      OF_RETIRING("retiring_from_fastpath, retiring_fastpath"), NULL),
	SLOTS(2, "retiring_microcode", "Micro", "code %", "for microcode ops that retired",
	      OF_RETIRING("retiring_from_microcode, retiring_microcode"),
	      IBS("--by sym --where Microcode=1")),

	{ "fills_m_per_s", "Fills", "M/s", "Fills of the L1 data cache from beyond the L2",
	  "fills_per_second", "e6", "fills_total", 1,
	  MILLIONS("fills"), "fills",
	  OF_CORES, .page = PAGE_FILLS },
	FILLS("own_ccx", "Own", "CCX %", "the core's own CCX", "ls_any_fills_from_sys.local_ccx"),
	FILLS("other_ccx", "Other", "CCX %", "another CCX", "ls_any_fills_from_sys.remote_cache"),
	FILLS("local_dram", "Local", "DRAM %", "DRAM of the core's NUMA node",
	      "ls_any_fills_from_sys.dram_io_near"),
	FILLS("remote_dram", "Remote", "DRAM %", "DRAM of another NUMA node",
	      "ls_any_fills_from_sys.dram_io_far"),
	FILLS("cxl", "CXL", "%", "extension memory", "cxl_fills"),
	READ_ESTIMATE("L1 fills, without the L2's prefetches", .last_generation = 4),
	READ_ESTIMATE("L2 fills", .first_generation = 5),
	{ "estimated_read_percent", "Est. rd", "% UMC", "That as a share of the UMCs' reads",
	  "estimated_read_ratio", "e-2", NULL, 1,
	  "100 * dram_fills / umc_cas_cmd.rd", NULL,
	  TOTALS, .page = PAGE_FILLS },

	DRAM("local", "read", "Local", "rd MB/s", "the same socket"),
	DRAM("local", "write", "Local", "wr MB/s", "the same socket"),
	DRAM("remote", "read", "Remote", "rd MB/s", "the other socket"),
	DRAM("remote", "write", "Remote", "wr MB/s", "the other socket"),
	DMA("read", "rd MB/s"),
	DMA("write", "wr MB/s"),
	FABRIC("xgmi_out", "xGMI", "tx MB/s", "Data sent to the other socket",
	       "local_socket_outbound_data_beats_link_#, local_socket_outbound_data_beats_link#",
	       TOTALS | BIT(LINK)),
	FABRIC("xgmi_in", "xGMI", "rx MB/s", "Data received from the other socket",
	       "local_socket_inbound_data_beats_link_#", TOTALS | BIT(LINK)),

	/* The kernel counts in units of 2^-32 J. */
	{ "package_watts", "Package", "W", "Power of the package",
	  "package_watts", "", "package_joules_total", 1,
	  "package_energy / 4294967296 / duration_time", "package_energy",
	  TOTALS, PAGE_POWER, .is_steady = true },

	{ "l3_occupancy_mb", "L3", "MB", "L3 cache that the group fills",
	  "l3_occupancy_bytes", "e6", NULL, 1,
	  "llc_occupancy / 1e6", NULL,
	  BIT(RESCTRL), .page = PAGE_RESCTRL },
	TRAFFIC("traffic", "Total", "MB/s", "Memory traffic, with write-backs",
		"mbm_total_rate / 1e6", NULL, BIT(RESCTRL), PAGE_RESCTRL),
	TRAFFIC("local_traffic", "Local", "MB/s", "Traffic to its NUMA node, without write-backs",
		"mbm_local_rate / 1e6", NULL, BIT(RESCTRL), PAGE_RESCTRL),
};
/* clang-format on */

const size_t figure_count = COUNT_OF(figures);
