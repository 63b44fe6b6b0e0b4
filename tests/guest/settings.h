/* SPDX-License-Identifier: GPL-2.0-only */
/* The KEY=VALUE arguments of the probe programs, and the PMU that they name. */
#ifndef PROBE_SETTINGS_H
#define PROBE_SETTINGS_H

#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char **settings;

static const char *text(const char *key)
{
	for (char **at = settings; *at; at++) {
		if (!strncmp(*at, key, strlen(key)) && (*at)[strlen(key)] == '=')
			return *at + strlen(key) + 1;
	}
	return "";
}

static uint64_t number(const char *key, uint64_t fallback)
{
	return *text(key) ? strtoull(text(key), NULL, 0) : fallback;
}

static inline uint32_t type_of(const char *pmu)
{
	char path[128];
	uint32_t type;
	FILE *file;

	snprintf(path, sizeof(path), "/sys/bus/event_source/devices/%s/type", pmu);
	file = fopen(path, "r");
	if (!file || fscanf(file, "%u", &type) != 1)
		err(1, "%s", path);
	fclose(file);
	return type;
}

#endif
