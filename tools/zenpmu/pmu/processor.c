// SPDX-License-Identifier: GPL-2.0-only
/* Which Zen this is, and its P0 clock. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "processor.h"
#include "base/text.h"

#define CLOCK_TRIES 5

static const struct models {
	int generation, first_family, last_family, first_model, last_model;
} generations[] = {
#define ZEN_MODELS(...) { __VA_ARGS__ },
#include "models.h"
};

/* Genoa, Bergamo with Siena, and Turin. */
static const struct {
	int family, first_model, last_model;
} servers[] = { { 0x19, 0x10, 0x1f }, { 0x19, 0xa0, 0xaf }, { 0x1a, 0x00, 0x1f } };

/* The drivers take any later family for the newest Zen. Its events may mean something else. */
static void classify(struct processor *processor, int family, int model)
{
	for (const struct models *row = generations; row < generations + COUNT_OF(generations);
	     row++) {
		if (family >= row->first_family && family <= row->last_family &&
		    model >= row->first_model && model <= row->last_model) {
			processor->is_too_new = family > row->first_family;
			processor->generation = processor->is_too_new ? 0 : row->generation;
			break;
		}
	}
	for (size_t i = 0; i < COUNT_OF(servers); i++)
		processor->is_server |= family == servers[i].family &&
					model >= servers[i].first_model &&
					model <= servers[i].last_model;
}

/* Of several tries, the quickest is the one that was not interrupted. */
static void read_both_clocks(uint64_t *tsc, int64_t *ns)
{
	uint64_t quickest = UINT64_MAX;

	for (int i = 0; i < CLOCK_TRIES; i++) {
		uint64_t before = __builtin_ia32_rdtsc();
		int64_t now = now_ns();
		uint64_t ticks = __builtin_ia32_rdtsc() - before;

		if (ticks < quickest) {
			quickest = ticks;
			*tsc = before + ticks / 2;
			*ns = now;
		}
	}
}

void processor_identify(struct processor *processor)
{
	FILE *file = fopen("/proc/cpuinfo", "re");
	int family = 0, model = 0;
	char *line = NULL;
	bool amd = false;
	size_t size = 0;

	if (!file)
		err(EXIT_FAILURE, "/proc/cpuinfo");
	while (getline(&line, &size, file) > 1) {
		char *value = line, *key = strsep(&value, ":");

		if (!value)
			continue;
		key[strcspn(key, "\t")] = '\0';
		if (!strcmp(key, "vendor_id"))
			amd = strstr(value, "AuthenticAMD");
		else if (!strcmp(key, "cpu family"))
			family = atoi(value);
		else if (!strcmp(key, "model"))
			model = atoi(value);
		else if (!strcmp(key, "model name"))
			processor->name =
				printable(strsep(&(char *){ value + strspn(value, " ") }, "\n"));
		if (strcmp(key, "flags"))
			continue;
		processor->has_uncore = strstr(value, " perfctr_llc");
		processor->is_virtual = strstr(value, " hypervisor");
	}
	free(line);
	fclose(file);
	processor->family = family;
	processor->model = model;
	processor->name = processor->name ?: "";
	if (amd)
		classify(processor, family, model);
	read_both_clocks(&processor->first_tsc, &processor->first_ns);
}

/* A Zen's TSC runs at P0. Timing it needs neither cpufreq nor the right to read MSRs. */
double processor_p0_mhz(const struct processor *processor)
{
	uint64_t tsc = 0;
	int64_t ns = 0;

	read_both_clocks(&tsc, &ns);
	return (tsc - processor->first_tsc) * 1e3 / (ns - processor->first_ns);
}
