/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_EXPORT_H
#define ZENPMU_EXPORT_H

#include <stdio.h>

#include "report.h"

#define CSV_HEADER "version,time_s,period_s,domain,id,socket,node,figure,value,scaled,missing\n"

void export_csv(FILE *out, const struct report *report);
void export_json(FILE *out, const struct report *report);
void export_prometheus(FILE *out, const struct report *report);

#endif
