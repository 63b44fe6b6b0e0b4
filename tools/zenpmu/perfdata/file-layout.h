/* SPDX-License-Identifier: GPL-2.0-only */
/* The headers of perf's files. Source: its perf.data-file-format.txt. */
#ifndef ZENPMU_PERFDATA_FILE_LAYOUT_H
#define ZENPMU_PERFDATA_FILE_LAYOUT_H

#include <stdint.h>

struct section {
	uint64_t offset, size;
};

struct pipe_header {
	uint64_t magic, size;
};

/* What a file has after that. A table after the data has a section for each feature. */
struct file_header {
	uint64_t attr_size;
	struct section attrs, data, event_types;
	uint64_t features[4];
};

#endif
