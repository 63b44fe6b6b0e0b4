/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_SYSFS_H
#define ZENPMU_SYSFS_H

#include <dirent.h>
#include <stdbool.h>

#define SYSFS_CPUS "/sys/devices/system/cpu"
#define SYSFS_NODES "/sys/devices/system/node"
#define SYSFS_PMUS "/sys/bus/event_source/devices"
#define SYSFS_BOOST SYSFS_CPUS "/cpufreq/boost"
#define SYSFS_GOVERNOR SYSFS_CPUS "/cpu0/cpufreq/scaling_governor"
#define SYSFS_HUGE_PAGES "/sys/kernel/mm/transparent_hugepage/enabled"

/* The file's first line, to be freed, or NULL. */
char *sysfs_read(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* The file's first line or, if that lists choices, the one in brackets. Printable, or NULL. */
const char *sysfs_setting(const char *path);

/* A filter for scandir(). */
int is_subdirectory(const struct dirent *entry);

/* Takes the next range off a list such as "0-3,8". A NULL list is empty. */
bool next_range(const char **list, int *first, int *last);
bool list_has(const char *list, int number);

/* These free @text, and return -1 if it holds no number. */
int take_first(char *text);
int take_last(char *text);

#endif
