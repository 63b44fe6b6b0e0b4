// SPDX-License-Identifier: GPL-2.0-only
#include <search.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "names.h"
#include "workloads.h"

#define KEPT_ROUNDS 8
#define LONGEST_PAUSE_ROUNDS 64
/* Kubernetes allows a namespace of 63 bytes and a pod of 253. */
#define LONGEST_NAME_BYTES 320

const char *const workload_label_keys[WORKLOAD_LABELS] = {
	[LABEL_NAME] = "workload",
	[LABEL_KIND] = "kind",
	[LABEL_POD_NAMESPACE] = "pod_namespace",
	[LABEL_POD_NAME] = "pod_name",
	[LABEL_CONTAINER_NAME] = "container_name",
	[LABEL_CONTAINER_ID] = "container_id",
	[LABEL_VM_NAME] = "vm_name",
};

static const char *const kinds[] = {
	[PLAIN_CGROUP] = "cgroup", [UNIT] = "unit",	     [POD] = "pod",
	[CONTAINER] = "container", [VIRTUAL_MACHINE] = "vm", [JOB] = "job",
};

static int by_path(const void *left, const void *right)
{
	return strcmp(((const struct workload *)left)->path,
		      ((const struct workload *)right)->path);
}

static struct workload *entry_of(struct workloads *workloads, const char *path,
				 const struct layout_level *level, struct workload *whole)
{
	struct workload key = { .path = check_allocation(strndup(path, level->length)) }, *made;
	struct workload **found = tfind(&key, &workloads->by_path, by_path);

	if (found) {
		free(key.path);
		return *found;
	}
	made = *append(workloads->all, workloads->count) = new_array(1, sizeof(*made));
	*made = (struct workload){
		.path = key.path,
		.whole = whole,
		.kind = level->kind,
		.name = printable_copy(level->name),
		.id = printable_copy(level->id),
		.is_named = level->source == ONLY_PATH,
		.first_round = workloads->round,
		.tried_round = UINT64_MAX,
	};
	check_allocation(tsearch(made, &workloads->by_path, by_path));
	return made;
}

/* Some names can never be read, so the tries get rarer. */
static bool is_time_to_try(const struct workloads *workloads, const struct workload *workload)
{
	uint64_t age = workload->tried_round - workload->first_round;

	if (workload->is_named || workloads->has_only_paths)
		return false;
	return workload->tried_round == UINT64_MAX ||
	       workloads->round - workload->tried_round > age % LONGEST_PAUSE_ROUNDS;
}

static char *pod_name(const struct pod_log *log)
{
	return log ? formatted("%s/%s", log->pod_namespace, log->pod) : NULL;
}

static char *read_name(struct workloads *workloads, const struct workload *workload,
		       enum name_source source)
{
	const struct pod_log *log;

	switch (source) {
	case KUBELET:
		if (workload->kind == POD)
			return pod_name(log_of_pod(&workloads->logs, workload->id));
		log = log_of_container(&workloads->logs, workload->id);
		return log ? xstrdup(log->container) : unlinked_container_name(workload->path);
	case DOCKER:
		return docker_name(workload->id);
	case PODMAN:
		return podman_name(workload->path, workload->id);
	case LIBVIRT:
		return libvirt_name(workload->path);
	case PROXMOX_VM:
		return qemu_name(workload->path) ?: proxmox_vm_name(workload->id);
	case PROXMOX_CONTAINER:
		return proxmox_container_name(workload->id);
	default:
		return NULL;
	}
}

/* It frees @name, which may be NULL. */
static void take_name(struct workload *workload, char *name)
{
	if (!name)
		return;
	name[strnlen(name, LONGEST_NAME_BYTES)] = '\0';
	free(workload->name);
	workload->name = printable_copy(name);
	workload->is_named = true;
	free(name);
}

static bool try_to_name(struct workloads *workloads, struct workload *workload,
			enum name_source source)
{
	if (!is_time_to_try(workloads, workload))
		return false;
	workload->tried_round = workloads->round;
	take_name(workload, read_name(workloads, workload, source));
	return true;
}

/* crictl lists a pod by the id of its pause container. Until that has run, any other has to do. */
static void name_pod_by(struct workload *pod, const struct workload *container,
			const struct layout_level *pod_level, const struct layout_level *level)
{
	if (strcmp(pod->name, pod_level->name) && strcmp(container->name, "pause"))
		return;
	free(pod->name);
	pod->name = printable_copy(level->name);
}

struct workload *workloads_find(struct workloads *workloads, const char *path)
{
	struct layout_level outer, inner;
	struct workload *whole, *part;

	layout_of(path, &outer, &inner);
	whole = entry_of(workloads, path, &outer, NULL);
	part = inner.length == outer.length ? whole : entry_of(workloads, path, &inner, whole);
	workloads_keep(workloads, part);
	try_to_name(workloads, whole, outer.source);
	if (part == whole || inner.source != KUBELET)
		return part;
	if (try_to_name(workloads, part, KUBELET) && !whole->is_named)
		take_name(whole, pod_name(log_of_container(&workloads->logs, part->id)));
	if (!whole->is_named)
		name_pod_by(whole, part, &outer, &inner);
	return part;
}

void workloads_keep(struct workloads *workloads, struct workload *workload)
{
	workload->used_round = whole_of(workload)->used_round = workloads->round;
}

void workloads_start_round(struct workloads *workloads)
{
	int kept = 0;

	workloads->round++;
	pod_logs_forget(&workloads->logs);
	for (int i = 0; i < workloads->count; i++) {
		struct workload *workload = workloads->all[i];

		if (workloads->round - workload->used_round <= KEPT_ROUNDS) {
			workloads->all[kept++] = workload;
			continue;
		}
		tdelete(workload, &workloads->by_path, by_path);
		free(workload->path);
		free(workload->name);
		free(workload->id);
		free(workload);
	}
	workloads->count = kept;
}

void workloads_free(struct workloads *workloads)
{
	workloads->round += KEPT_ROUNDS;
	workloads_start_round(workloads);
	free(workloads->all);
}

char *workload_name(const struct workload *workload)
{
	return workload->whole ? formatted("%s/%s", workload->whole->name, workload->name)
			       : xstrdup(workload->name);
}

void workload_labels(const struct workload *workload, char *labels[WORKLOAD_LABELS])
{
	const struct workload *whole = workload->whole ?: workload;
	const struct workload *container = workload->kind == CONTAINER ? workload : whole;
	const char *slash = strchr(whole->name, '/');

	memset(labels, 0, WORKLOAD_LABELS * sizeof(*labels));
	labels[LABEL_NAME] = workload_name(workload);
	labels[LABEL_KIND] = xstrdup(kinds[whole->kind]);
	if (whole->kind == POD && whole->is_named && slash) {
		labels[LABEL_POD_NAMESPACE] =
			formatted("%.*s", (int)(slash - whole->name), whole->name);
		labels[LABEL_POD_NAME] = xstrdup(slash + 1);
	}
	if (container->kind == CONTAINER && container->is_named)
		labels[LABEL_CONTAINER_NAME] = xstrdup(container->name);
	if (container->kind == CONTAINER && *container->id)
		labels[LABEL_CONTAINER_ID] = xstrdup(container->id);
	if (whole->kind == VIRTUAL_MACHINE)
		labels[LABEL_VM_NAME] = xstrdup(whole->name);
}
