// SPDX-License-Identifier: GPL-2.0-only
/* Sends reports to a stream, or replaces a file with each. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/util.h"
#include "output.h"

static const struct format formats[] = {
	{ "table", "", put_tables, false },
	{ "csv", CSV_HEADER, put_csv_report, false },
	{ "json", "", put_json_report, false },
	{ "prometheus", "", put_prometheus, true },
};

static void print_report(FILE *file, const struct format *format, const struct report *report)
{
	static struct buffer text;

	text.length = 0;
	format->render(&text, report);
	if (text.length)
		fwrite(text.text, 1, text.length, file);
}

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
	draft = formatted("%s.XXXXXX", output->path);
	fd = mkstemp(draft);
	if (fd >= 0) {
		file = check_allocation(fdopen(fd, "w"));
		if (report)
			print_report(file, output->format, report);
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
	struct stat status;
	int fd;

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
	/* The last results stay until there are new ones. */
	fd = path ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, DEFFILEMODE) : STDOUT_FILENO;
	output->stream = fd < 0 ? NULL : fdopen(fd, "w");
	if (!output->stream)
		err(EXIT_FAILURE, "cannot write %s", path ?: "the output");
	setbuf(output->stream, NULL);
}

static bool start_stream(struct output *output)
{
	output->has_started = true;
	/* A device or a pipe has nothing to cut. */
	if (output->path && ftruncate(fileno(output->stream), 0) && errno != EINVAL)
		return false;
	return fputs(output->format->header, output->stream) != EOF;
}

bool output_write(struct output *output, const struct report *report)
{
	if (!output->stream)
		return replace_file(output, report);
	if (output->has_started || start_stream(output)) {
		print_report(output->stream, output->format, report);
		if (!fflush(output->stream) && !ferror(output->stream))
			return true;
	}
	output->reader_has_left = errno == EPIPE;
	if (!output->reader_has_left)
		warn("cannot write %s", output->path ?: "the output");
	return false;
}
