// SPDX-License-Identifier: GPL-2.0-only
/*
 * Connects the IBS decoder to perf. Everything comes from the recording's
 * header, so the accessors that fall back on this machine are not used.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/env.h"
#include "util/event.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/sample-raw.h"
#if __has_include("util/sample.h") /* Split off event.h after Linux 6.1. */
#include "util/sample.h"
#endif
#include "dump.h"
#include "fields.h"

/* The mappings are strings of the form "TYPE:NAME", one after the other. */
static bool pmu_has_type(const struct perf_env *env, const char *pmu, u32 type)
{
	const char *mapping = env->pmu_mappings;

	for (int i = 0; mapping && i < env->nr_pmu_mappings; i++) {
		char *end;

		if (strtoul(mapping, &end, 10) == type && *end == ':' && !strcmp(end + 1, pmu))
			return true;
		mapping += strlen(mapping) + 1;
	}
	return false;
}

static const struct ibs_unit *unit_of(const struct perf_env *env, const struct evsel *evsel)
{
	if (pmu_has_type(env, ibs_op_unit.pmu, evsel->core.attr.type))
		return &ibs_op_unit;
	if (pmu_has_type(env, ibs_fetch_unit.pmu, evsel->core.attr.type))
		return &ibs_fetch_unit;
	return NULL;
}

static unsigned int machine_facts(struct perf_env *env)
{
	unsigned int family, model, facts = 0;

	if (env->cpuid && sscanf(env->cpuid, "AuthenticAMD,%u,%u", &family, &model) == 2)
		facts = ibs_cpu_facts(family, model);
	for (const struct ibs_cap *cap = ibs_caps; cap->name; cap++) {
		if (perf_env__find_pmu_cap(env, ibs_op_unit.pmu, cap->name))
			facts |= cap->fact;
	}
	return facts;
}

/* Looking the facts up takes longer than decoding a sample. */
static struct {
	const struct perf_env *env;
	unsigned int facts;
} last_machine;

/* Left to the samples: when perf asks, the header of a pipe is still to come. */
bool evlist__has_amd_ibs(struct evlist *evlist __maybe_unused)
{
	/* A new session's header may have the address of an ended one's. */
	last_machine.env = NULL;
	return true;
}

void evlist__amd_sample_raw(struct evlist *evlist, union perf_event *event,
			    struct perf_sample *sample)
{
	const struct ibs_unit *unit;
	struct ibs_sample decoded;
	struct evsel *evsel;

	if (!sample || !sample->raw_size)
		return;

	evsel = evlist__event2evsel(evlist, event);
	unit = evsel ? unit_of(evsel__env(evsel), evsel) : NULL;
	if (!unit)
		return;

	if (last_machine.env != evsel__env(evsel)) {
		last_machine.env = evsel__env(evsel);
		last_machine.facts = machine_facts(evsel__env(evsel));
	}
	ibs_sample__read(&decoded, unit, last_machine.facts, sample->raw_data, sample->raw_size);
	ibs_sample__dump(&decoded, stdout);
}
