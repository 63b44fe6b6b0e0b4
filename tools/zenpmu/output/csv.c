// SPDX-License-Identifier: GPL-2.0-only
/* A line for each figure of each row. */
#include <stdlib.h>

#include "base/decimal.h"
#include "formats.h"
#include "places.h"

static void put_place(struct buffer *out, int place)
{
	if (place != NOWHERE)
		put_number(out, place, 0);
	put(out, ",");
}

static void put_start(struct buffer *out, const struct report *report, enum domain domain,
		      const struct row *row)
{
	put(out, FORMAT_VERSION ",");
	put_number(out, report->time_s, DECIMALS);
	put(out, ",");
	put_number(out, report->period_s, DECIMALS);
	put(out, ",", domain_types[domain]->name, ",");
	if (row->name)
		put_csv(out, row->name);
	put_place(out, row->id);
	put_place(out, row->socket);
	put_place(out, row->node);
}

static struct buffer end_of_line(const struct row *row)
{
	struct buffer end = {};

	put(&end, ",");
	if (row->tenant)
		put_csv(&end, row->tenant->labels[LABEL_NAME]);
	put(&end, ",");
	if (row->tenant)
		put_ccx_list(&end, row->tenant, " ");
	put(&end, "\n");
	return end;
}

static void put_row(struct buffer *out, const struct report *report, enum domain domain,
		    const struct row *row, const char *unix_time)
{
	size_t start = out->length, end = 0;
	struct buffer tail = end_of_line(row);

	for (int i = 0; i < report->plan->item_count; i++) {
		const struct item *item = &report->plan->items[i];
		const struct value *value = &row->values[i];

		if (!(item->domains & BIT(domain)))
			continue;
		if (end) {
			put_again(out, start, end);
		} else {
			put_start(out, report, domain, row);
			end = out->length;
		}
		put(out, item->figure.key, ",");
		if (value->missing) {
			put(out, ",0,", reasons[value->missing].word, ",");
		} else {
			put_number(out, value->number, DECIMALS);
			put_bytes(out, value->scaled ? ",1,," : ",0,,", 4);
		}
		put(out, unix_time, ",");
		if (value->scaled)
			put_number(out, value->error, DECIMALS);
		put_bytes(out, tail.text, tail.length);
	}
	free(tail.text);
}

void put_csv_report(struct buffer *out, const struct report *report)
{
	char digits[DECIMAL_SIZE];
	const char *unix_time = decimal(digits, report->unix_time_s, 3);

	for (enum domain domain = 0; domain < DOMAINS; domain++) {
		for (int i = 0; i < rows_to_show(report, domain); i++)
			put_row(out, report, domain, &report->rows[domain][i], unix_time);
	}
}
