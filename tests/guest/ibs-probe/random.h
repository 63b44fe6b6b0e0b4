/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PROBE_RANDOM_H
#define PROBE_RANDOM_H

void print_random_cases(const char *pmu, char **arguments);

#endif
