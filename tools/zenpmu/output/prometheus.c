// SPDX-License-Identifier: GPL-2.0-only
/* Each domain has names of its own, so that sum() never meets a total and its parts. */
#include <stdlib.h>

#include "base/util.h"
#include "formats.h"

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

		if (row->values[item].missing)
			continue;
		put_again(out, start, end);
		if (domain != MACHINE) {
			put(out, "{");
			put_bytes(out, labels[i].text.text, labels[i].text.length);
			put(out, "}");
		}
		put(out, " ");
		put_number(out, counter ? row->sums[item] : row->values[item].number, DECIMALS);
		put(out, figure->base_exponent, "\n");
	}
}

static void put_flag(struct buffer *out, enum domain domain, const struct labels *labels,
		     const struct figure *figure, enum reason missing)
{
	put(out, missing ? "zenpmu_missing" : "zenpmu_scaled", "{metric=\"zenpmu_",
	    domain_types[domain]->name, "_", figure->base_name, "\"");
	if (domain != MACHINE) {
		put(out, ",");
		put_bytes(out, labels->text.text, labels->identity);
	}
	if (missing)
		put(out, ",reason=\"", reasons[missing].word, "\"");
	put(out, "} 1\n");
}

static void put_flags(struct buffer *out, const struct report *report, struct labels *const *labels,
		      bool missing)
{
	for (enum domain domain = 0; domain < DOMAINS; domain++) {
		for (int i = 0; i < report->counts[domain]; i++) {
			const struct row *row = &report->rows[domain][i];

			for (int item = 0; item < report->plan->item_count; item++) {
				if (missing ? row->values[item].missing : row->values[item].scaled)
					put_flag(out, domain, &labels[domain][i],
						 &report->plan->items[item].figure,
						 row->values[item].missing);
			}
		}
	}
}

#define GAUGE(name, help) "# HELP zenpmu_" name " " help ".\n# TYPE zenpmu_" name " gauge\n"
#define LONE_GAUGE(name, help) GAUGE(name, help) "zenpmu_" name " "

static void put_page(struct buffer *out, const struct report *report, struct labels *const *labels)
{
	put(out, LONE_GAUGE("format_version", "Version of these names and labels"),
	    FORMAT_VERSION "\n");
	put(out, LONE_GAUGE("report_timestamp_seconds", "When the period ended"));
	put_number(out, (int64_t)report->unix_time_s, 0);
	put(out, "\n", LONE_GAUGE("period_seconds", "Time that the figures are means over"));
	put_number(out, report->period_s, DECIMALS);
	put(out, "\n");
	for (enum domain domain = 0; domain < DOMAINS; domain++) {
		for (int i = 0; report->counts[domain] && i < report->plan->item_count; i++) {
			const struct item *item = &report->plan->items[i];

			if (!(item->domains & BIT(domain)))
				continue;
			put_family(out, report, domain, labels[domain], i, false);
			if (item->figure.counter_name && report->rows[domain]->sums)
				put_family(out, report, domain, labels[domain], i, true);
		}
	}
	put(out, GAUGE("missing", "A sample that is left out, and the reason"));
	put_flags(out, report, labels, true);
	put(out, GAUGE("scaled", "A sample that was counted for a part of the period"));
	put_flags(out, report, labels, false);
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
