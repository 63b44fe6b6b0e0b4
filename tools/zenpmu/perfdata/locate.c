// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/text.h"
#include "locate.h"

#define DEBUG_FILES "/usr/lib/debug"
#define LONGEST_BUILD_ID 20 /* perf records no more */

int open_regular(const char *path)
{
	struct stat status;

	if (stat(path, &status))
		return -1;
	errno = ENOEXEC;
	return S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY) : -1;
}

/* Older recordings fill a short id up with zeros, so those do not count. */
const char *build_id_text(const unsigned char *bytes, size_t size)
{
	char text[2 * LONGEST_BUILD_ID + 1] = "";

	if (size > LONGEST_BUILD_ID)
		size = LONGEST_BUILD_ID;
	while (size >= sizeof(uint32_t) && !memcmp(bytes + size - 4, "\0\0\0", sizeof(uint32_t)))
		size -= sizeof(uint32_t);
	for (size_t i = 0; i < size; i++)
		sprintf(text + 2 * i, "%02x", bytes[i]);
	return size ? intern(text) : NULL;
}

const char *cached_path(const struct object *object, const char *file)
{
	const char *symfs = object->sources->symfs, *id = object->build_id ?: "--";

	return interned("%s/.debug/.build-id/%.2s/%s/%s", *symfs ? symfs : getenv("HOME") ?: "", id,
		       id + 2, file);
}

static const char *build_id_in(Elf *elf)
{
	const void *bytes;
	ssize_t size = dwelf_elf_gnu_build_id(elf, &bytes);

	return size > 0 ? build_id_text(bytes, size) : NULL;
}

/* Any build will do if @build_id is NULL. */
static int open_build(const char *path, const char *build_id, const char **trouble)
{
	int fd = open_regular(path);
	Elf *elf;

	*trouble = NULL;
	if (fd < 0) {
		*trouble = errno == ENOEXEC ? "it is not a regular file" : strerror(errno);
		return -1;
	}
	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	if (!elf || elf_kind(elf) != ELF_K_ELF)
		*trouble = "it is not an ELF file";
	else if (build_id && build_id != build_id_in(elf))
		*trouble = "its build id differs from the recorded one";
	elf_end(elf);
	if (!*trouble)
		return fd;
	close(fd);
	return -1;
}

/* The trouble is that of the first path. The others are tried only if a build id can confirm them. */
static int open_first(struct object *object, const char *const *paths, size_t count)
{
	const char *trouble;
	int fd = -1;

	for (size_t i = 0; fd < 0 && i < (object->build_id ? count : 1); i++) {
		object->file = paths[i];
		fd = open_build(paths[i], object->build_id, i ? &trouble : &object->trouble);
	}
	return fd;
}

int locate_object(struct object *object)
{
	const char *const paths[] = {
		interned("%s%s", object->sources->symfs, object->path),
		cached_path(object, *object->path == '/' ? "elf" : "vdso"),
		interned("/proc/%u/root%s", object->pid, object->path),
	};

	/* A name such as [vdso] is not one in the current directory. */
	if (*object->path != '/')
		return open_first(object, paths + 1, 1);
	return open_first(object, paths, COUNT_OF(paths) - !!*object->sources->symfs);
}

int locate_vmlinux(struct object *object, const char *release)
{
	const char *symfs = object->sources->symfs;
	const char *const paths[] = {
		interned("%s" DEBUG_FILES "/lib/modules/%s/vmlinux", symfs, release),
		interned("%s" DEBUG_FILES "/boot/vmlinux-%s", symfs, release),
		interned("%s/lib/modules/%s/build/vmlinux", symfs, release),
		cached_path(object, "elf"),
	};

	return object->build_id ? open_first(object, paths, COUNT_OF(paths)) : -1;
}

int locate_debug_file(const struct object *object, const char *build_id, const char *link)
{
	const char *symfs = object->sources->symfs, *path = object->path, *trouble;
	int directory = (strrchr(path, '/') ?: path) - path, fd = -1;
	const char *const paths[] = {
		interned("%s" DEBUG_FILES "/.build-id/%.2s/%s.debug", symfs, build_id,
			 build_id + 2),
		cached_path(object, "debug"),
		interned("%s" DEBUG_FILES "%s.debug", symfs, path),
		interned("%s" DEBUG_FILES "%.*s/%s", symfs, directory, path, link),
		interned("%s%.*s/.debug/%s", symfs, directory, path, link),
		interned("%s%.*s/%s", symfs, directory, path, link),
	};

	for (size_t i = 0; fd < 0 && i < COUNT_OF(paths); i++)
		fd = open_build(paths[i], build_id, &trouble);
	return fd;
}
