// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/array.h"
#include "base/sysfs.h"
#include "base/text.h"
#include "host.h"

static const struct {
	const char *key, *path;
} settings[] = {
	{ "smt", SYSFS_CPUS "/smt/control" },	  { "boost", SYSFS_BOOST },
	{ "governor", SYSFS_GOVERNOR },		  { "huge_pages", SYSFS_HUGE_PAGES },
	{ "numa_nodes", SYSFS_NODES "/has_cpu" },
};

json_t *describe_host(const struct monitor *monitor)
{
	struct utsname system;
	json_t *host;

	uname(&system);
	host = json_pack("{s:s, s:s, s:i, s:b, s:s, s:i, s:i, s:i}", "name",
			 printable(system.nodename), "processor", monitor->processor.name, "zen",
			 monitor->processor.generation, "is_virtual", monitor->processor.is_virtual,
			 "kernel", printable(system.release), "cpus",
			 (int)sysconf(_SC_NPROCESSORS_ONLN), "ccxs", monitor->topology.ccx_count,
			 "sockets", monitor->unit_counts[SOCKET]);
	for (size_t i = 0; i < COUNT_OF(settings); i++) {
		const char *setting = sysfs_setting(settings[i].path);

		if (setting)
			json_object_set_new(host, settings[i].key, json_string(setting));
	}
	return host;
}
