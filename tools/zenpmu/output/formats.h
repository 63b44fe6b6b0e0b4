/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_OUTPUT_FORMATS_H
#define ZENPMU_OUTPUT_FORMATS_H

#include "base/buffer.h"
#include "domains/report.h"

/* Of what programs read. New fields and figures do not change it. */
#define FORMAT_VERSION "1"
#define DECIMALS 6
#define CSV_HEADER                                                                                 \
	"version,time_s,period_s,domain,id,socket,node,figure,value,scaled,missing,unix_time_s,error,workload,ccxs\n"

void put_tables(struct buffer *out, const struct report *report);
void put_csv_report(struct buffer *out, const struct report *report);
void put_json_report(struct buffer *out, const struct report *report);
/* Rates get counters too, if the rows have sums. */
void put_prometheus(struct buffer *out, const struct report *report);

/* A domain may also have rows only to give the totals of others. */
static inline int rows_to_show(const struct report *report, enum domain domain)
{
	return report->plan->domains & BIT(domain) ? report->counts[domain] : 0;
}

#endif
