/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a cgroup's path alone says. A workload is what an administrator starts and stops, such as a
 * pod. Its parts are the cgroups one level below it, such as containers or virtual CPUs.
 */
#ifndef ZENPMU_WORKLOADS_LAYOUT_H
#define ZENPMU_WORKLOADS_LAYOUT_H

#include <limits.h>
#include <stdbool.h>

#define CONTAINER_ID_DIGITS 64

enum workload_kind { PLAIN_CGROUP, UNIT, POD, CONTAINER, VIRTUAL_MACHINE, JOB };

/* Who knows a better name than the path has. */
enum name_source { ONLY_PATH, KUBELET, DOCKER, PODMAN, LIBVIRT, PROXMOX_VM, PROXMOX_CONTAINER };

struct layout_level {
	enum workload_kind kind;
	enum name_source source;
	/* Of the start of the path that is this level's. */
	int length;
	/* A container's id, a pod's UID, or the number of a job or of Proxmox. It may be empty. */
	char id[NAME_MAX + 1];
	char name[PATH_MAX];
};

/* A part's length equals its workload's if the path has no part. */
void layout_of(const char *path, struct layout_level *workload, struct layout_level *part);

#endif
