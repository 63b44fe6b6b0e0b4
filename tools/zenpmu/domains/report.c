// SPDX-License-Identifier: GPL-2.0-only
/* Makes a row of each unit, adds the totals up, and evaluates the figures. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/util.h"
#include "tally.h"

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
		row->name = unit->name ? need(strdup(unit->name)) : NULL;
		row->values = values + i * items;
		row->tallies = tallies + i * monitor->plan.set_count;
		row->gauges[GAUGE_P0_MHZ].number = p0_mhz;
		row->port = ALL_PORTS;
		tally_unit(row, monitor, domain, unit);
	}
	return tallies;
}

static void add_row(const struct report *report, struct row *total, const struct row *row)
{
	for (int set = 0; total && set < report->plan->set_count; set++) {
		const struct tally *part = &row->tallies[set];

		if (part->groups || part->missing || part->scaled)
			add_tally(&total->tallies[set], part);
	}
}

/* A socket's row starts with its own counts, so it must reach the machine before the others come. */
static void add_totals(const struct report *report)
{
	for (int i = 0; i < report->counts[SOCKET]; i++)
		add_row(report, report->rows[MACHINE], &report->rows[SOCKET][i]);
	for (enum domain domain = 0; domain < DOMAINS; domain++) {
		unsigned int feeds = domain_types[domain]->feeds & ~BIT(domain);

		for (int i = 0; i < report->counts[domain]; i++) {
			const struct row *row = &report->rows[domain][i];

			if (feeds & BIT(SOCKET)) {
				add_row(report, socket_row(report, row->socket), row);
				add_row(report, report->rows[MACHINE], row);
			}
			if (feeds & BIT(CPUS))
				add_row(report, report->rows[CPUS], row);
		}
	}
}

static bool stays_at_zero(const struct formula *witness, const struct row *row)
{
	struct value value;

	if (!witness->count || row->has_slept)
		return false;
	value = formula_evaluate(witness, row->tallies, row->gauges, ALL_PORTS);
	return !value.missing && !value.number;
}

static void evaluate_row(const struct report *report, enum domain domain, struct row *row,
			 const struct unit *unit)
{
	const char *last_witness = NULL;
	bool is_stuck = false;

	for (int i = 0; i < report->plan->item_count; i++) {
		const struct item *item = &report->plan->items[i];
		enum reason missing = unit->missing ?: item->missing;

		if (!(item->domains & BIT(domain)))
			continue;
		/* Only some of perf's metrics are plain counts. The others are exact for one second. */
		row->gauges[GAUGE_DURATION_S].number =
			item->figure.page == PAGE_METRICS ? report->period_s : 1;
		/* Neighbours mostly share their witness. */
		if (!missing && item->figure.witness != last_witness) {
			last_witness = item->figure.witness;
			is_stuck = stays_at_zero(&item->witness, row);
		}
		if (missing || is_stuck)
			row->values[i] = (struct value){ .missing = missing ?: NOT_COUNTING };
		else
			row->values[i] = formula_evaluate(&item->formula, row->tallies, row->gauges,
							  row->port);
	}
}

void report_take(struct report *report, struct monitor *monitor)
{
	double p0_mhz = processor_p0_mhz(&monitor->processor);
	struct tally *tallies[DOMAINS];
	struct timespec now;

	report_free(report);
	clock_gettime(CLOCK_REALTIME, &now);
	monitor_end_period(monitor);
	report->plan = &monitor->plan;
	report->unix_time_s = now.tv_sec + (double)now.tv_nsec / NS_PER_S;
	report->time_s = (double)(monitor->polled_ns - monitor->started_ns) / NS_PER_S;
	report->period_s = (double)(monitor->polled_ns - monitor->period_started_ns) / NS_PER_S;
	for (enum domain domain = 0; domain < DOMAINS; domain++)
		tallies[domain] = make_rows(report, monitor, domain, p0_mhz);
	add_totals(report);
	for (enum domain domain = 0; domain < DOMAINS; domain++) {
		if (domain_types[domain]->finish &&
		    domain_types[domain]->feeds & monitor->plan.domains)
			domain_types[domain]->finish(report, monitor);
	}
	for (enum domain domain = 0; domain < DOMAINS; domain++) {
		for (int i = 0; i < report->counts[domain]; i++)
			evaluate_row(report, domain, &report->rows[domain][i],
				     &monitor->units[domain][i]);
	}
	for (enum domain domain = 0; domain < DOMAINS; domain++)
		free(tallies[domain]);
}

void report_free(struct report *report)
{
	for (enum domain domain = 0; domain < DOMAINS; domain++) {
		for (int i = 0; i < report->counts[domain]; i++) {
			free(report->rows[domain][i].name);
			free(report->rows[domain][i].sums);
		}
		if (report->rows[domain])
			free(report->rows[domain]->values);
		free(report->rows[domain]);
	}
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

void report_sum(struct report *report, const struct report *before)
{
	for (enum domain domain = 0; domain < DOMAINS; domain++) {
		for (int i = 0; i < report->counts[domain]; i++) {
			struct row *row = &report->rows[domain][i];
			const struct row *old = report_find(before, domain, row, i);

			row->sums = new_array(report->plan->item_count, sizeof(*row->sums));
			for (int item = 0; item < report->plan->item_count; item++)
				row->sums[item] = (old ? old->sums[item] : 0) +
						  row->values[item].number * report->period_s;
		}
	}
}
