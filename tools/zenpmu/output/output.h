/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_OUTPUT_OUTPUT_H
#define ZENPMU_OUTPUT_OUTPUT_H

#include <stdio.h>

#include "formats.h"

struct format {
	const char *name, *header;
	void (*render)(struct buffer *out, const struct report *report);
	/* A file holds only the newest report. */
	bool replaces;
};

struct output {
	const struct format *format;
	const char *path;
	FILE *stream;
	bool has_started, reader_has_left;
};

/* @path may be NULL. Exits if the format is unknown or the file cannot be written. */
void output_open(struct output *output, const char *format, const char *path);
/* Prints the cause when it returns false, unless the reader has left. */
bool output_write(struct output *output, const struct report *report);

#endif
