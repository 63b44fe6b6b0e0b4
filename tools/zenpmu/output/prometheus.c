// SPDX-License-Identifier: GPL-2.0-only
/* Each domain has names of its own, so that sum() never meets a total and its parts. */
#include <stdlib.h>
#include <sys/utsname.h>

#include "base/text.h"
#include "formats.h"
#include "places.h"

/* Those of one row. Its flags take only the first @identity bytes. */
struct labels {
	struct buffer text;
	size_t identity;
};

static void put_label(struct buffer *out, const char *start, int number)
{
	put(out, start);
	put_number(out, number, 0);
	put(out, "\"");
}

static struct labels labels_of(enum domain domain, const struct row *row)
{
	struct labels labels = {};
	struct buffer *out = &labels.text;

	put(out, domain_types[domain]->name);
	if (row->name) {
		put(out, "=");
		put_quoted(out, row->name);
	} else {
		put_label(out, "=\"", row->id);
	}
	labels.identity = out->length;
	if (domain != SOCKET && row->socket != NOWHERE)
		put_label(out, ",socket=\"", row->socket);
	/* Each socket numbers its links from 0. */
	if (domain == LINK)
		labels.identity = out->length;
	if (row->node != NOWHERE)
		put_label(out, ",node=\"", row->node);
	return labels;
}

static bool has_gauges(const struct row *row)
{
	return !row->tenant || row->tenant->standing != ONLY_COUNTED;
}

/* A counter goes on while its rate is only too uncertain. One that cannot count must not seem to be at rest. */
static bool has_sample(const struct row *row, int item, bool counter)
{
	if (counter)
		return !row->values[item].missing || row->values[item].missing == UNCERTAIN;
	return !row->values[item].missing && has_gauges(row);
}

static void put_family(struct buffer *out, const struct report *report, enum domain domain,
		       const struct labels *labels, int item, bool counter)
{
	const struct figure *figure = &report->plan->items[item].figure;
	size_t start, end;

	put(out, "# HELP ");
	start = out->length;
	put(out, "zenpmu_", domain_types[domain]->name, "_",
	    counter ? figure->counter_name : figure->base_name);
	end = out->length;
	put(out, " ", figure->help, counter ? ", added up.\n# TYPE " : ".\n# TYPE ");
	put_again(out, start, end);
	put(out, counter ? " counter\n" : " gauge\n");
	for (int i = 0; i < report->counts[domain]; i++) {
		const struct row *row = &report->rows[domain][i];

		if (!has_sample(row, item, counter))
			continue;
		put_again(out, start, end);
		if (domain != MACHINE) {
			put(out, "{");
			put_bytes(out, labels[i].text.text, labels[i].text.length);
			put(out, "}");
		}
		put(out, " ");
		put_number(out, counter ? row->sums[item].total : row->values[item].number,
			   DECIMALS);
		put(out, figure->base_exponent ?: "", "\n");
	}
}

/* What is said about single samples, each in a family of its own. */
enum flag { FLAG_MISSING, FLAG_SCALED, FLAG_ERROR };

static void put_flag(struct buffer *out, enum flag flag, enum domain domain,
		     const struct labels *labels, const struct figure *figure,
		     const struct value *value)
{
	static const char *const names[] = {
		[FLAG_MISSING] = "missing", [FLAG_SCALED] = "scaled", [FLAG_ERROR] = "error"
	};

	if (figure->is_only_summed || (flag == FLAG_MISSING ? !value->missing : !value->scaled))
		return;
	put(out, "zenpmu_", names[flag], "{metric=\"zenpmu_", domain_types[domain]->name, "_",
	    figure->base_name, "\"");
	if (domain != MACHINE) {
		put(out, ",");
		put_bytes(out, labels->text.text, labels->identity);
	}
	if (flag == FLAG_MISSING)
		put(out, ",reason=\"", reasons[value->missing].word, "\"");
	if (flag == FLAG_ERROR) {
		put(out, "} ");
		put_number(out, value->error, DECIMALS);
		put(out, figure->base_exponent ?: "", "\n");
	} else {
		put(out, "} 1\n");
	}
}

/* Where a figure is an estimate by design, its error says all that there is to say. */
static void put_flags(struct buffer *out, const struct report *report, struct labels *const *labels,
		      enum flag flag)
{
	for (enum domain domain = 0; domain < DOMAINS; domain++) {
		for (int i = 0; i < report->counts[domain]; i++) {
			const struct row *row = &report->rows[domain][i];

			for (int item = 0; has_gauges(row) && item < report->plan->item_count;
			     item++) {
				const struct figure *figure = &report->plan->items[item].figure;

				if (flag != FLAG_SCALED || figure->is_continuous ||
				    !report->plan->holds_back)
					put_flag(out, flag, domain, &labels[domain][i], figure,
						 &row->values[item]);
			}
		}
	}
}

#define GAUGE(name, help) "# HELP zenpmu_" name " " help ".\n# TYPE zenpmu_" name " gauge\n"
#define LONE_GAUGE(name, help) GAUGE(name, help) "zenpmu_" name " "

static void put_text_label(struct buffer *out, const char *key, const char *text)
{
	put(out, ",", key, "=");
	put_quoted(out, text);
}

static void put_machine_info(struct buffer *out, const struct report *report)
{
	struct utsname system;

	uname(&system);
	put(out, GAUGE("machine_info", "What this machine is"), "zenpmu_machine_info");
	put_label(out, "{zen=\"", report->processor->generation);
	put_text_label(out, "cpu_name", report->processor->name);
	put_label(out, ",cpu_family=\"", report->processor->family);
	put_label(out, ",cpu_model=\"", report->processor->model);
	put_label(out, ",cpus=\"", report->topology->cpu_count);
	put_label(out, ",ccxs=\"", report->topology->ccx_count);
	put_text_label(out, "kernel", printable(system.release));
	put_text_label(out, "zenpmu_version", ZENPMU_VERSION);
	put(out, "} 1\n");
}

static void put_tenants(struct buffer *out, const struct report *report,
			const struct labels *labels)
{
	put(out, GAUGE("cgroup_info", "The names of a cgroup's workload"));
	for (int i = 0; i < report->counts[CGROUP]; i++) {
		char *const *names = report->rows[CGROUP][i].tenant->labels;

		put(out, "zenpmu_cgroup_info{");
		put_bytes(out, labels[i].text.text, labels[i].text.length);
		for (int label = 0; label < WORKLOAD_LABELS; label++) {
			if (names[label])
				put_text_label(out, workload_label_keys[label], names[label]);
		}
		put(out, "} 1\n");
	}
	put(out, GAUGE("cgroup_ccx_busy_cpus", "Mean number of a CCX's CPUs that run it"));
	for (int i = 0; i < report->counts[CGROUP]; i++) {
		const struct tenant *tenant = report->rows[CGROUP][i].tenant;

		for (int ccx = 0; tenant->standing == SHOWN && ccx < tenant->ccx_count; ccx++) {
			if (!has_run_on(tenant, ccx))
				continue;
			put(out, "zenpmu_cgroup_ccx_busy_cpus{");
			put_bytes(out, labels[i].text.text, labels[i].text.length);
			put_label(out, ",ccx=\"", ccx);
			put(out, "} ");
			put_number(out, tenant->cpus_on[ccx], DECIMALS);
			put(out, "\n");
		}
	}
}

/* The clocks, the firmware and sysfs give some figures even where nothing can be counted. */
static int counted_samples(const struct report *report)
{
	int samples = 0;

	for (int item = 0; item < report->plan->item_count; item++) {
		const struct item *figure = &report->plan->items[item];

		if (!formula_takes_counters(&figure->formula))
			continue;
		for (enum domain domain = 0; domain < DOMAINS; domain++) {
			for (int i = 0; figure->domains & BIT(domain) && i < report->counts[domain];
			     i++)
				samples += report->rows[domain][i].values[item].number > 0;
		}
	}
	return samples;
}

static void put_page(struct buffer *out, const struct report *report, struct labels *const *labels)
{
	put(out, LONE_GAUGE("format_version", "Version of these names and labels"),
	    FORMAT_VERSION "\n");
	put(out, LONE_GAUGE("report_timestamp_seconds", "When the period ended"));
	put_number(out, (int64_t)report->unix_time_s, 0);
	put(out, "\n", LONE_GAUGE("period_seconds", "Time that the figures are means over"));
	put_number(out, report->period_s, DECIMALS);
	put(out, "\n",
	    LONE_GAUGE("counted_samples",
		       "Samples for which hardware counters have counted something"));
	put_number(out, counted_samples(report), 0);
	put(out, "\n");
	put_machine_info(out, report);
	if (report->counts[CGROUP])
		put_tenants(out, report, labels[CGROUP]);
	for (enum domain domain = 0; domain < DOMAINS; domain++) {
		for (int i = 0; report->counts[domain] && i < report->plan->item_count; i++) {
			const struct item *item = &report->plan->items[i];

			if (!(item->domains & BIT(domain)))
				continue;
			if (!item->figure.is_only_summed)
				put_family(out, report, domain, labels[domain], i, false);
			if (item->figure.counter_name && report->rows[domain]->sums)
				put_family(out, report, domain, labels[domain], i, true);
		}
	}
	put(out, GAUGE("missing", "A sample that is left out, and the reason"));
	put_flags(out, report, labels, FLAG_MISSING);
	put(out, GAUGE("scaled", "A sample that was counted for a part of the period"));
	put_flags(out, report, labels, FLAG_SCALED);
	put(out, GAUGE("error", "How far such a sample may be from the truth, in its unit"));
	put_flags(out, report, labels, FLAG_ERROR);
}

void put_prometheus(struct buffer *out, const struct report *report)
{
	struct labels *labels[DOMAINS];

	for (enum domain domain = 0; domain < DOMAINS; domain++) {
		labels[domain] = new_array(report->counts[domain], sizeof(struct labels));
		for (int i = 0; i < report->counts[domain]; i++)
			labels[domain][i] = labels_of(domain, &report->rows[domain][i]);
	}
	put_page(out, report, labels);
	for (enum domain domain = 0; domain < DOMAINS; domain++) {
		for (int i = 0; i < report->counts[domain]; i++)
			free(labels[domain][i].text.text);
		free(labels[domain]);
	}
}
