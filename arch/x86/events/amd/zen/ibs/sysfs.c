// SPDX-License-Identifier: GPL-2.0-only
/* The format/ and caps/ directories. A file shows only on a part that has its capability. */
#include <linux/sysfs.h>

#include "internal.h"

struct gated_file {
	struct device_attribute attr;
	const char *text;
	/* Zero for a file that is always there. */
	u32 cap;
};

static ssize_t show_text(struct device *dev, struct device_attribute *attr, char *page)
{
	return sysfs_emit(page, "%s\n", container_of(attr, struct gated_file, attr)->text);
}

static umode_t mode_if_capable(struct kobject *kobj, struct attribute *attr, int index)
{
	u32 cap = container_of(attr, struct gated_file, attr.attr)->cap;

	return !cap || zen_ibs_has(cap) ? attr->mode : 0;
}

#define GATED_FILE(name, text, cap)                                                                \
	(&((struct gated_file){ __ATTR(name, 0444, show_text, NULL), text, cap }).attr.attr)

static struct attribute *fetch_formats[] = {
	GATED_FILE(swfilt, "config2:0", 0),
	GATED_FILE(rand_en, "config:57", 0),
	GATED_FILE(l3missonly, "config:59", IBS_CAP_ZEN4_EXTENSIONS),
	GATED_FILE(fetchlat, "config1:0-10", IBS_CAP_FETCH_LATENCY),
	NULL,
};

static struct attribute *fetch_caps[] = {
	GATED_FILE(zen4_ibs_extensions, "1", IBS_CAP_ZEN4_EXTENSIONS),
	GATED_FILE(fetchlat, "1", IBS_CAP_FETCH_LATENCY),
	NULL,
};

static struct attribute *op_formats[] = {
	GATED_FILE(swfilt, "config2:0", 0),
	GATED_FILE(cnt_ctl, "config:19", IBS_CAP_COUNT_OPS),
	GATED_FILE(l3missonly, "config:16", IBS_CAP_ZEN4_EXTENSIONS),
	GATED_FILE(ldlat, "config1:0-11", IBS_CAP_LOAD_LATENCY),
	GATED_FILE(strmst, "config1:12", IBS_CAP_STREAMING_REMOTE),
	NULL,
};

static struct attribute *op_caps[] = {
	GATED_FILE(zen4_ibs_extensions, "1", IBS_CAP_ZEN4_EXTENSIONS),
	GATED_FILE(ldlat, "1", IBS_CAP_LOAD_LATENCY),
	GATED_FILE(strmst, "1", IBS_CAP_STREAMING_REMOTE),
	GATED_FILE(rmtsocket, "1", IBS_CAP_STREAMING_REMOTE),
	GATED_FILE(dtlb_pgsize, "1", IBS_CAP_PAGE_SIZE),
	NULL,
};

#define GATED_DIR(dir, files)                                                                      \
	(&(const struct attribute_group){                                                          \
		.name = dir, .attrs = files, .is_visible = mode_if_capable })

const struct attribute_group *zen_ibs_fetch_groups[] = {
	GATED_DIR("format", fetch_formats),
	GATED_DIR("caps", fetch_caps),
	NULL,
};

const struct attribute_group *zen_ibs_op_groups[] = {
	GATED_DIR("format", op_formats),
	GATED_DIR("caps", op_caps),
	NULL,
};
