// SPDX-License-Identifier: GPL-2.0-only
/* Describes the two units, and registers them in place of the tree's. */
#include <linux/cpu.h>
#include <linux/kprobes.h>
#include <linux/sched/clock.h>
#include <asm/hardirq.h>
#include <asm/nmi.h>

#include "../cmdline.h"
#include "../generation.h"
#include "../ibs.h"
#include "internal.h"

#define OLDEST_GENERATION 4

static DEFINE_PER_CPU(struct zen_ibs_cpu, fetch_cpus);
static DEFINE_PER_CPU(struct zen_ibs_cpu, op_cpus);

static struct zen_ibs_unit fetch_unit = {
	.pmu.attr_groups = zen_ibs_fetch_groups,
	.cpus = &fetch_cpus,
	.ctl_msr = ZEN_MSR_FETCH_CTL,
	.ctl_enable = FETCH_CTL_ENABLE,
	.ctl_valid = FETCH_CTL_VALID,
	.ctl_period = CTL_PERIOD,
	.config_flags = FETCH_CTL_RANDOMISE,
	.min_period = 0x10,
};

static struct zen_ibs_unit op_unit = {
	.pmu.attr_groups = zen_ibs_op_groups,
	.cpus = &op_cpus,
	.is_op = true,
	.ctl_msr = ZEN_MSR_OP_CTL,
	.ctl_enable = OP_CTL_ENABLE,
	.ctl_valid = OP_CTL_VALID,
	.ctl_period = CTL_PERIOD,
	.min_period = 0x90,
};

static void __init apply_caps(void)
{
	if (zen_ibs_has(IBS_CAP_WIDE_COUNT))
		op_unit.ctl_period |= OP_CTL_PERIOD_HIGH;
	if (zen_ibs_has(IBS_CAP_COUNT_OPS))
		op_unit.config_flags |= OP_CTL_COUNT_OPS;
	if (zen_ibs_has(IBS_CAP_ZEN4_EXTENSIONS)) {
		op_unit.config_flags |= OP_CTL_L3_MISS_ONLY;
		fetch_unit.config_flags |= FETCH_CTL_L3_MISS_ONLY;
	}
	if (zen_ibs_has(IBS_CAP_DISABLE | IBS_CAP_BIT63_FILTER | IBS_CAP_STREAMING_REMOTE))
		op_unit.ctl2_msr = ZEN_MSR_OP_CTL2;
	if (zen_ibs_has(IBS_CAP_DISABLE | IBS_CAP_BIT63_FILTER | IBS_CAP_FETCH_LATENCY))
		fetch_unit.ctl2_msr = ZEN_MSR_FETCH_CTL2;
}

/* The count moves at samples and stops; a running unit's is not worth a racy read. */
static void keep_count(struct perf_event *event)
{
}

static int __init register_unit(struct zen_ibs_unit *unit, const char *name)
{
	struct pmu *pmu = &unit->pmu;

	pmu->task_ctx_nr = perf_hw_context;
	pmu->event_init = zen_ibs_event_init;
	pmu->check_period = zen_ibs_check_period;
	pmu->add = zen_ibs_add;
	pmu->del = zen_ibs_del;
	pmu->start = zen_ibs_start;
	pmu->stop = zen_ibs_stop;
	pmu->read = keep_count;
	return perf_pmu_register(pmu, name, -1);
}

/* The sum tells the NMI core that a second NMI may be on its way for work already done. */
static int zen_ibs_nmi(unsigned int type, struct pt_regs *frame)
{
	u64 start_ns = sched_clock();
	int handled = zen_ibs_handle_nmi(&fetch_unit, frame);

	handled += zen_ibs_handle_nmi(&op_unit, frame);
	if (handled) {
		inc_irq_stat(apic_perf_irqs);
		perf_sample_event_took(sched_clock() - start_ns);
	}
	return handled;
}
NOKPROBE_SYMBOL(zen_ibs_nmi);

bool __init zen_ibs_takes_over(void)
{
	return zenpmu_enabled && zen_generation() >= OLDEST_GENERATION;
}

static void restore_units(void *unused)
{
	zen_ibs_restore(&fetch_unit);
	zen_ibs_restore(&op_unit);
}

/* At CPU start and resume, with the LVT set up. The CPUs that came before us are seen to below. */
void zen_ibs_cpu_start(void)
{
	if (zen_ibs_caps)
		restore_units(NULL);
}

int zen_ibs_op_type(int stock_type)
{
	return zen_ibs_caps ? op_unit.pmu.type : stock_type;
}

int __init zen_ibs_init(void)
{
	int err;

	cpus_read_lock();
	zen_ibs_read_caps();
	apply_caps();
	on_each_cpu(restore_units, NULL, true);
	cpus_read_unlock();

	err = register_nmi_handler(NMI_LOCAL, zen_ibs_nmi, 0, "perf_ibs");
	if (err)
		goto give_up;
	err = register_unit(&fetch_unit, "ibs_fetch");
	if (err)
		goto remove_handler;
	err = register_unit(&op_unit, "ibs_op");
	if (err)
		goto remove_fetch;

	pr_info("perf: AMD IBS detected (0x%08x)\n", zen_ibs_caps);
	pr_info("zenpmu: IBS driver for Zen %u\n", zen_generation());
	return 0;

remove_fetch:
	perf_pmu_unregister(&fetch_unit.pmu);
remove_handler:
	unregister_nmi_handler(NMI_LOCAL, "perf_ibs");
give_up:
	zen_ibs_caps = 0;
	return err;
}
