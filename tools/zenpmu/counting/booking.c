// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/util.h"
#include "booking.h"
#include "pmu/ring.h"

/* What a user may lock for each CPU. A ring of this size holds about 2,000 switches. */
#define LARGEST_RING_BYTES (512 << 10)
#define ALL_RINGS_BYTES (128 << 20)
#define PROBE_WAIT_US 1200
/* A CPU answers within a millisecond, unless it has gone offline or a hypervisor holds it. */
#define PROBE_PATIENCE_NS (200 * NS_PER_MS)

struct booked_cpu {
	struct ring ring;
	const struct group *clock;
	/* Of each set's leader, and then of the probe. */
	uint64_t *ids;
	bool is_probed;
	/* The position of the ring's start. It lies after all that earlier rings have had. */
	int64_t origin;
};

struct booking *booking_new(const struct plan *plan, int cpu_count)
{
	struct booking *booking = new_array(1, sizeof(*booking));

	ledger_init(&booking->ledger, plan->sets, sets_on(plan, PMU_CORE), cpu_count);
	cgroup_paths_init(&booking->paths);
	booking->cpus = new_array(cpu_count, sizeof(*booking->cpus));
	booking->waits = new_array(cpu_count + 1, sizeof(*booking->waits));
	for (int cpu = 0; cpu < cpu_count; cpu++) {
		booking->cpus[cpu].ids = new_array(booking->ledger.set_count + 1, sizeof(uint64_t));
		booking->waits[cpu] = (struct pollfd){ .fd = -1, .events = POLLIN };
	}
	booking->ring_bytes = LARGEST_RING_BYTES;
	while (booking->ring_bytes * cpu_count > ALL_RINGS_BYTES)
		booking->ring_bytes /= 2;
	return booking;
}

void booking_free(struct booking *booking)
{
	for (int cpu = 0; cpu < booking->ledger.cpu_count; cpu++) {
		ring_unmap(&booking->cpus[cpu].ring);
		free(booking->cpus[cpu].ids);
	}
	ledger_free(&booking->ledger);
	cgroup_paths_free(&booking->paths);
	free(booking->cpus);
	free(booking->waits);
	free(booking);
}

static bool joins_ring(const struct booked_cpu *cpu, int fd, uint64_t *id)
{
	return !ioctl(fd, PERF_EVENT_IOC_ID, id) &&
	       (fd == cpu->clock->fds[0] ||
		!ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, cpu->clock->fds[0]));
}

void booking_attach(struct booking *booking, int number, int set, struct group *group)
{
	struct booked_cpu *cpu = &booking->cpus[number];

	if (set == CLOCK_SET) {
		cpu->clock = group;
		if (!ring_map(&cpu->ring, group->fds[0], booking->ring_bytes))
			group_close(group, NO_LOCKED_MEMORY);
		else if (!joins_ring(cpu, group_probe_fd(group),
				     &cpu->ids[booking->ledger.set_count]))
			group_close(group, REFUSED);
		else
			booking->waits[number].fd = group->fds[0];
	}
	if (group->fd_count && !joins_ring(cpu, group->fds[0], &cpu->ids[set]))
		group_close(group, REFUSED);
}

/* Returns false for the record of a group that has been closed since. */
static bool parse_sample(const struct booking *booking, const struct booked_cpu *cpu,
			 const struct ring_sample *sample, struct switch_record *record)
{
	const struct group_values *values = (const void *)sample->words;
	int sets = booking->ledger.set_count, set = 0;

	while (set < sets && cpu->ids[set] != values->events[0].id)
		set++;
	if (set == sets)
		return false;
	record->set = set;
	record->position = cpu->origin + cpu->ring.tail + 1;
	record->is_probe = sample->id == cpu->ids[sets];
	record->tid = sample->tid;
	record->cgroup = sample->words[group_values_size(values->count) / sizeof(uint64_t)];
	group_parse(values, 1, booking->ledger.sets[set].count, &record->reading);
	return true;
}

static void drain_ring(struct booking *booking, int number, bool stops_after_marks)
{
	struct booked_cpu *cpu = &booking->cpus[number];
	const struct perf_event_header *header;
	struct switch_record record = {};

	ring_refresh(&cpu->ring);
	for (; (header = ring_peek(&cpu->ring)); ring_consume(&cpu->ring, header)) {
		const struct ring_cgroup *made = (const void *)header;

		if (header->type == PERF_RECORD_LOST) {
			ledger_note_loss(&booking->ledger, number);
		} else if (header->type == PERF_RECORD_CGROUP) {
			cgroup_paths_note(&booking->paths, made->id, made->path);
		} else if (header->type == PERF_RECORD_SAMPLE &&
			   parse_sample(booking, cpu, (const void *)header, &record)) {
			ledger_observe(&booking->ledger, number, &record);
			if (stops_after_marks && !ledger_has_marks(&booking->ledger, number))
				return;
			ledger_book(&booking->ledger, number, &record);
		}
	}
}

void booking_detach(struct booking *booking, int number)
{
	drain_ring(booking, number, false);
	ledger_give_up(&booking->ledger, number);
	booking->cpus[number].origin += booking->cpus[number].ring.head;
	ring_unmap(&booking->cpus[number].ring);
	booking->waits[number].fd = -1;
}

int64_t booking_position(struct booking *booking, int cpu)
{
	ring_refresh(&booking->cpus[cpu].ring);
	return booking->cpus[cpu].origin + booking->cpus[cpu].ring.head;
}

void booking_drain(struct booking *booking, int cpu)
{
	drain_ring(booking, cpu, false);
}

/* A task that keeps its CPU gives no record, so a probe has to ask. Returns whether one does. */
static bool settle_cpu(struct booking *booking, int number, bool is_last_try)
{
	struct booked_cpu *cpu = &booking->cpus[number];

	if (ledger_has_marks(&booking->ledger, number))
		drain_ring(booking, number, true);
	if (is_last_try)
		ledger_give_up(&booking->ledger, number);
	if (cpu->is_probed != ledger_has_marks(&booking->ledger, number)) {
		cpu->is_probed = !cpu->is_probed;
		group_set_probe(cpu->clock, cpu->is_probed);
	}
	return cpu->is_probed;
}

void booking_settle(struct booking *booking)
{
	int64_t deadline_ns = now_ns() + PROBE_PATIENCE_NS;

	for (bool is_last_try = false;; is_last_try = now_ns() > deadline_ns) {
		bool is_waiting = false;

		for (int cpu = 0; cpu < booking->ledger.cpu_count; cpu++)
			is_waiting |= settle_cpu(booking, cpu, is_last_try);
		if (!is_waiting)
			return;
		usleep(PROBE_WAIT_US);
	}
}
