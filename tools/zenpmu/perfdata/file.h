/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_IBS_FILE_H
#define ZENPMU_IBS_FILE_H

#include "stream.h"

/* A perf.data file, pipe or directory. */
struct input {
	const char *name;
	int fd, directory;
	bool was_read;
};

/* These exit on any fault. "-" is standard input. */
struct input input_open(const char *path);
/* Keeps what comes from a pipe in a temporary file, so that it can be read more than once. */
void input_keep(struct input *input);
void input_read(struct input *input, struct recording *recording, const struct consumer *consumer);
void input_close(struct input *input);

#endif
