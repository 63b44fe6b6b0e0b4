// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/array.h"
#include "counts.h"

#define FULLEST_KEY "of_peak_percent"

static const char *const own_course[] = { "ipc", "frontend_bound_percent", "backend_bound_percent",
					  "bad_speculation_percent", READS_KEY };

/* The sums are weighted. The slices of each period lie at random, so their errors add up as squares. */
struct mean {
	double weight, known_weight, number, lasting_error, error_squares;
	enum reason missing;
};

static void add_value(struct mean *mean, const struct value *value, double weight)
{
	mean->weight += weight;
	if (value->missing && !value->is_withheld) {
		if (!mean->missing || (weight && mean->missing == NO_EVENTS))
			mean->missing = value->missing;
		return;
	}
	mean->known_weight += weight;
	mean->number += weight * value->number;
	mean->lasting_error += weight * value->lasting_error;
	mean->error_squares += pow(weight * (value->error - value->lasting_error), 2);
}

/* A workload has two rows while it starts again. */
static const struct row *row_of_scope(const struct counts *counts, const struct report *report)
{
	const struct row *busiest = report->rows[counts->domain];

	for (int i = 1; i < report->counts[counts->domain]; i++) {
		const struct row *row = &report->rows[counts->domain][i];

		if (row->tenant->standing == SHOWN &&
		    row->gauges[GAUGE_CPUS].number > busiest->gauges[GAUGE_CPUS].number)
			busiest = row;
	}
	return busiest;
}

static struct value busy_cpus_of(const struct counts *counts, const struct report *report,
				 const struct row *row)
{
	const struct value *use = value_in(report, MACHINE, row, "cpu_percent");
	struct value cpus = row->gauges[GAUGE_CPUS];

	if (counts->domain != MACHINE)
		return cpus;
	return (struct value){ .number = cpus.number * use->number / 100, .missing = use->missing };
}

/* One full socket holds its programs up, however idle the other is. */
static const struct value *shared_value(const struct report *report, int item)
{
	const struct value *value = &report->rows[MACHINE]->values[item];

	for (int i = 0; !strcmp(report->plan->items[item].figure.key, FULLEST_KEY) &&
			i < report->counts[SOCKET];
	     i++) {
		if (report->rows[SOCKET][i].values[item].number > value->number)
			value = &report->rows[SOCKET][i].values[item];
	}
	return value;
}

static void add_point(json_t *timeline, const char *key, const struct value *value)
{
	if (!json_object_get(timeline, key))
		json_object_set_new(timeline, key, json_array());
	json_array_append_new(json_object_get(timeline, key),
			      value && !value->missing ? json_real(value->number) : json_null());
}

double counts_add(struct counts *counts, const struct report *report)
{
	const struct row *row = row_of_scope(counts, report);
	struct value cpus = busy_cpus_of(counts, report, row);
	double cpu_s = cpus.missing ? 0 : cpus.number * report->period_s;

	if (!counts->plan) {
		counts->plan = report->plan;
		counts->own = new_array(report->plan->item_count, sizeof(struct mean));
		counts->shared = new_array(report->plan->item_count, sizeof(struct mean));
		counts->timeline = json_object();
	}
	for (int i = 0; i < report->plan->item_count; i++) {
		const struct item *item = &report->plan->items[i];
		bool is_rate = item->figure.counter_name || !(item->figure.domains & TASKS) ||
			       cpus.missing;

		add_value(&counts->own[i], &row->values[i], is_rate ? report->period_s : cpu_s);
		add_value(&counts->shared[i], shared_value(report, i), report->period_s);
	}
	for (int i = 0; i < report->counts[SOCKET]; i++) {
		if (i == counts->socket_count)
			*append(counts->sockets, counts->socket_count) = (struct mean){};
		add_value(&counts->sockets[i],
			  value_in(report, SOCKET, &report->rows[SOCKET][i], FULLEST_KEY),
			  report->period_s);
	}
	add_point(counts->timeline, "time_s", &(struct value){ .number = report->time_s });
	add_point(counts->timeline, CPUS_KEY, &cpus);
	for (size_t i = 0; i < COUNT_OF(own_course); i++)
		add_point(counts->timeline, own_course[i],
			  value_in(report, counts->domain, row, own_course[i]));
	add_point(counts->timeline, FULLEST_KEY,
		  shared_value(report, plan_find(report->plan, FULLEST_KEY) - report->plan->items));
	return cpu_s;
}

static json_t *missing_figure(enum reason why)
{
	return json_pack("{s:s, s:s}", "missing", reasons[why].word, "why", reasons[why].sentence);
}

/* What no period has seen may have had any value. */
static json_t *figure_of(const struct mean *mean, const struct figure *figure)
{
	double number, error, unseen;

	if (!mean->known_weight)
		return missing_figure(mean->missing ?: NO_EVENTS);
	number = mean->number / mean->known_weight;
	unseen = 1 - mean->known_weight / mean->weight;
	error = (mean->lasting_error + sqrt(mean->error_squares)) / mean->weight +
		unseen * (figure->is_share ? MAX(number, 100 - number) : number);
	if (error > (figure->is_share ? MOST_POINTS_OF_A_SHARE : number))
		return missing_figure(UNCERTAIN);
	return json_pack("{s:f, s:f}", "value", number, "error", error);
}

void counts_finish(struct counts *counts, json_t *profile)
{
	json_t *own = json_object(), *shared = json_object(), *sockets = json_array();

	for (int i = 0; i < counts->plan->item_count; i++) {
		const struct item *item = &counts->plan->items[i];

		if (!(item->figure.domains & TASKS) && item->domains & BIT(MACHINE))
			json_object_set_new(shared, item->figure.key,
					    figure_of(&counts->shared[i], &item->figure));
		else if (item->domains & BIT(counts->domain))
			json_object_set_new(own, item->figure.key,
					    figure_of(&counts->own[i], &item->figure));
	}
	for (int i = 0; i < counts->socket_count; i++)
		json_array_append_new(
			sockets,
			json_pack("{s:o}", FULLEST_KEY,
				  figure_of(&counts->sockets[i],
					    &plan_find(counts->plan, FULLEST_KEY)->figure)));
	json_object_set_new(profile, "sockets", sockets);
	json_object_set_new(profile, "figures", own);
	json_object_set_new(profile, "machine", shared);
	json_object_set_new(profile, "timeline", counts->timeline);
	free(counts->sockets);
	free(counts->own);
	free(counts->shared);
}
