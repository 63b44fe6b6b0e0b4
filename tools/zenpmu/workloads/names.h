/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Names that are in a manager's files, or on the command lines of its processes. No daemon is
 * asked. Each function gives a text that is to be freed, or NULL. @path is the workload's cgroup.
 */
#ifndef ZENPMU_WORKLOADS_NAMES_H
#define ZENPMU_WORKLOADS_NAMES_H

char *docker_name(const char *id);
char *podman_name(const char *path, const char *id);
/* Of a container in a pod that has no link to its log. */
char *unlinked_container_name(const char *path);
char *qemu_name(const char *path);
char *libvirt_name(const char *path);
char *proxmox_vm_name(const char *number);
char *proxmox_container_name(const char *number);

#endif
