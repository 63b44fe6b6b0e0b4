// SPDX-License-Identifier: GPL-2.0-only
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#include "progress.h"
#include "base/util.h"

#define ERASE_LINE "\r\033[K"

static const char *current;
static size_t total_bytes;
static int64_t due_ns;
static bool is_shown;

void progress_add(const char *activity, size_t bytes)
{
	total_bytes = (activity == current ? total_bytes : 0) + bytes;
	current = activity;
	due_ns = due_ns ?: now_ns() + NS_PER_S;
	if (!activity || now_ns() < due_ns)
		return;
	due_ns = now_ns() + NS_PER_S / 4;
	is_shown = isatty(STDERR_FILENO);
	/* The cursor goes back, so that a warning takes the line's place. */
	if (is_shown)
		fprintf(stderr, ERASE_LINE "%s: %zu MB\r", activity, total_bytes / 1000000);
}

void progress_end(void)
{
	if (is_shown)
		fputs(ERASE_LINE, stderr);
	is_shown = false;
}
