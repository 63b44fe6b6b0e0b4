/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What zenpmu doctor finds on a host. It tries each feature as the present user, and where one does
 * not work, it names the one step that comes next. Every text is printable.
 */
#ifndef ZENPMU_DOCTOR_EXAMINATION_H
#define ZENPMU_DOCTOR_EXAMINATION_H

#include "domains/report.h"

enum remedy {
	WORKS,
	REMEDY_PERMISSION,
	REMEDY_LOAD_MODULE,
	REMEDY_OUR_MODULE,
	REMEDY_OUR_PERF,
	REMEDY_SERIES,
	REMEDY_FIRMWARE,
	REMEDY_FREE_COUNTERS,
	/* Nothing on this host helps with the rest. */
	REMEDY_HYPERVISOR,
	REMEDY_PROCESSOR,
	REMEDY_UNKNOWN,
	REMEDIES
};

struct advice {
	enum remedy step;
	const char *text;
};

struct finding {
	const char *key, *title;
	struct advice advice;
};

/* A count is 0, and a text NULL, if the host does not say. */
struct setup {
	int sockets, cpus, nodes, channels;
	double peak_gb_per_s;
	const char *smt, *boost, *governor, *huge_pages;
};

struct holder {
	int pid, events;
	const char *name;
};

struct examination {
	struct monitor monitor;
	struct report report;
	const char *release;
	bool has_series, has_module;
	struct finding *findings;
	struct setup setup;
	const char **faults;
	struct holder *holders;
	int finding_count, fault_count, holder_count;
	/* Other users' programs are hidden from an ordinary user. */
	bool sees_all_programs, has_watchdog;
};

/* In the order in which they are to be called. */
void find_holders(struct examination *examination);
void try_features(struct examination *examination);
void read_setup(struct examination *examination);
void find_faults(struct examination *examination);

void print_examination(const struct examination *examination);
void print_examination_json(const struct examination *examination);

#endif
