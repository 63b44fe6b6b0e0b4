/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The workloads and parts that cgroups belong to, with their names. Time passes in rounds. A name
 * that is not there yet is looked for again in later rounds, and what has not been asked for in
 * some rounds is forgotten.
 */
#ifndef ZENPMU_WORKLOADS_WORKLOADS_H
#define ZENPMU_WORKLOADS_WORKLOADS_H

#include <stdint.h>

#include "layout.h"
#include "pod-logs.h"

struct workload {
	/* Its cgroup. That of a pod may be only the start of its containers' paths. */
	char *path;
	/* NULL unless this is a part. */
	struct workload *whole;
	enum workload_kind kind;
	/* These two are printable. A part's name lacks that of its whole, and a pod's is NAMESPACE/POD. */
	char *name, *id;
	/* Otherwise the name is what the path gives, and a better one may yet be found. */
	bool is_named;
	uint64_t first_round, tried_round, used_round;
};

/* All zeroes is an empty one. */
struct workloads {
	void *by_path;
	struct workload **all;
	int count;
	uint64_t round;
	struct pod_logs logs;
	/* The paths are not this machine's, or not those of today, so no file is read. */
	bool has_only_paths;
};

enum workload_label {
	LABEL_NAME,
	LABEL_KIND,
	LABEL_POD_NAMESPACE,
	LABEL_POD_NAME,
	LABEL_CONTAINER_NAME,
	LABEL_CONTAINER_ID,
	LABEL_VM_NAME,
	WORKLOAD_LABELS
};

extern const char *const workload_label_keys[WORKLOAD_LABELS];

/* The part that has the cgroup, or its workload if no part has it. */
struct workload *workloads_find(struct workloads *workloads, const char *path);
/* Without this, a workload that is not found again may be freed when a round starts. */
void workloads_keep(struct workloads *workloads, struct workload *workload);
void workloads_start_round(struct workloads *workloads);
void workloads_free(struct workloads *workloads);

static inline struct workload *whole_of(struct workload *workload)
{
	return workload->whole ?: workload;
}

/* To be freed. That of a part is WHOLE/PART. */
char *workload_name(const struct workload *workload);
/* Each is to be freed, and is NULL if it does not apply or is not known. */
void workload_labels(const struct workload *workload, char *labels[WORKLOAD_LABELS]);

#endif
