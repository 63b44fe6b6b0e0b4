// SPDX-License-Identifier: GPL-2.0-only
/* Each note has two words, its kind and its id, and a string with its size in front. */
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/text.h"
#include "cursor.h"
#include "notes.h"

#define MAGIC "ZENNOTES"
#define VERSION 1
#define MAX_NOTES_SIZE (256 << 20)

struct footer {
	uint64_t size, version;
	char magic[sizeof(MAGIC) - 1];
};

void notes_set(struct notes *notes, enum note_kind kind, uint64_t id, const char *text)
{
	size_t row = tuples_add(&notes->texts, (uint64_t[]){ kind, id });

	*tuples_extra(&notes->texts, row) = word_of(intern(text));
}

const char *notes_find(const struct notes *notes, enum note_kind kind, uint64_t id)
{
	size_t row = tuples_find(&notes->texts, (uint64_t[]){ kind, id });

	return row == SIZE_MAX ? NULL : pointer_of(*tuples_extra(&notes->texts, row));
}

void notes_read(struct notes *notes, int fd, const char *name)
{
	struct footer footer;
	struct stat status;
	struct cursor rest;
	unsigned char *bytes;
	off_t end;

	if (fstat(fd, &status))
		err(EXIT_FAILURE, "cannot read %s", name);
	end = status.st_size - (off_t)sizeof(footer);
	if (pread(fd, &footer, sizeof(footer), end) != sizeof(footer) ||
	    memcmp(footer.magic, MAGIC, sizeof(footer.magic)))
		return;
	if (footer.version != VERSION)
		errx(EXIT_FAILURE, "%s has notes of format %" PRIu64 ": it needs a later zenpmu",
		     name, footer.version);
	if (footer.size > MAX_NOTES_SIZE || footer.size > (uint64_t)end)
		errx(EXIT_FAILURE, "%s is damaged: its notes have a wrong size", name);

	bytes = new_array(footer.size, 1);
	rest = (struct cursor){ .at = bytes, .left = footer.size };
	if (pread(fd, bytes, footer.size, end - footer.size) != (ssize_t)footer.size)
		err(EXIT_FAILURE, "cannot read %s", name);
	while (rest.left) {
		uint64_t kind = take_u64(&rest), id = take_u64(&rest);

		notes_set(notes, kind, id, take_string(&rest));
	}
	free(bytes);
	if (rest.overrun)
		errx(EXIT_FAILURE, "%s is damaged: its notes are cut short", name);
}

void notes_append(const struct notes *notes, const char *path)
{
	struct footer footer = { .version = VERSION };
	FILE *file = fopen(path, "ae");

	if (!file)
		err(EXIT_FAILURE, "cannot write %s", path);
	for (size_t i = 0; i < notes->texts.count; i++) {
		const char *text = pointer_of(*tuples_extra(&notes->texts, i));
		uint32_t size = strlen(text) + 1;

		footer.size += fwrite(tuples_row(&notes->texts, i), 1, 2 * sizeof(uint64_t), file);
		footer.size += fwrite(&size, 1, sizeof(size), file);
		footer.size += fwrite(text, 1, size, file);
	}
	memcpy(footer.magic, MAGIC, sizeof(footer.magic));
	if (!fwrite(&footer, sizeof(footer), 1, file) || ferror(file) || fclose(file))
		err(EXIT_FAILURE, "cannot write %s", path);
}
