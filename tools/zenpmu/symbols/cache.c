// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/text.h"
#include "cache.h"

static unsigned char block[1 << 16];

const char *cached_path(const struct sources *sources, const char *build_id, const char *file)
{
	const char *id = build_id ?: "--";

	return interned("%s/.debug/.build-id/%.2s/%s/%s",
			*sources->symfs ? sources->symfs : getenv("HOME") ?: "", id, id + 2, file);
}

uint32_t crc_of(int fd)
{
	uint32_t crc = 0;

	for (ssize_t got, at = 0; (got = pread(fd, block, sizeof(block), at)) > 0; at += got)
		crc = crc32(crc, block, got);
	return crc;
}

const char *checksum_of(int fd)
{
	return interned("%08" PRIx32 "%016" PRIx64, crc_of(fd), (uint64_t)lseek(fd, 0, SEEK_END));
}

uint64_t copy_note_id(const struct object *object)
{
	return (object->inode ^ object->generation << 32) * MIXER ^
	       crc32(0, (const unsigned char *)object->path, strlen(object->path));
}

/* The copies may be of what only their owner may read. */
static void make_parents(const char *path)
{
	char *copy = xstrdup(path);

	for (char *slash = copy; (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		mkdir(copy, 0700);
	}
	free(copy);
}

static bool copy_to(const char *path, int from)
{
	char *draft = formatted("%s.XXXXXX", path);
	int to = mkostemp(draft, O_CLOEXEC), error;
	ssize_t got = 0, at = 0;
	bool is_done;

	while (to >= 0 && (got = pread(from, block, sizeof(block), at)) > 0 &&
	       write(to, block, got) == got)
		at += got;
	is_done = to >= 0 && !close(to) && !got && !rename(draft, path);
	error = errno;
	unlink(draft);
	free(draft);
	errno = error;
	return is_done;
}

/* perf wants a link to a directory whose path ends in the object's name and the build id. */
void cache_add(const struct object *object, const char *build_id, const char *file, int fd)
{
	const struct sources own = { .symfs = "" };
	const char *path = cached_path(&own, build_id, file);
	const char *link = interned("%.*s", (int)(strlen(path) - strlen(file) - 1), path);
	const char *name = *object->name == '/' && !strstr(object->name, "..") ? object->name + 1
									       : object->short_name;

	if (!access(path, F_OK))
		return;
	make_parents(interned("%.*s/../../%s/%s/", (int)(strrchr(link, '/') - link), link, name,
			      build_id));
	if ((symlink(interned("../../%s/%s", name, build_id), link) && errno != EEXIST) ||
	    !copy_to(path, fd))
		warn("cannot keep %s in %s", object->name, printable(link));
}
