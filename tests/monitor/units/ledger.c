// SPDX-License-Identifier: GPL-2.0-only
/* A simulated CPU runs random cgroups, each with its own events per cycle. */
#include "counting/ledger.h"
#include "units.h"

#define CGROUPS 6
#define FIRST_CGROUP 2
#define STEPS 2000
#define CYCLES_PER_NS 3

enum { OTHER_SET = CLOCK_SET + 1, SETS };

static const struct event_set sets[SETS] = {
	[CLOCK_SET] = { .count = 1, .work_slot = 0 },
	[OTHER_SET] = { .count = 2, .work_slot = 1 },
};

struct simulation {
	struct ledger ledger;
	/* The other group may be taken off its counters, and records may be lost. */
	bool has_rival, has_losses;
	bool is_displaced, is_losing;
	struct reading readings[SETS];
	int64_t head;
	uint32_t tid;
	uint64_t cgroup;
	double true_ns[FIRST_CGROUP + CGROUPS];
};

/* A cgroup's id is also its number of events for each cycle. */
static void run(struct simulation *cpu, uint64_t ns)
{
	struct reading *clock = &cpu->readings[CLOCK_SET], *other = &cpu->readings[OTHER_SET];

	cpu->true_ns[cpu->cgroup] += ns;
	other->enabled_ns = clock->running_ns = clock->enabled_ns += ns;
	clock->counts[0] += CYCLES_PER_NS * ns;
	if (cpu->is_displaced)
		return;
	other->running_ns += ns;
	other->counts[0] += cpu->cgroup * CYCLES_PER_NS * ns;
	other->counts[1] += CYCLES_PER_NS * ns;
}

static void write_record(struct simulation *cpu, int set, bool is_probe)
{
	struct switch_record record = {
		.set = set,
		.position = cpu->head + 1,
		.tid = cpu->tid,
		.cgroup = cpu->cgroup,
		.is_probe = is_probe,
		.reading = cpu->readings[set],
	};

	if (set == OTHER_SET && cpu->is_displaced)
		return;
	if (cpu->is_losing) {
		ledger_note_loss(&cpu->ledger, 0);
		return;
	}
	cpu->head += 8;
	ledger_observe(&cpu->ledger, 0, &record);
	ledger_book(&cpu->ledger, 0, &record);
}

static void read_groups(struct simulation *cpu, bool is_start)
{
	for (int set = 0; set < SETS; set++)
		ledger_mark(&cpu->ledger, 0,
			    &(struct mark){ .set = set,
					    .earliest = cpu->head,
					    .latest = cpu->head,
					    .reading = cpu->readings[set],
					    .is_start = is_start });
}

static void switch_task(struct simulation *cpu)
{
	int first = random_below(SETS);

	write_record(cpu, first, false);
	write_record(cpu, !first, false);
	cpu->tid++;
	cpu->cgroup = FIRST_CGROUP + random_below(CGROUPS);
}

static void simulate(struct simulation *cpu)
{
	read_groups(cpu, true);
	for (int step = 0; step < STEPS; step++) {
		int what = random_below(20);

		run(cpu, 1 + random_below(1000000));
		if (what < 12)
			switch_task(cpu);
		else if (what < 14)
			read_groups(cpu, false);
		else if (what < 16)
			write_record(cpu, CLOCK_SET, true);
		else if (what < 19)
			cpu->is_displaced = cpu->has_rival && random_below(2);
		else
			cpu->is_losing = cpu->has_losses && !random_below(4);
	}
	cpu->is_losing = false;
	read_groups(cpu, false);
	write_record(cpu, CLOCK_SET, true);
	expect(!ledger_has_marks(&cpu->ledger, 0));
}

static void check_account(const struct simulation *cpu, const struct account *account)
{
	struct pool pool = {};
	struct tally other;

	pool_add_whole(&pool, &account->slices[OTHER_SET], 1);
	other = pool_estimate(&pool);
	expect(other.per_s[0] == account->cgroup * other.per_s[1] && other.per_s[1]);
	expect(account->slices[CLOCK_SET].work == CYCLES_PER_NS * account->busy_ns);
	expect(cpu->has_losses ? account->busy_ns <= cpu->true_ns[account->cgroup]
			       : account->busy_ns == cpu->true_ns[account->cgroup]);
	expect(cpu->has_rival || cpu->has_losses ||
	       other.per_s[1] == account->slices[CLOCK_SET].work);
}

static void try_cpu(bool has_rival, bool has_losses)
{
	struct simulation cpu = {
		.has_rival = has_rival, .has_losses = has_losses, .tid = 1, .cgroup = FIRST_CGROUP
	};
	double booked_ns = 0;

	ledger_init(&cpu.ledger, sets, SETS, 1);
	simulate(&cpu);
	expect(cpu.ledger.account_count == CGROUPS + has_losses);
	for (int i = 0; i < cpu.ledger.account_count; i++) {
		booked_ns += cpu.ledger.accounts[i].busy_ns;
		if (cpu.ledger.accounts[i].cgroup != LOST_ACCOUNT)
			check_account(&cpu, &cpu.ledger.accounts[i]);
	}
	expect(booked_ns == cpu.readings[CLOCK_SET].enabled_ns);
	ledger_free(&cpu.ledger);
}

static void test_impossible_steps(void)
{
	struct reading last = { 10, 10, { 500 } }, step;

	expect(reading_step(&step, &last, &(struct reading){ 30, 20, { 700 } }, 1, true));
	expect(step.enabled_ns == 20 && step.running_ns == 10 && step.counts[0] == 200);
	expect(!reading_step(&step, &last, &(struct reading){ 30, 20, { 499 } }, 1, false));
	expect(!reading_step(&step, &last, &(struct reading){ 30, 9, { 700 } }, 1, false));
	expect(!reading_step(&step, &last, &(struct reading){ 30, 20, { 1ULL << 47 } }, 1, true));
}

void test_ledger(void)
{
	for (int i = 0; i < 200; i++)
		try_cpu(i & 1, i & 2);
	test_impossible_steps();
}
