// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/array.h"
#include "base/sysfs.h"
#include "umc-clock.h"

#define TOP "/sys/devices/amd_umc_clock"
#define FILE_OF(channel, name) TOP "/node%d_channel%d/" name, (channel)->node, (channel)->number
#define COUNTER_MASK ((1ULL << 48) - 1)
/* The count and its time are not taken at quite the same moment. */
#define TOLERANCE 1.02

static void read_counter(struct channel *channel)
{
	char *line = sysfs_read(FILE_OF(channel, "active_clocks"));

	if (!line)
		channel->missing = errno == ENOENT   ? CLOCK_IS_OFF
				   : errno == EACCES ? NEEDS_ROOT
						     : REFUSED;
	else if (sscanf(line, "%" SCNu64 "%" SCNu64 "%" SCNu64, &channel->clocks, &channel->ns,
			&channel->starts) == 3)
		channel->missing = PRESENT;
	free(line);
}

struct channel *find_channels(int *count)
{
	struct dirent **entries = NULL;
	int entry_count = scandir(TOP, &entries, is_subdirectory, versionsort);
	struct channel *channels = NULL, found = { .missing = REFUSED };

	*count = 0;
	for (int i = 0; i < entry_count; i++) {
		if (sscanf(entries[i]->d_name, "node%d_channel%d", &found.node, &found.number) ==
		    2) {
			found.cpu = take_first(sysfs_read(FILE_OF(&found, "cpu")));
			read_counter(&found);
			*append(channels, *count) = found;
		}
		free(entries[i]);
	}
	free(entries);
	return channels;
}

void read_channel(struct channel *channel, struct value *configured_mhz, struct value *active_mhz)
{
	int khz = take_first(sysfs_read(FILE_OF(channel, "configured_khz")));
	struct channel last = *channel;
	double mhz;

	*configured_mhz = khz > 0 ? (struct value){ .number = khz / 1e3 }
				  : (struct value){ .missing = REFUSED };
	read_counter(channel);
	*active_mhz = (struct value){ .missing = channel->missing ?: last.missing };
	if (active_mhz->missing)
		return;
	mhz = 1e3 * ((channel->clocks - last.clocks) & COUNTER_MASK) / (channel->ns - last.ns ?: 1);
	if (channel->starts != last.starts || mhz > configured_mhz->number * TOLERANCE)
		active_mhz->missing = UNAVAILABLE;
	else
		*active_mhz =
			(struct value){ .number = mhz, .missing = mhz ? PRESENT : NOT_COUNTING };
}
