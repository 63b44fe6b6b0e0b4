/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef __AMD_IBS_DUMP_H
#define __AMD_IBS_DUMP_H

#include <stdio.h>

struct ibs_sample;

/* A line for each valid register, and one more if the raw data was cut short. */
void ibs_sample__dump(const struct ibs_sample *sample, FILE *out);

#endif
