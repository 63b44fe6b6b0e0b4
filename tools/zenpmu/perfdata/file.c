// SPDX-License-Identifier: GPL-2.0-only
/* The containers that perf record writes. Source: its perf.data-file-format.txt. */
#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "file-layout.h"
#include "file.h"

#define MAGIC UINT64_C(0x32454c4946524550) /* "PERFILE2", from a little-endian machine */
#define OLD_MAGIC "PERFFILE"
#define FEATURE_BUILD_IDS 2
#define FEATURE_DIRECTORY 24
#define MAX_SECTION_SIZE (16 << 20)

struct file {
	struct recording *recording;
	const char *name;
	int fd;
	uint64_t size;
};

static size_t read_fully(const struct file *file, void *buffer, size_t size)
{
	size_t done = 0;

	while (done < size) {
		ssize_t got = read(file->fd, (char *)buffer + done, size - done);

		if (got < 0)
			err(EXIT_FAILURE, "cannot read %s", file->name);
		if (!got)
			break;
		done += got;
	}
	return done;
}

static void check_section(const struct file *file, struct section section, const char *what)
{
	if (section.offset > file->size || section.size > file->size - section.offset)
		errx(EXIT_FAILURE, "%s is truncated: it has %" PRIu64 " bytes, too few for its %s",
		     file->name, file->size, what);
}

static void go_to(const struct file *file, struct section section, const char *what)
{
	check_section(file, section, what);
	if (lseek(file->fd, section.offset, SEEK_SET) < 0)
		err(EXIT_FAILURE, "cannot read %s", file->name);
}

/* The caller frees the bytes. */
static unsigned char *load(const struct file *file, struct section section, const char *what)
{
	unsigned char *bytes;

	go_to(file, section, what);
	if (section.size > MAX_SECTION_SIZE)
		errx(EXIT_FAILURE, "%s has more than %d MiB of %s", file->name,
		     MAX_SECTION_SIZE >> 20, what);
	bytes = new_array(section.size, 1);
	if (read_fully(file, bytes, section.size) < section.size)
		errx(EXIT_FAILURE, "%s was truncated while being read", file->name);
	return bytes;
}

static struct section section_at(const unsigned char *bytes)
{
	return (struct section){ load_u64(bytes), load_u64(bytes + sizeof(uint64_t)) };
}

static void read_events(const struct file *file, const struct file_header *header)
{
	unsigned char *table = load(file, header->attrs, "events");
	struct cursor entries = { .at = table, .left = header->attrs.size };

	while (entries.left) {
		struct cursor attr = { .at = take(&entries, 1, header->attr_size) };
		struct section place;
		unsigned char *ids;

		if (!attr.at || header->attr_size < sizeof(place))
			recording_damaged(file->recording, "its table of events has a wrong size");
		attr.left = header->attr_size - sizeof(place);
		place = section_at(attr.at + attr.left);
		ids = load(file, place, "event ids");
		recording_add_event(file->recording, attr,
				    (struct cursor){ .at = ids, .left = place.size });
		free(ids);
	}
	free(table);
}

static bool has_feature(const struct file_header *header, unsigned int feature)
{
	return header->features[feature / 64] >> feature % 64 & 1;
}

static void read_features(const struct file *file, const struct file_header *header,
			  const struct consumer *consumer)
{
	struct section entry = { header->data.offset + header->data.size, sizeof(entry) };

	for (unsigned int feature = 0; feature < 8 * sizeof(header->features); feature++) {
		struct section place;
		unsigned char *bytes;
		struct cursor body;

		if (!has_feature(header, feature))
			continue;
		bytes = load(file, entry, "header features");
		place = section_at(bytes);
		free(bytes);
		entry.offset += entry.size;

		check_section(file, place, "header features");
		if (feature == FEATURE_BUILD_IDS ? !consumer->other
						 : !recording_wants_feature(feature))
			continue;
		bytes = load(file, place, "header features");
		body = (struct cursor){ .at = bytes, .left = place.size };
		if (feature == FEATURE_BUILD_IDS)
			stream_read_build_ids(file->recording, consumer, body);
		else
			recording_add_feature(file->recording, feature, body);
		free(bytes);
	}
}

static int is_thread_file(const struct dirent *entry)
{
	return !fnmatch("data.+([0-9])", entry->d_name, FNM_EXTMATCH);
}

/* With --threads, each thread of perf record writes bare records to a file of its own. */
static void read_thread_files(const struct file *file, int directory,
			      const struct consumer *consumer)
{
	const struct recording *recording = file->recording;
	struct dirent **entries;
	int count = scandirat(directory, ".", &entries, is_thread_file, NULL);

	if (count < 0)
		err(EXIT_FAILURE, "cannot list %s", file->name);
	for (int i = 0; i < count; i++)
		free(entries[i]);
	free(entries);

	/* They are numbered from 0. Nothing says how many there were, unless each buffer had one. */
	for (uint64_t i = 0; !i || i < (uint64_t)count ||
			     (recording->has_file_per_buffer && i < recording->nr_buffers);
	     i++) {
		char name[sizeof("data.18446744073709551615")];
		int fd;

		snprintf(name, sizeof(name), "data.%" PRIu64, i);
		fd = openat(directory, name, O_RDONLY);
		if (fd < 0)
			err(EXIT_FAILURE, "%s is incomplete: %s", file->name, name);
		stream_read(file->recording, consumer, fd, STREAM_TO_END);
		close(fd);
	}
}

static void read_sections(struct file *file, int directory, const struct consumer *consumer)
{
	struct file_header header;
	off_t size;

	if (read_fully(file, &header, sizeof(header)) < sizeof(header))
		errx(EXIT_FAILURE, "%s is truncated: it ends inside its header", file->name);
	size = lseek(file->fd, 0, SEEK_END);
	if (size < 0)
		errx(EXIT_FAILURE,
		     "%s is a pipe, but the recording was written as a file: give its name, or record with -o -",
		     file->name);
	file->size = size;
	if (!header.data.size)
		errx(EXIT_FAILURE, "%s is unfinished: perf record still runs, or was killed",
		     file->name);
	if (has_feature(&header, FEATURE_DIRECTORY) && directory < 0)
		errx(EXIT_FAILURE, "%s is one part of a recording: give its directory", file->name);

	check_section(file, header.data, "samples");
	read_events(file, &header);
	read_features(file, &header, consumer);
	stream_start(file->recording, consumer);
	go_to(file, header.data, "samples");
	stream_read(file->recording, consumer, file->fd, header.data.size);
	if (has_feature(&header, FEATURE_DIRECTORY))
		read_thread_files(file, directory, consumer);
}

static void read_container(struct file *file, int directory, const struct consumer *consumer)
{
	struct pipe_header header = { 0 };
	size_t got = read_fully(file, &header, sizeof(header));

	if (!got)
		errx(EXIT_FAILURE, "%s is empty", file->name);
	if (header.magic == __builtin_bswap64(MAGIC))
		errx(EXIT_FAILURE, "%s comes from a machine of the other byte order", file->name);
	if (!memcmp(&header.magic, OLD_MAGIC, sizeof(header.magic)))
		errx(EXIT_FAILURE,
		     "%s is in the first format of perf.data, which has no IBS samples",
		     file->name);
	if (header.magic != MAGIC)
		errx(EXIT_FAILURE,
		     "%s is not a perf.data file: it does not start with PERFILE2 (unpack an archive first)",
		     file->name);
	if (got < sizeof(header))
		errx(EXIT_FAILURE, "%s is truncated: it ends inside its header", file->name);

	if (header.size == sizeof(header)) {
		stream_read(file->recording, consumer, file->fd, STREAM_TO_END);
		stream_start(file->recording, consumer);
	} else if (header.size >= sizeof(header) + sizeof(struct file_header)) {
		read_sections(file, directory, consumer);
	} else {
		recording_damaged(file->recording, "its header has an unknown size");
	}
}

static void await_the_rest(int number)
{
	(void)number;
}

struct input input_open(const char *path)
{
	bool named = strcmp(path, "-");
	struct input input = {
		.name = named ? path : "standard input",
		.fd = named ? open(path, O_RDONLY) : dup(STDIN_FILENO),
		.directory = -1,
	};
	struct stat status;

	if (input.fd < 0 || fstat(input.fd, &status))
		err(EXIT_FAILURE, "cannot open %s", input.name);
	if (isatty(input.fd))
		errx(EXIT_FAILURE, "%s is a terminal, not a recording", input.name);
	if (S_ISDIR(status.st_mode)) {
		input.directory = input.fd;
		input.fd = openat(input.directory, "data", O_RDONLY);
		if (input.fd < 0)
			err(EXIT_FAILURE, "%s is a directory, but not a recording: data", path);
	}
	/* Ctrl-C ends the perf that writes to the pipe. Only a second one ends this program. */
	if (S_ISFIFO(status.st_mode))
		sigaction(SIGINT,
			  &(struct sigaction){ .sa_handler = await_the_rest,
					       .sa_flags = SA_RESETHAND | SA_RESTART },
			  NULL);
	return input;
}

void input_keep(struct input *input)
{
	const struct file pipe = { .name = input->name, .fd = input->fd };
	const char *directory = getenv("TMPDIR") ?: "/var/tmp";
	static char bytes[1 << 16];
	size_t size;
	FILE *copy;

	if (lseek(input->fd, 0, SEEK_CUR) >= 0)
		return;
	input->fd = open(directory, O_TMPFILE | O_RDWR, 0600);
	copy = input->fd < 0 ? NULL : fdopen(dup(input->fd), "w");
	while (copy && (size = read_fully(&pipe, bytes, sizeof(bytes))) &&
	       fwrite(bytes, size, 1, copy))
		continue;
	if (!copy || ferror(copy) || fclose(copy))
		err(EXIT_FAILURE, "cannot keep %s in %s; TMPDIR names another place", input->name,
		    directory);
	close(pipe.fd);
	input->was_read = true;
}

void input_read(struct input *input, struct recording *recording, const struct consumer *consumer)
{
	struct file file = { .recording = recording, .name = input->name, .fd = input->fd };
	struct stat status;

	if (input->was_read && lseek(input->fd, 0, SEEK_SET))
		err(EXIT_FAILURE, "cannot read %s again", input->name);
	input->was_read = true;
	recording->name = input->name;
	read_container(&file, input->directory, consumer);
	if (!fstat(input->fd, &status))
		recording->written_ns = status.st_mtim.tv_sec * NS_PER_S + status.st_mtim.tv_nsec;
}

void input_close(struct input *input)
{
	close(input->fd);
	if (input->directory >= 0)
		close(input->directory);
}
