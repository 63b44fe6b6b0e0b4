// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reports for programs. Every word in them is one of ours, and none needs quoting. Lines are
 * joined by hand, because printf or a JSON library would triple the monitor's CPU time.
 */
#include <string.h>
#include <time.h>

#include "decimal.h"
#include "export.h"
#include "util.h"

#define FORMAT_VERSION 1
#define DECIMALS 6
/* The longest line, a socket's in JSON, cannot reach half of this. */
#define LINE_SIZE 4096

#define append(end, ...) append_all(end, (const char *const[]){ __VA_ARGS__, NULL })

struct digits {
	char text[DECIMAL_SIZE];
};

/* The text lasts to the end of the block. */
#define digits_of(number, decimals) decimal((char *)&(struct digits){ "" }, number, decimals)

static inline char *append_all(char *end, const char *const *texts)
{
	while (*texts)
		end = stpcpy(end, *texts++);
	return end;
}

static char *append_field(char *end, const char *text)
{
	return append(end, text, ",");
}

static char *append_number(char *end, bool present, double number, int decimals)
{
	return append_field(end, present ? digits_of(number, decimals) : "");
}

static void csv_row(FILE *out, const struct report *report, enum domain domain,
		    const struct row *row)
{
	char line[LINE_SIZE], *shared = append_number(line, true, FORMAT_VERSION, 0), *end;

	shared = append_number(shared, true, report->time_s, DECIMALS);
	shared = append_number(shared, true, report->period_s, DECIMALS);
	shared = append_field(shared, domain_names[domain]);
	shared = append_number(shared, row->id != NOWHERE, row->id, 0);
	shared = append_number(shared, row->socket != NOWHERE, row->socket, 0);
	shared = append_number(shared, row->node != NOWHERE, row->node, 0);
	for (enum figure_id id = 0; id < FIGURES; id++) {
		const struct value *value = &row->values[id];

		if (!domain_has(domain, id))
			continue;
		end = append_field(shared, figure_of(id, report->generation)->key);
		end = append_number(end, !value->missing, value->number, DECIMALS);
		end = append_field(end, value->scaled ? "1" : "0");
		end = append(end, reasons[value->missing].word, "\n");
		fwrite(line, 1, end - line, out);
	}
}

void export_csv(FILE *out, const struct report *report)
{
	for (enum domain domain = 0; domain < DOMAINS; domain++) {
		for (int i = 0; i < report->counts[domain]; i++)
			csv_row(out, report, domain, &report->rows[domain][i]);
	}
}

static char *json_place(char *end, const char *key, int place)
{
	return append(end, ",\"", key, "\":", place == NOWHERE ? "null" : digits_of(place, 0));
}

static void json_row(FILE *out, const struct report *report, enum domain domain,
		     const struct row *row)
{
	char line[LINE_SIZE], scaled[LINE_SIZE], missing[LINE_SIZE];
	char *end, *scaled_end = scaled, *missing_end = missing;

	*scaled = *missing = '\0';
	end = append(line, "{\"version\":", digits_of(FORMAT_VERSION, 0));
	end = append(end, ",\"time_s\":", digits_of(report->time_s, DECIMALS));
	end = append(end, ",\"period_s\":", digits_of(report->period_s, DECIMALS));
	end = append(end, ",\"domain\":\"", domain_names[domain], "\"");
	end = json_place(end, "id", row->id);
	end = json_place(end, "socket", row->socket);
	end = json_place(end, "node", row->node);
	for (enum figure_id id = 0; id < FIGURES; id++) {
		const char *key = figure_of(id, report->generation)->key;
		const struct value *value = &row->values[id];

		if (!domain_has(domain, id))
			continue;
		end = append(end, ",\"", key,
			     "\":", value->missing ? "null" : digits_of(value->number, DECIMALS));
		if (value->missing)
			missing_end = append(missing_end, *missing ? ",\"" : "\"", key, "\":\"",
					     reasons[value->missing].word, "\"");
		if (value->scaled)
			scaled_end = append(scaled_end, *scaled ? ",\"" : "\"", key, "\"");
	}
	end = append(end, ",\"scaled\":[", scaled, "],\"missing\":{", missing, "}}\n");
	fwrite(line, 1, end - line, out);
}

void export_json(FILE *out, const struct report *report)
{
	for (enum domain domain = 0; domain < DOMAINS; domain++) {
		for (int i = 0; i < report->counts[domain]; i++)
			json_row(out, report, domain, &report->rows[domain][i]);
	}
}

static void describe_gauge(FILE *out, const char *name, const char *help)
{
	char line[LINE_SIZE];

	append(line, "# HELP ", name, " ", help, ".\n# TYPE ", name, " gauge\n");
	fputs(line, out);
}

static char *append_labels(char *end, enum domain domain, const struct row *row)
{
	if (domain == MACHINE)
		return end;
	end = append(end, "{", domain_names[domain], "=\"", digits_of(row->id, 0));
	if (domain != SOCKET && row->socket != NOWHERE)
		end = append(end, "\",socket=\"", digits_of(row->socket, 0));
	if (row->node != NOWHERE)
		end = append(end, "\",node=\"", digits_of(row->node, 0));
	return append(end, "\"}");
}

/* Each domain has names of its own, so that sum() never meets a total and its parts. */
static void print_gauge(FILE *out, const struct report *report, enum domain domain,
			enum figure_id id)
{
	const struct figure *figure = figure_of(id, report->generation);
	char line[LINE_SIZE], *end;
	char *name_end = append(line, "zenpmu_", domain_names[domain], "_", figure->base_name);

	describe_gauge(out, line, figure->help);
	for (int i = 0; i < report->counts[domain]; i++) {
		const struct row *row = &report->rows[domain][i];

		if (row->values[id].missing)
			continue;
		end = append(append_labels(name_end, domain, row), " ",
			     digits_of(row->values[id].number, DECIMALS), figure->base_exponent,
			     "\n");
		fwrite(line, 1, end - line, out);
	}
}

static void print_flags(FILE *out, const struct report *report, enum domain domain,
			enum figure_id id, bool missing)
{
	for (int i = 0; i < report->counts[domain]; i++) {
		const struct row *row = &report->rows[domain][i];
		const struct value *value = &row->values[id];

		if (missing ? !value->missing : !value->scaled)
			continue;
		fprintf(out, "zenpmu_%s{metric=\"zenpmu_%s_%s\"", missing ? "missing" : "scaled",
			domain_names[domain], figure_of(id, report->generation)->base_name);
		if (domain != MACHINE)
			fprintf(out, ",%s=\"%d\"", domain_names[domain], row->id);
		if (missing)
			fprintf(out, ",reason=\"%s\"", reasons[value->missing].word);
		fputs("} 1\n", out);
	}
}

static void print_all_flags(FILE *out, const struct report *report, bool missing)
{
	for (enum domain domain = 0; domain < DOMAINS; domain++) {
		for (enum figure_id id = 0; id < FIGURES; id++) {
			if (domain_has(domain, id))
				print_flags(out, report, domain, id, missing);
		}
	}
}

void export_prometheus(FILE *out, const struct report *report)
{
	describe_gauge(out, "zenpmu_format_version", "Version of these names and labels");
	fprintf(out, "zenpmu_format_version %d\n", FORMAT_VERSION);
	describe_gauge(out, "zenpmu_report_timestamp_seconds", "When the period ended");
	fprintf(out, "zenpmu_report_timestamp_seconds %lld\n", (long long)time(NULL));
	describe_gauge(out, "zenpmu_period_seconds", "Time that the figures are means over");
	fprintf(out, "zenpmu_period_seconds %s\n", digits_of(report->period_s, DECIMALS));
	for (enum domain domain = 0; domain < DOMAINS; domain++) {
		for (enum figure_id id = 0; id < FIGURES; id++) {
			if (domain_has(domain, id))
				print_gauge(out, report, domain, id);
		}
	}
	describe_gauge(out, "zenpmu_missing", "A sample that is left out, and the reason");
	print_all_flags(out, report, true);
	describe_gauge(out, "zenpmu_scaled", "A sample that was counted for a part of the period");
	print_all_flags(out, report, false);
}
