// SPDX-License-Identifier: GPL-2.0-only
/* Sends reports to a stream, or replaces a file with each. */
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "export.h"
#include "output.h"
#include "table.h"
#include "util.h"

#define BUFFER_SIZE 65536

static const struct format formats[] = {
	{ "table", "", table_print, false },
	{ "csv", CSV_HEADER, export_csv, false },
	{ "json", "", export_json, false },
	{ "prometheus", "", export_prometheus, true },
};

/*
 * node_exporter reads *.prom, so it never sees the draft. Without a @report this only tries
 * whether a draft can be made.
 */
static bool replace_file(const struct output *output, const struct report *report)
{
	mode_t mask = umask(0);
	bool done = false;
	char *draft;
	FILE *file;
	int fd;

	umask(mask);
	need(asprintf(&draft, "%s.XXXXXX", output->path) < 0 ? NULL : draft);
	fd = mkstemp(draft);
	if (fd >= 0) {
		file = need(fdopen(fd, "w"));
		if (report)
			output->format->print(file, report);
		done = !fchmod(fd, DEFFILEMODE & ~mask) && !ferror(file);
		done = !fclose(file) && done && (!report || !rename(draft, output->path));
	}
	if (!done)
		warn("cannot write %s", output->path);
	if (fd >= 0 && (!done || !report))
		unlink(draft);
	free(draft);
	return done;
}

void output_open(struct output *output, const char *format, const char *path)
{
	static char buffer[BUFFER_SIZE];
	struct stat status;

	*output = (struct output){ .path = path };
	for (size_t i = 0; i < COUNT_OF(formats); i++) {
		if (!strcmp(format, formats[i].name))
			output->format = &formats[i];
	}
	if (!output->format)
		errx(EXIT_USAGE, "--format takes table, csv, json or prometheus, not '%s'", format);
	if (path && !*path)
		errx(EXIT_USAGE, "--output needs a file name");

	if (path && output->format->replaces) {
		if (!lstat(path, &status) && !S_ISREG(status.st_mode))
			errx(EXIT_FAILURE, "will not replace %s: it is not a regular file", path);
		if (!replace_file(output, NULL))
			exit(EXIT_FAILURE);
		return;
	}
	output->stream = path ? fopen(path, "we") : stdout;
	if (!output->stream)
		err(EXIT_FAILURE, "cannot write %s", path);
	setvbuf(output->stream, buffer, _IOFBF, sizeof(buffer));
	fputs(output->format->header, output->stream);
}

bool output_write(struct output *output, const struct report *report)
{
	if (!output->stream)
		return replace_file(output, report);
	output->format->print(output->stream, report);
	if (!fflush(output->stream) && !ferror(output->stream))
		return true;
	warn("cannot write %s", output->path ?: "the output");
	return false;
}
