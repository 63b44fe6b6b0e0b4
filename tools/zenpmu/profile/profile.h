/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A profile is one tree of JSON, which docs/reference/formats.md describes. Measuring fills it in,
 * and the verdict, the summary, the page and a comparison read nothing else.
 */
#ifndef ZENPMU_PROFILE_PROFILE_H
#define ZENPMU_PROFILE_PROFILE_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#include "workloads/choice.h"

#define PROFILE_FORMAT "zenpmu-profile"
#define PROFILE_VERSION 1
#define PROFILE_FILE "profile.json"
#define PAGE_FILE "report.html"
#define RECORDING_FILE "perf.data"
#define PERF_LOG_FILE "perf.log"
#define MOST_RUNS 50
#define KERNEL_FUNCTION "[kernel]"
#define OTHER_FUNCTIONS "[other functions]"
#define JSON_AS_SAVED (JSON_COMPACT | JSON_REAL_PRECISION(7))

enum scope { OF_COMMAND, OF_PROCESS, OF_WORKLOAD, OF_MACHINE, OF_RECORDING, NO_SCOPE };

struct profile_options {
	enum scope scope;
	char **command;
	int pid;
	struct choice workload;
	const char *recording, *directory;
	/* Of each run. At 0 the command decides. */
	int64_t duration_ns;
	int runs, rate_hz;
};

struct run {
	/* Both are 0 for all of a recording. */
	int64_t start_ns, end_ns;
	/* @kernel_s is a part of @cpu_s. That is 0 if it is not known. */
	double cpu_s, kernel_s;
};

struct runs {
	struct run all[MOST_RUNS];
	int count;
	/* With the second, --seconds has ended the command. */
	bool was_interrupted, was_timed;
	/* Of the command. */
	int status;
	/* By CPU: its index in the profile's sockets. */
	int *socket_of, cpu_count, socket_count;
};

/* @path has dots between its keys. These give NULL, 0 and "" for what is not there. */
json_t *member(const json_t *tree, const char *path);
double number_in(const json_t *tree, const char *path);
/* It is printable, whatever a file has held. */
const char *text_in(const json_t *tree, const char *path);
/* The mean of a member of the runs. */
double mean_of_runs(const json_t *profile, const char *key);

/* What the shares of its time are of: "the time", or "the ops" for such a recording. */
const char *time_word(const json_t *profile);

/* A percentage, with as many decimals as it needs. It is interned. */
const char *percent_text(double share);
/* A function or a line as a sentence can hold it. It is interned. */
const char *brief(const char *name, int most_bytes);

#endif
