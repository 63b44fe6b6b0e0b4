// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>
#include <sys/param.h>

#include "base/array.h"
#include "ledger.h"

#define ROOT_CGROUP 1
#define IDLE_TID 0
#define NO_ACCOUNT (-1)

/* Where a group's next step starts. */
struct baseline {
	struct reading reading;
	int64_t position;
	int bin;
};

struct ledger_cpu {
	/* As the last record named them. */
	uint64_t cgroup;
	uint32_t tid;
	bool was_probe;
	int account;
	/* Of the first record of the last switch. Each group writes one there. */
	int64_t last_switch;
	/* A step that starts at the first or later is the cgroup's. One before the second is lost. */
	int64_t owned_since, lost_until;
	bool has_lost;
	/* In a step that starts before this, the task was moved from that cgroup. Nothing tells when. */
	int64_t moved_until;
	uint64_t moved_from;

	struct baseline *baselines;
	struct mark *marks;
	int first_mark, mark_count;
};

void ledger_init(struct ledger *ledger, const struct event_set *sets, int set_count, int cpu_count)
{
	*ledger = (struct ledger){
		.sets = sets,
		.set_count = set_count,
		.cpu_count = cpu_count,
		.cpus = new_array(cpu_count, sizeof(struct ledger_cpu)),
	};
	for (int cpu = 0; cpu < cpu_count; cpu++)
		ledger->cpus[cpu].baselines = new_array(set_count, sizeof(struct baseline));
	ledger_clear(ledger);
}

void ledger_clear(struct ledger *ledger)
{
	for (int i = 0; i < ledger->account_count; i++) {
		for (int set = 0; set < ledger->set_count; set++)
			slices_free(&ledger->accounts[i].slices[set]);
		free(ledger->accounts[i].slices);
		free(ledger->accounts[i].busy_ns_on);
	}
	free(ledger->accounts);
	ledger->accounts = NULL;
	ledger->account_count = 0;
	tuples_free(&ledger->index);
	ledger->index = (struct tuples)TUPLES(1, 0);
	for (int cpu = 0; cpu < ledger->cpu_count; cpu++)
		ledger->cpus[cpu].account = NO_ACCOUNT;
}

void ledger_free(struct ledger *ledger)
{
	ledger_clear(ledger);
	for (int cpu = 0; cpu < ledger->cpu_count; cpu++) {
		free(ledger->cpus[cpu].baselines);
		free(ledger->cpus[cpu].marks);
	}
	free(ledger->cpus);
}

static int account_of(struct ledger *ledger, uint64_t cgroup)
{
	int index = tuples_add(&ledger->index, &cgroup);

	if (index == ledger->account_count)
		*append(ledger->accounts, ledger->account_count) = (struct account){
			.cgroup = cgroup,
			.busy_ns_on = new_array(ledger->cpu_count, sizeof(double)),
			.slices = new_array(ledger->set_count, sizeof(struct slices)),
		};
	return index;
}

static void book_step(struct ledger *ledger, struct ledger_cpu *cpu, int set,
		      const struct reading *now)
{
	const struct baseline *from = &cpu->baselines[set];
	const struct event_set *events = &ledger->sets[set];
	bool is_lost = from->position < cpu->lost_until;
	struct reading step;
	int account;

	if (!reading_step(&step, &from->reading, now, events->count, true) || !step.running_ns ||
	    (from->position < cpu->owned_since && !is_lost))
		return;
	if (!is_lost && cpu->account == NO_ACCOUNT)
		cpu->account = account_of(ledger, cpu->cgroup);
	account = is_lost ? account_of(ledger, LOST_ACCOUNT) : cpu->account;
	slices_add(&ledger->accounts[account].slices[set], from->bin, 1, work_of(events, &step),
		   step.counts, events->count);
	if (set == CLOCK_SET && (is_lost || cpu->tid != IDLE_TID || cpu->cgroup != ROOT_CGROUP)) {
		ledger->accounts[account].busy_ns += step.running_ns;
		ledger->accounts[account].busy_ns_on[cpu - ledger->cpus] += step.running_ns;
	}
	if (set == CLOCK_SET && !is_lost && from->position < cpu->moved_until) {
		ledger->accounts[account].disputed_ns += step.running_ns;
		account = account_of(ledger, cpu->moved_from);
		ledger->accounts[account].disputed_ns += step.running_ns;
	}
}

static void book_marks(struct ledger *ledger, struct ledger_cpu *cpu, int end)
{
	for (; cpu->first_mark < end; cpu->first_mark++) {
		const struct mark *mark = &cpu->marks[cpu->first_mark];
		struct baseline *baseline = &cpu->baselines[mark->set];

		if (!mark->is_start)
			book_step(ledger, cpu, mark->set, &mark->reading);
		*baseline = (struct baseline){
			.reading = mark->reading,
			.position = MAX(baseline->position, mark->earliest),
			.bin = mark->next_bin,
		};
	}
	if (cpu->first_mark == cpu->mark_count)
		cpu->first_mark = cpu->mark_count = 0;
}

/* Where the positions leave it open, a group's own clock tells whether its mark came first. */
static int end_of_marks_before(const struct ledger_cpu *cpu, const struct switch_record *record)
{
	int end = cpu->first_mark;

	for (int i = end; i < cpu->mark_count && cpu->marks[i].earliest <= record->position; i++) {
		const struct mark *mark = &cpu->marks[i];

		if (mark->latest <= record->position ||
		    (mark->set == record->set &&
		     mark->reading.enabled_ns <= record->reading.enabled_ns))
			end = i + 1;
	}
	return end;
}

static void follow_task(struct ledger_cpu *cpu, const struct switch_record *record)
{
	bool is_other_cgroup = record->cgroup != cpu->cgroup;

	if (cpu->has_lost) {
		cpu->owned_since = cpu->lost_until = record->position;
	} else if (is_other_cgroup && cpu->was_probe && record->tid == cpu->tid) {
		cpu->moved_until = record->position;
		cpu->moved_from = cpu->cgroup;
	} else if (is_other_cgroup) {
		cpu->owned_since = cpu->last_switch;
	}
	if (is_other_cgroup)
		cpu->account = NO_ACCOUNT;
	/* Two switches in a row never have the same task leave. */
	if (is_other_cgroup || record->tid != cpu->tid || record->is_probe || cpu->was_probe)
		cpu->last_switch = record->position;
	cpu->cgroup = record->cgroup;
	cpu->tid = record->tid;
	cpu->was_probe = record->is_probe;
	cpu->has_lost = false;
}

void ledger_observe(struct ledger *ledger, int number, const struct switch_record *record)
{
	struct ledger_cpu *cpu = &ledger->cpus[number];

	follow_task(cpu, record);
	if (cpu->mark_count)
		book_marks(ledger, cpu, end_of_marks_before(cpu, record));
}

void ledger_book(struct ledger *ledger, int number, const struct switch_record *record)
{
	struct ledger_cpu *cpu = &ledger->cpus[number];

	book_step(ledger, cpu, record->set, &record->reading);
	cpu->baselines[record->set].reading = record->reading;
	cpu->baselines[record->set].position = record->position;
}

void ledger_mark(struct ledger *ledger, int cpu, const struct mark *mark)
{
	*append(ledger->cpus[cpu].marks, ledger->cpus[cpu].mark_count) = *mark;
}

bool ledger_has_marks(const struct ledger *ledger, int cpu)
{
	return ledger->cpus[cpu].mark_count;
}

void ledger_note_loss(struct ledger *ledger, int cpu)
{
	ledger->cpus[cpu].has_lost = true;
}

void ledger_give_up(struct ledger *ledger, int number)
{
	struct ledger_cpu *cpu = &ledger->cpus[number];
	int64_t lost_until = cpu->lost_until;

	cpu->lost_until = INT64_MAX;
	book_marks(ledger, cpu, cpu->mark_count);
	cpu->lost_until = lost_until;
}
