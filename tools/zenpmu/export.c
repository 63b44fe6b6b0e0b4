// SPDX-License-Identifier: GPL-2.0-only
/* Reports for programs. Every word in them is one of ours, and none needs quoting. */
#include <json.h>
#include <string.h>
#include <time.h>

#include "decimal.h"
#include "export.h"
#include "util.h"

#define FORMAT_VERSION 1
#define DECIMALS 6
#define LINE_SIZE 256

static char *append_field(char *end, const char *text)
{
	return stpcpy(stpcpy(end, text), ",");
}

static char *append_number(char *end, bool present, double number, int decimals)
{
	char digits[DECIMAL_SIZE];

	return append_field(end, present ? decimal(digits, number, decimals) : "");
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
		end = stpcpy(stpcpy(end, reasons[value->missing].word), "\n");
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

static struct json_object *put(struct json_object *object, const char *key,
			       struct json_object *value)
{
	json_object_object_add_ex(object, key, value,
				  JSON_C_OBJECT_ADD_KEY_IS_NEW | JSON_C_OBJECT_KEY_IS_CONSTANT);
	return value;
}

static struct json_object *json_number(double number)
{
	char digits[DECIMAL_SIZE];

	return need(json_object_new_double_s(number, decimal(digits, number, DECIMALS)));
}

static struct json_object *json_place(int place)
{
	return place == NOWHERE ? NULL : need(json_object_new_int(place));
}

static void json_row(FILE *out, const struct report *report, enum domain domain,
		     const struct row *row)
{
	struct json_object *line = need(json_object_new_object()), *scaled, *missing;

	put(line, "version", need(json_object_new_int(FORMAT_VERSION)));
	put(line, "time_s", json_number(report->time_s));
	put(line, "period_s", json_number(report->period_s));
	put(line, "domain", need(json_object_new_string(domain_names[domain])));
	put(line, "id", json_place(row->id));
	put(line, "socket", json_place(row->socket));
	put(line, "node", json_place(row->node));
	scaled = need(json_object_new_array());
	missing = need(json_object_new_object());
	for (enum figure_id id = 0; id < FIGURES; id++) {
		const char *key = figure_of(id, report->generation)->key;
		const struct value *value = &row->values[id];

		if (!domain_has(domain, id))
			continue;
		put(line, key, value->missing ? NULL : json_number(value->number));
		if (value->missing)
			put(missing, key,
			    need(json_object_new_string(reasons[value->missing].word)));
		if (value->scaled)
			json_object_array_add(scaled, need(json_object_new_string(key)));
	}
	put(line, "scaled", scaled);
	put(line, "missing", missing);
	fprintf(out, "%s\n", json_object_to_json_string_ext(line, JSON_C_TO_STRING_PLAIN));
	json_object_put(line);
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
	fprintf(out, "# HELP %s %s.\n# TYPE %s gauge\n", name, help, name);
}

static void print_labels(FILE *out, enum domain domain, const struct row *row)
{
	if (domain == MACHINE)
		return;
	fprintf(out, "{%s=\"%d\"", domain_names[domain], row->id);
	if (domain != SOCKET && row->socket != NOWHERE)
		fprintf(out, ",socket=\"%d\"", row->socket);
	if (row->node != NOWHERE)
		fprintf(out, ",node=\"%d\"", row->node);
	fputc('}', out);
}

/* Each domain has names of its own, so that sum() never meets a total and its parts. */
static void print_gauge(FILE *out, const struct report *report, enum domain domain,
			enum figure_id id)
{
	const struct figure *figure = figure_of(id, report->generation);
	char name[LINE_SIZE];

	snprintf(name, sizeof(name), "zenpmu_%s_%s", domain_names[domain], figure->base_name);
	describe_gauge(out, name, figure->help);
	for (int i = 0; i < report->counts[domain]; i++) {
		const struct row *row = &report->rows[domain][i];

		if (row->values[id].missing)
			continue;
		fputs(name, out);
		print_labels(out, domain, row);
		fprintf(out, " %.9g\n", row->values[id].number * figure->to_base);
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
	fprintf(out, "zenpmu_period_seconds %.6f\n", report->period_s);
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
