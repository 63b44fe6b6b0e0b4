// SPDX-License-Identifier: GPL-2.0-only
/*
 * Starts and stops a unit, and takes its NMIs.
 *
 * An NMI can arrive between any two instructions here, and also well after its
 * unit was stopped. It does not say where it comes from, and one that nobody
 * claims is logged or panics the machine. The handler touches the event only
 * while RUNNING is set, and whoever clears that bit owns the hardware.
 * Everything is local to one CPU, and perf calls in with interrupts off.
 *
 * Zen 4 and 5 stop a unit by the enable bit in CTL. Zen 6 has a disable bit in
 * CTL2 for it (IBS_CAP_DISABLE). Each way has flags of its own:
 *
 *   both          RUNNING, IN_HANDLER
 *   enable bit    HALTING, NMI_OWED
 *   disable bit   NMI_IF_VALID; NMI_OWED only after a resume or a wait in vain
 *
 *   state         start()          stop()           NMI, valid set   NMI, valid clear
 *   ------------  ---------------  ---------------  ---------------  ----------------
 *   none          RUNNING          -                not ours (1)     not ours (1)
 *   RUNNING       -                see timelines    sample, rearm    not ours
 *   IN_HANDLER    RUNNING (2)      not RUNNING (2)  cannot nest      cannot nest
 *   HALTING       impossible       impossible       ours (1)         ours (1)
 *   NMI_IF_VALID  wait, RUNNING    -                ours; none       not ours
 *
 *   (1) CTL is not even read.
 *   (2) Only the flag changes. The handler programs the outcome when it ends.
 *
 * NMI_OWED goes with any of these, and turns the next "not ours" into "ours".
 *
 * Stopping by the enable bit takes a read and a write of CTL. The write wipes out
 * the valid bit of a sample that completes in between, so one NMI is owed whether
 * or not it ever comes:
 *
 *   stop()               an NMI at this point
 *   set HALTING
 *                        finds RUNNING: an ordinary sample, or else claimed
 *   clear RUNNING
 *   read CTL             is claimed for HALTING; its sample is counted, not delivered
 *   write CTL, disabled
 *   set NMI_OWED
 *   clear HALTING
 *                        is claimed for NMI_OWED, once
 *
 * Stopping by the disable bit leaves CTL alone, so the valid bit stays true:
 *
 *   stop()               an NMI at this point
 *   set NMI_IF_VALID
 *                        finds RUNNING: an ordinary sample
 *   clear RUNNING
 *   write CTL2, disabled
 *   read CTL             is claimed if valid is set; it clears that, and the flag
 *   ...
 *   start()
 *   wait until valid is clear, as writing CTL would hide whose NMI is on its way
 *   clear NMI_IF_VALID, write CTL, set RUNNING, write CTL2
 */
#include <linux/delay.h>
#include <linux/kprobes.h>

#include "../compat.h"
#include "internal.h"

enum {
	RUNNING,
	/* perf may start and stop the event from the handler. */
	IN_HANDLER,
	/* The unit is still enabled, though it no longer has an event to give a sample to. */
	HALTING,
	/* One NMI is ours, though the unit may no longer show it. */
	NMI_OWED,
	/* An NMI is ours if the valid bit says so. */
	NMI_IF_VALID,
};

/*
 * Mainline's driver waits as long; we know of no limit that AMD documents. The
 * value is not critical: it bounds a spin with interrupts off, and an NMI that is
 * later still is claimed as owed.
 */
#define LATE_NMI_WAIT_US 50

static u64 read_ctl(const struct zen_ibs_unit *unit)
{
	u64 ctl;

	rdmsrq(unit->ctl_msr, ctl);
	return ctl;
}

static void set_disable_bit(const struct zen_ibs_unit *unit)
{
	if (zen_ibs_has(IBS_CAP_DISABLE))
		wrmsrq(unit->ctl2_msr, CTL2_DISABLE);
}

static void switch_off(const struct zen_ibs_unit *unit)
{
	set_disable_bit(unit);
	wrmsrq(unit->ctl_msr, 0);
}

static u64 next_ctl(const struct zen_ibs_unit *unit, struct perf_event *event)
{
	return event->hw.config | unit->ctl_enable | zen_ibs_next_round(event);
}

/* A sample from before the last stop must not pass for one of the new event's. */
static void outwait_late_nmi(const struct zen_ibs_unit *unit, struct zen_ibs_cpu *cpu)
{
	unsigned int waited_us;

	for (waited_us = 0; test_bit(NMI_IF_VALID, &cpu->state); waited_us++) {
		if (!(read_ctl(unit) & unit->ctl_valid))
			break;
		if (waited_us == LATE_NMI_WAIT_US) {
			set_bit(NMI_OWED, &cpu->state);
			break;
		}
		udelay(1);
	}
	clear_bit(NMI_IF_VALID, &cpu->state);
}

/* RUNNING is set once the valid bit is clear, and before the write that lets the unit go. */
static void launch(const struct zen_ibs_unit *unit, struct zen_ibs_cpu *cpu)
{
	u64 ctl = next_ctl(unit, cpu->event);

	if (zen_ibs_has(IBS_CAP_DISABLE)) {
		outwait_late_nmi(unit, cpu);
		wrmsrq(unit->ctl_msr, ctl);
		set_bit(RUNNING, &cpu->state);
		wrmsrq(unit->ctl2_msr, zen_ibs_ctl2(cpu->event));
		return;
	}
	wrmsrq(unit->ctl_msr, 0);
	if (unit->ctl2_msr)
		wrmsrq(unit->ctl2_msr, zen_ibs_ctl2(cpu->event));
	set_bit(RUNNING, &cpu->state);
	wrmsrq(unit->ctl_msr, ctl);
}

/* perf starts and stops only the event that it has added, and never from inside a stop. */
static __always_inline bool is_misplaced(struct perf_event *event, struct zen_ibs_cpu *cpu)
{
	return WARN_ON_ONCE(cpu->event != event ||
			    (cpu->state & (BIT(HALTING) | BIT(IN_HANDLER))) == BIT(HALTING));
}

void zen_ibs_start(struct perf_event *event, int flags)
{
	const struct zen_ibs_unit *unit = zen_ibs_unit_of(event);
	struct zen_ibs_cpu *cpu = this_cpu_ptr(unit->cpus);

	if (is_misplaced(event, cpu) || test_bit(RUNNING, &cpu->state))
		return;

	event->hw.state = 0;
	if (test_bit(IN_HANDLER, &cpu->state))
		set_bit(RUNNING, &cpu->state);
	else
		launch(unit, cpu);
	perf_event_update_userpage(event);
}

/*
 * The disable bit leaves CTL as it is, valid bit included. If the NMI of a last
 * sample gets in before the read, that round goes uncounted with its sample.
 */
static void halt_by_disable_bit(const struct zen_ibs_unit *unit, struct zen_ibs_cpu *cpu)
{
	set_bit(NMI_IF_VALID, &cpu->state);
	if (!test_and_clear_bit(RUNNING, &cpu->state))
		return;
	set_disable_bit(unit);
	zen_ibs_account(cpu->event, read_ctl(unit));
}

/* A sample that completes between the read and the write loses its valid bit, not its NMI. */
static void halt_by_enable_bit(const struct zen_ibs_unit *unit, struct zen_ibs_cpu *cpu)
{
	u64 ctl, count = unit->is_op ? OP_CTL_COUNT : 0;

	set_bit(HALTING, &cpu->state);
	if (test_and_clear_bit(RUNNING, &cpu->state)) {
		ctl = read_ctl(unit);
		wrmsrq(unit->ctl_msr, ctl & ~(unit->ctl_enable | unit->ctl_period | count));
		set_bit(NMI_OWED, &cpu->state);
		zen_ibs_account(cpu->event, ctl);
	}
	clear_bit(HALTING, &cpu->state);
}

void zen_ibs_stop(struct perf_event *event, int flags)
{
	const struct zen_ibs_unit *unit = zen_ibs_unit_of(event);
	struct zen_ibs_cpu *cpu = this_cpu_ptr(unit->cpus);

	if (is_misplaced(event, cpu) || !test_bit(RUNNING, &cpu->state))
		return;

	if (test_bit(IN_HANDLER, &cpu->state))
		clear_bit(RUNNING, &cpu->state);
	else if (zen_ibs_has(IBS_CAP_DISABLE))
		halt_by_disable_bit(unit, cpu);
	else
		halt_by_enable_bit(unit, cpu);
	event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
}

int zen_ibs_add(struct perf_event *event, int flags)
{
	struct zen_ibs_cpu *cpu = this_cpu_ptr(zen_ibs_unit_of(event)->cpus);

	if (cpu->event)
		return -ENOSPC;
	WARN_ON_ONCE(test_bit(RUNNING, &cpu->state));

	cpu->event = event;
	event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
	if (flags & PERF_EF_START)
		zen_ibs_start(event, PERF_EF_RELOAD);
	return 0;
}

void zen_ibs_del(struct perf_event *event, int flags)
{
	zen_ibs_stop(event, PERF_EF_UPDATE);
	this_cpu_ptr(zen_ibs_unit_of(event)->cpus)->event = NULL;
	perf_event_update_userpage(event);
}

static void rearm(const struct zen_ibs_unit *unit, struct perf_event *event, u64 old_ctl)
{
	u64 ctl = next_ctl(unit, event);

	/* The hardware's random start keeps a loop from being sampled at one place only. */
	if (unit->is_op && ctl & OP_CTL_COUNT_OPS && zen_ibs_has(IBS_CAP_COUNT_READABLE))
		ctl |= old_ctl & OP_CTL_COUNT_RANDOM;

	set_disable_bit(unit);
	wrmsrq(unit->ctl_msr, ctl);
	if (zen_ibs_has(IBS_CAP_DISABLE))
		wrmsrq(unit->ctl2_msr, zen_ibs_ctl2(event));
}

static void take_sample(const struct zen_ibs_unit *unit, struct zen_ibs_cpu *cpu, u64 ctl,
			struct pt_regs *frame)
{
	struct perf_event *event = cpu->event;

	__set_bit(IN_HANDLER, &cpu->state);
	/* Before Linux 6.16, perf leaves it to the driver to stop a throttled event. */
	if (zen_ibs_account(event, ctl) && zen_ibs_deliver(event, ctl, frame))
		zen_ibs_stop(event, 0);
	__clear_bit(IN_HANDLER, &cpu->state);

	if (test_bit(RUNNING, &cpu->state))
		rearm(unit, event, ctl);
	else
		switch_off(unit);
	perf_event_update_userpage(event);
}

/* Returns 1 if the NMI is this unit's. A unit that was never used costs no MSR access. */
int zen_ibs_handle_nmi(struct zen_ibs_unit *unit, struct pt_regs *frame)
{
	struct zen_ibs_cpu *cpu = this_cpu_ptr(unit->cpus);
	u64 ctl = 0;

	if (cpu->state & (BIT(RUNNING) | BIT(NMI_IF_VALID)))
		ctl = read_ctl(unit);
	if (!(ctl & unit->ctl_valid))
		return test_bit(HALTING, &cpu->state) ||
		       __test_and_clear_bit(NMI_OWED, &cpu->state);

	if (test_bit(RUNNING, &cpu->state) && !WARN_ON_ONCE(!cpu->event)) {
		take_sample(unit, cpu, ctl, frame);
	} else {
		wrmsrq(unit->ctl_msr, ctl & ~(unit->ctl_enable | unit->ctl_valid));
		__clear_bit(NMI_IF_VALID, &cpu->state);
	}
	return 1;
}
NOKPROBE_SYMBOL(zen_ibs_handle_nmi);

/*
 * After CPU start or resume the registers hold anything. The boot CPU's events
 * stay scheduled across a suspend, so such an event is set going again.
 */
void zen_ibs_restore(struct zen_ibs_unit *unit)
{
	struct zen_ibs_cpu *cpu = this_cpu_ptr(unit->cpus);
	bool was_running = test_and_clear_bit(RUNNING, &cpu->state);

	if (was_running)
		set_bit(NMI_OWED, &cpu->state);
	switch_off(unit);
	if (was_running)
		launch(unit, cpu);
}
