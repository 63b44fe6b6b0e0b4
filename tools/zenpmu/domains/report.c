// SPDX-License-Identifier: GPL-2.0-only
/* Makes a row of each unit, adds the totals up, and evaluates the figures. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/util.h"
#include "counting/tallies.h"
#include "report.h"

/* The slices of a task that keeps fewer CPUs busy may well meet no event of a kind. */
#define NEARLY_IDLE_CPUS 0.01

struct row *socket_row(const struct report *report, int socket)
{
	for (int i = 0; i < report->counts[SOCKET]; i++) {
		if (report->rows[SOCKET][i].id == socket)
			return &report->rows[SOCKET][i];
	}
	return NULL;
}

/* Returns the rows' tallies, to be freed. */
static struct tally *make_rows(struct report *report, const struct monitor *monitor,
			       enum domain domain, double p0_mhz)
{
	int count = monitor->unit_counts[domain], items = monitor->plan.item_count;
	struct tally *tallies;
	struct value *values;

	if (!count)
		return NULL;
	tallies = new_array(count * monitor->plan.set_count, sizeof(*tallies));
	values = new_array(count * items, sizeof(*values));
	report->counts[domain] = count;
	report->rows[domain] = new_array(count, sizeof(struct row));
	for (int i = 0; i < count; i++) {
		const struct unit *unit = &monitor->units[domain][i];
		struct row *row = &report->rows[domain][i];

		row->id = unit->id;
		row->socket = unit->socket;
		row->node = unit->node;
		row->name = unit->name ? xstrdup(unit->name) : NULL;
		row->values = values + i * items;
		row->tallies = tallies + i * monitor->plan.set_count;
		row->gauges[GAUGE_P0_MHZ].number = p0_mhz;
		row->port = ALL_PORTS;
		tally_sources(&monitor->counting, unit->sources, unit->source_count, row->tallies,
			      &row->gauges[GAUGE_CPUS]);
		if (domain_types[domain]->fill)
			domain_types[domain]->fill(row, monitor, unit);
		apply_checks(report->plan, domain, row->tallies);
	}
	return tallies;
}

static void add_row(const struct report *report, struct row *total, const struct row *row)
{
	if (!total)
		return;
	total->gauges[GAUGE_CPUS].number += row->gauges[GAUGE_CPUS].number;
	for (int set = 0; set < report->plan->set_count; set++)
		tally_add(&total->tallies[set], &row->tallies[set]);
}

static void add_totals(const struct report *report)
{
	for (enum domain domain = 0; domain < DOMAINS; domain++) {
		unsigned int feeds = domain_types[domain]->feeds & ~BIT(domain);

		for (int i = 0; i < report->counts[domain]; i++) {
			const struct row *row = &report->rows[domain][i];

			if (feeds & BIT(SOCKET) && socket_row(report, row->socket))
				add_row(report, socket_row(report, row->socket), row);
			else if (feeds & BIT(SOCKET))
				add_row(report, report->rows[MACHINE], row);
			if (feeds & BIT(CPUS))
				add_row(report, report->rows[CPUS], row);
		}
	}
}

/* A socket is checked once it has all its parts, and passes the result on to the machine. */
static void add_sockets(const struct report *report)
{
	for (int i = 0; i < report->counts[SOCKET]; i++) {
		apply_checks(report->plan, SOCKET, report->rows[SOCKET][i].tallies);
		add_row(report, report->rows[MACHINE], &report->rows[SOCKET][i]);
	}
}

static enum reason why_stuck(const struct formula *nonzero, enum domain domain,
			     const struct row *row)
{
	double busy_cpus = BIT(domain) & TASKS ? row->gauges[GAUGE_CPUS].number : 1;
	struct value value;

	if (!nonzero->count || !busy_cpus)
		return PRESENT;
	value = formula_evaluate(nonzero, row->tallies, row->gauges, ALL_PORTS);
	if (value.missing || value.number)
		return PRESENT;
	return value.scaled && busy_cpus < NEARLY_IDLE_CPUS ? UNCERTAIN : NOT_COUNTING;
}

static void evaluate_row(const struct report *report, enum domain domain, struct row *row,
			 const struct unit *unit)
{
	const char *last_nonzero = NULL;
	enum reason stuck = PRESENT;

	for (int i = 0; i < report->plan->item_count; i++) {
		const struct item *item = &report->plan->items[i];
		enum reason missing = unit->missing ?: item->missing;

		if (!(item->domains & BIT(domain)))
			continue;
		/* Only some of perf's metrics are plain counts. The others are exact for one second. */
		row->gauges[GAUGE_DURATION_S].number =
			item->figure.view == VIEW_METRICS ? report->period_s : 1;
		/* Neighbours mostly share this test. */
		if (!missing && item->figure.nonzero != last_nonzero) {
			last_nonzero = item->figure.nonzero;
			stuck = why_stuck(&item->nonzero, domain, row);
		}
		row->values[i] =
			missing || stuck
				? (struct value){ .missing = missing ?: stuck,
						  .is_withheld = !missing && stuck == UNCERTAIN }
				: formula_evaluate(&item->formula, row->tallies, row->gauges,
						   row->port);
	}
}

void report_take(struct report *report, struct monitor *monitor)
{
	double p0_mhz = processor_p0_mhz(&monitor->processor);
	const struct counting *counting = &monitor->counting;
	struct tally *tallies[DOMAINS];
	struct timespec now;

	report_free(report);
	clock_gettime(CLOCK_REALTIME, &now);
	monitor_end_period(monitor);
	report->plan = &monitor->plan;
	report->processor = &monitor->processor;
	report->topology = &monitor->topology;
	report->unix_time_s = now.tv_sec + (double)now.tv_nsec / NS_PER_S;
	report->time_s = (double)(counting->polled_ns - counting->started_ns) / NS_PER_S;
	report->period_s = (double)counting_period_ns(counting) / NS_PER_S;
	for (enum domain domain = 0; domain < DOMAINS; domain++)
		tallies[domain] = make_rows(report, monitor, domain, p0_mhz);
	add_totals(report);
	for (enum domain domain = 0; domain < DOMAINS; domain++) {
		if (domain_types[domain]->finish && monitor_uses(monitor, domain))
			domain_types[domain]->finish(report, monitor);
	}
	add_sockets(report);
	for (enum domain domain = 0; domain < DOMAINS; domain++) {
		for (int i = 0; i < report->counts[domain]; i++)
			evaluate_row(report, domain, &report->rows[domain][i],
				     &monitor->units[domain][i]);
	}
	for (enum domain domain = 0; domain < DOMAINS; domain++) {
		for (int i = 0; i < report->counts[domain] * monitor->plan.set_count; i++)
			tally_free(&tallies[domain][i]);
		free(tallies[domain]);
	}
}

void report_drop_rows(struct report *report, enum domain domain)
{
	for (int i = 0; i < report->counts[domain]; i++) {
		struct row *row = &report->rows[domain][i];

		for (int label = 0; row->tenant && label < WORKLOAD_LABELS; label++)
			free(row->tenant->labels[label]);
		free(row->tenant);
		free(row->name);
		free(row->sums);
	}
	if (report->rows[domain])
		free(report->rows[domain]->values);
	free(report->rows[domain]);
	report->rows[domain] = NULL;
	report->counts[domain] = 0;
}

void report_free(struct report *report)
{
	for (enum domain domain = 0; domain < DOMAINS; domain++)
		report_drop_rows(report, domain);
	*report = (struct report){};
}

static bool is_same(const struct row *a, const struct row *b)
{
	return a->id == b->id && a->socket == b->socket && (!a->name || !strcmp(a->name, b->name));
}

const struct row *report_find(const struct report *report, enum domain domain,
			      const struct row *like, int index)
{
	for (int i = 0; i < report->counts[domain]; i++) {
		const struct row *row = &report->rows[domain][(index + i) % report->counts[domain]];

		if (is_same(row, like))
			return row;
	}
	return NULL;
}

/*
 * A task that runs little is often in no slice. Its next estimate then stands for that time too, or
 * the sum would be too low.
 */
static struct sum add_period(struct sum sum, const struct value *rate, double period_s,
			     double cpu_s)
{
	if (rate->missing == UNCERTAIN && !rate->is_withheld) {
		sum.unmet_cpu_s += cpu_s;
	} else if (cpu_s && (!rate->missing || rate->is_withheld)) {
		sum.total += rate->number * period_s * (1 + sum.unmet_cpu_s / cpu_s);
		sum.unmet_cpu_s = 0;
	} else {
		sum.total += rate->number * period_s;
	}
	return sum;
}

static void add_to_sums(struct row *row, const struct report *report, enum domain domain)
{
	double cpus = BIT(domain) & TASKS ? row->gauges[GAUGE_CPUS].number : 0;

	for (int item = 0; item < report->plan->item_count; item++)
		row->sums[item] = add_period(row->sums[item], &row->values[item], report->period_s,
					     cpus * report->period_s);
}

/* Prometheus's rate() misses what a counter starts with, and that is all the work of a short job. */
static void start_at_zero(struct row *row, struct row *others, int item_count)
{
	for (int item = 0; item < item_count; item++) {
		others->sums[item].total += row->sums[item].total;
		row->sums[item].total = 0;
	}
}

void report_sum(struct report *report, const struct report *before)
{
	int items = report->plan->item_count;

	for (enum domain domain = 0; domain < DOMAINS; domain++) {
		struct row *others = NULL;

		/* That of the others comes after the workloads. */
		for (int i = report->counts[domain]; i--;) {
			struct row *row = &report->rows[domain][i];
			const struct row *old = report_find(before, domain, row, i);

			row->sums = new_array(items, sizeof(*row->sums));
			if (old)
				memcpy(row->sums, old->sums, items * sizeof(*row->sums));
			add_to_sums(row, report, domain);
			if (!old && others && before->plan)
				start_at_zero(row, others, items);
			if (row->tenant && !strcmp(row->name, OTHER_WORKLOADS))
				others = row;
		}
	}
}

const struct value *value_in(const struct report *report, enum domain domain, const struct row *row,
			     const char *key)
{
	const struct item *item = plan_find(report->plan, key);

	return item && item->domains & BIT(domain) ? &row->values[item - report->plan->items]
						   : NULL;
}
