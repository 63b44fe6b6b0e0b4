/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_IBS_RECORD_OPTIONS_H
#define ZENPMU_IBS_RECORD_OPTIONS_H

#include "record.h"

/* Exits after --help, and on a mistake. */
void record_options_parse(struct record_options *options, int argc, char **argv);

#endif
