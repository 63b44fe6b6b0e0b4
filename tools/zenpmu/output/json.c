// SPDX-License-Identifier: GPL-2.0-only
/* A line for each row. */
#include "formats.h"

static void put_place(struct buffer *out, int place)
{
	if (place == NOWHERE)
		put(out, "null");
	else
		put_number(out, place, 0);
}

static void put_start(struct buffer *out, const struct report *report, enum domain domain,
		      const struct row *row)
{
	put(out, "{\"version\":" FORMAT_VERSION ",\"time_s\":");
	put_number(out, report->time_s, DECIMALS);
	put(out, ",\"period_s\":");
	put_number(out, report->period_s, DECIMALS);
	put(out, ",\"domain\":\"", domain_types[domain]->name, "\",\"id\":");
	if (row->name)
		put_quoted(out, row->name);
	else
		put_place(out, row->id);
	put(out, ",\"socket\":");
	put_place(out, row->socket);
	put(out, ",\"node\":");
	put_place(out, row->node);
	put(out, ",\"unix_time_s\":");
	put_number(out, report->unix_time_s, 3);
}

static void put_tenant(struct buffer *out, const struct tenant *tenant)
{
	const char *opening = "\"";

	for (int label = 0; label < WORKLOAD_LABELS; label++) {
		if (!tenant->labels[label])
			continue;
		put(out, ",\"", workload_label_keys[label], "\":");
		put_quoted(out, tenant->labels[label]);
	}
	put(out, ",\"ccxs\":{");
	for (int ccx = 0; ccx < tenant->ccx_count; ccx++) {
		if (!tenant->cpus_on[ccx])
			continue;
		put(out, opening);
		put_number(out, ccx, 0);
		put(out, "\":");
		put_number(out, tenant->cpus_on[ccx], DECIMALS);
		opening = ",\"";
	}
	put(out, "}");
}

static void put_marks(struct buffer *out, const struct plan *plan, const struct row *row,
		      bool missing)
{
	const char *opening = "\"";

	for (int i = 0; i < plan->item_count; i++) {
		if (missing ? !row->values[i].missing : !row->values[i].scaled)
			continue;
		put(out, opening, plan->items[i].figure.key, "\"");
		if (missing)
			put(out, ":\"", reasons[row->values[i].missing].word, "\"");
		opening = ",\"";
	}
}

static void put_errors(struct buffer *out, const struct plan *plan, const struct row *row)
{
	const char *opening = "\"";

	for (int i = 0; i < plan->item_count; i++) {
		if (!row->values[i].scaled)
			continue;
		put(out, opening, plan->items[i].figure.key, "\":");
		put_number(out, row->values[i].error, DECIMALS);
		opening = ",\"";
	}
}

static void put_row(struct buffer *out, const struct report *report, enum domain domain,
		    const struct row *row)
{
	put_start(out, report, domain, row);
	if (row->tenant)
		put_tenant(out, row->tenant);
	for (int i = 0; i < report->plan->item_count; i++) {
		if (!(report->plan->items[i].domains & BIT(domain)))
			continue;
		put(out, ",\"", report->plan->items[i].figure.key, "\":");
		if (row->values[i].missing)
			put(out, "null");
		else
			put_number(out, row->values[i].number, DECIMALS);
	}
	put(out, ",\"scaled\":[");
	put_marks(out, report->plan, row, false);
	put(out, "],\"missing\":{");
	put_marks(out, report->plan, row, true);
	put(out, "},\"error\":{");
	put_errors(out, report->plan, row);
	put(out, "}}\n");
}

void put_json_report(struct buffer *out, const struct report *report)
{
	for (enum domain domain = 0; domain < DOMAINS; domain++) {
		for (int i = 0; i < rows_to_show(report, domain); i++)
			put_row(out, report, domain, &report->rows[domain][i]);
	}
}
