/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps perf record running beside the counters, with the best event that this user can have here. */
#ifndef ZENPMU_PROFILE_SAMPLER_H
#define ZENPMU_PROFILE_SAMPLER_H

#include <sys/types.h>

#include "ibs/keep.h"
#include "profile.h"

#define LARGEST_RECORDING_GIB 4

struct sampler {
	bool has_ibs, has_fetches, only_user_code;
	int rate_hz;
	pid_t perf;
	int commands;
	const char *recording, *log;
	struct known_cgroups known;
};

/* Exits if this user may not sample the scope. */
void sampler_choose(struct sampler *sampler, const struct profile_options *options);
/* Returns when perf samples. It exits with perf's words if that fails. Without @pids it samples all tasks. */
void sampler_start(struct sampler *sampler, const struct profile_options *options, const int *pids,
		   int pid_count);
/* The recording has reached its limit, and perf has stopped. */
bool sampler_is_full(const struct sampler *sampler);
void sampler_stop(struct sampler *sampler);
/* Leaves only the scope's samples in the recording, and keeps what their names need. */
void sampler_complete(struct sampler *sampler, const struct profile_options *options);

#endif
