// SPDX-License-Identifier: GPL-2.0-only
/* The examination as one line of JSON. docs/reference/formats.md describes it. */
#include <jansson.h>
#include <sys/utsname.h>

#include "base/text.h"
#include "examination.h"

#define FORMAT_VERSION 1
#define DIGITS 6

static const char *const step_names[REMEDIES] = {
	[REMEDY_PERMISSION] = "permission",
	[REMEDY_LOAD_MODULE] = "load-module",
	[REMEDY_OUR_MODULE] = "our-module",
	[REMEDY_OUR_PERF] = "our-perf",
	[REMEDY_SERIES] = "series",
	[REMEDY_FIRMWARE] = "firmware",
	[REMEDY_FREE_COUNTERS] = "free-counters",
	[REMEDY_HYPERVISOR] = "hypervisor",
	[REMEDY_PROCESSOR] = "processor",
	[REMEDY_UNKNOWN] = "unknown",
};

static json_t *known(int count)
{
	return count ? json_integer(count) : json_null();
}

static json_t *describe_setup(const struct setup *setup)
{
	return json_pack("{s:i, s:i, s:o, s:s?, s:s?, s:s?, s:s?, s:o, s:o}", "sockets",
			 setup->sockets, "cpus", setup->cpus, "numa_nodes", known(setup->nodes),
			 "smt", setup->smt, "boost", setup->boost, "governor", setup->governor,
			 "huge_pages", setup->huge_pages, "memory_channels", known(setup->channels),
			 "peak_gb_per_s",
			 setup->peak_gb_per_s ? json_real(setup->peak_gb_per_s) : json_null());
}

static json_t *describe_features(const struct examination *examination)
{
	json_t *features = json_object();

	for (int i = 0; i < examination->finding_count; i++) {
		const struct advice *advice = &examination->findings[i].advice;

		json_object_set_new(features, examination->findings[i].key,
				    json_pack("{s:b, s:s?, s:s?}", "works", !advice->step, "step",
					      step_names[advice->step], "advice", advice->text));
	}
	return features;
}

static json_t *describe_holders(const struct examination *examination)
{
	json_t *programs = json_array();

	for (int i = 0; i < examination->holder_count; i++) {
		const struct holder *holder = &examination->holders[i];

		json_array_append_new(programs,
				      json_pack("{s:i, s:s, s:i}", "pid", holder->pid, "name",
						holder->name, "events", holder->events));
	}
	return json_pack("{s:b, s:b, s:o}", "nmi_watchdog", examination->has_watchdog,
			 "is_complete", examination->sees_all_programs, "programs", programs);
}

void print_examination_json(const struct examination *examination)
{
	const struct processor *processor = &examination->monitor.processor;
	json_t *faults = json_array(), *all;
	struct utsname system;

	uname(&system);
	for (int i = 0; i < examination->fault_count; i++)
		json_array_append_new(faults, json_string(examination->faults[i]));
	all = json_pack(
		"{s:s, s:i, s:s, s:{s:s, s:i, s:i, s:o, s:b}, s:{s:s, s:b, s:b, s:o}, s:o, s:o, s:o}",
		"format", "zenpmu-doctor", "version", FORMAT_VERSION, "host",
		printable(system.nodename), "processor", "name", processor->name, "family",
		processor->family, "model", processor->model, "zen", known(processor->generation),
		"is_virtual", processor->is_virtual, "kernel", "release", examination->release,
		"has_series", examination->has_series, "has_module", examination->has_module,
		"faults", faults, "setup", describe_setup(&examination->setup), "features",
		describe_features(examination), "holders", describe_holders(examination));
	json_dumpf(check_allocation(all), stdout, JSON_COMPACT | JSON_REAL_PRECISION(DIGITS));
	putchar('\n');
	json_decref(all);
}
