// SPDX-License-Identifier: GPL-2.0-only
#include <elfutils/libdwelf.h>
#include <errno.h>
#include <linux/fs.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/text.h"
#include "cache.h"
#include "files.h"
#include "kallsyms.h"
#include "locate.h"

#define DEBUG_FILES "/usr/lib/debug"

/* What the file must be. Zeros demand nothing. */
struct identity {
	const char *build_id;
	uint64_t inode, generation;
	uint32_t crc;
};

static const char *build_id_in(Elf *elf)
{
	const void *bytes;
	ssize_t size = dwelf_elf_gnu_build_id(elf, &bytes);

	return size > 0 ? build_id_text(bytes, size) : NULL;
}

/*
 * The device says nothing: overlayfs and btrfs give another than the kernel records. overlayfs
 * may also put its layer into the inode's upper bits.
 */
static bool has_inode(int fd, const struct identity *wanted)
{
	struct stat status;
	long generation = 0;

	if (fstat(fd, &status) || (uint32_t)status.st_ino != (uint32_t)wanted->inode)
		return false;
	return !wanted->generation || ioctl(fd, FS_IOC_GETVERSION, &generation) ||
	       (uint32_t)generation == (uint32_t)wanted->generation;
}

static const char *fault_of(int fd, const struct identity *wanted)
{
	const char *fault = NULL;
	Elf *elf;

	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	if (!elf || elf_kind(elf) != ELF_K_ELF)
		fault = "it is not an ELF file";
	else if (wanted->build_id && wanted->build_id != build_id_in(elf))
		fault = "its build id differs from the recorded one";
	else if ((wanted->inode && !has_inode(fd, wanted)) ||
		 (wanted->crc && wanted->crc != crc_of(fd)))
		fault = "the file at that path is not the recorded one";
	elf_end(elf);
	return fault;
}

/* Takes @fd, with the errno of a failed open. @trouble may be NULL. */
static int checked(int fd, const struct identity *wanted, const char **trouble)
{
	const char *fault = fd >= 0	       ? fault_of(fd, wanted)
			    : errno == ENOEXEC ? "it is not a regular file"
					       : strerror(errno);

	if (trouble)
		*trouble = fault;
	if (fault && fd >= 0)
		close(fd);
	return fault ? -1 : fd;
}

/* It is a part of the kernel, and a 32-bit program has another. */
static int own_vdso(const struct binary *binary)
{
	const Elf64_Ehdr *header = pointer_of(getauxval(AT_SYSINFO_EHDR));
	const struct mapping *kernel = history_kernel(binary->search->history);
	const char *build_id = kernel ? kernel->object->build_id : NULL;
	struct utsname running;
	int fd;

	uname(&running);
	if (!header || strcmp(binary->object->path, "[vdso]") ||
	    (build_id ? build_id != running_build_id()
		      : strcmp(binary->search->release, running.release)))
		return -1;
	fd = memfd_create("vdso", MFD_CLOEXEC);
	if (write(fd, header, header->e_shoff + header->e_shnum * header->e_shentsize) < 0)
		err(EXIT_FAILURE, "cannot copy the vDSO");
	return fd;
}

static int from_cache(const struct binary *binary)
{
	const struct object *object = binary->object;
	const struct identity wanted = { .build_id = object->build_id };
	const char *id = object->build_id
				 ?: notes_find(&binary->search->history->notes, NOTE_COPY,
					       copy_note_id(object));
	const char *file = *object->path == '/' ? "elf" : "vdso";

	if (!id || strlen(id) < 2 || strspn(id, "0123456789abcdef") < strlen(id))
		return -1;
	return checked(open_regular(cached_path(binary->search->sources, id, file)), &wanted, NULL);
}

static int from_processes(struct binary *binary, const struct identity *wanted)
{
	const char *path = binary->object->path;
	size_t count;
	uint32_t *pids = history_processes(binary->object, &count);
	int fd = -1;

	for (size_t i = 0; fd < 0 && i < count; i++) {
		fd = checked(open_mapped(pids[i], path), wanted, NULL);
		/* Without an identity, only the mapping itself shows that it is this process's. */
		if (fd < 0 && (wanted->build_id || wanted->inode))
			fd = checked(open_in_process(pids[i], path_before_deletion(path)), wanted,
				     NULL);
		if (fd >= 0)
			binary->process = pids[i];
	}
	free(pids);
	return fd;
}

/* A process that still runs comes first, since its debug files are found through it too. */
int locate_object(struct binary *binary)
{
	const struct object *object = binary->object;
	const char *symfs = binary->search->sources->symfs, *path = object->path;
	struct identity wanted = { .build_id = object->build_id };
	int fd = -1;

	/* A name such as [vdso] is not one in the current directory. */
	if (*path != '/') {
		binary->trouble = "it is that of another kernel";
		fd = from_cache(binary);
		return fd >= 0 ? fd : checked(own_vdso(binary), &wanted, NULL);
	}
	if (!object->build_id && !*symfs)
		wanted = (struct identity){ .inode = object->inode,
					    .generation = object->generation };
	if (!object->build_id)
		fd = from_cache(binary);
	if (fd < 0 && !*symfs)
		fd = from_processes(binary, &wanted);
	if (fd >= 0)
		return fd;

	if (wanted.build_id || wanted.inode)
		path = path_before_deletion(path);
	fd = checked(open_regular(interned("%s%s", symfs, path)), &wanted, &binary->trouble);
	binary->is_on_trust = fd >= 0 && !object->build_id;
	return fd >= 0 ? fd : from_cache(binary);
}

/* Each path is tried as the binary's process sees it, and then here. */
static int open_first(const struct binary *binary, const char *const *paths, size_t count,
		      const struct identity *wanted)
{
	const struct sources *sources = binary->search->sources;
	int fd = -1;

	for (size_t i = 0; fd < 0 && i < count; i++) {
		if (binary->process)
			fd = checked(open_in_process(binary->process, paths[i]), wanted, NULL);
		if (fd < 0)
			fd = checked(open_regular(interned("%s%s", sources->symfs, paths[i])),
				     wanted, NULL);
	}
	return fd;
}

int locate_vmlinux(struct binary *binary)
{
	const struct identity wanted = { .build_id = binary->object->build_id };
	const char *release = binary->search->release;
	const char *const paths[] = {
		interned(DEBUG_FILES "/lib/modules/%s/vmlinux", release),
		interned(DEBUG_FILES "/boot/vmlinux-%s", release),
		interned("/lib/modules/%s/build/vmlinux", release),
	};
	int fd = wanted.build_id ? open_first(binary, paths, COUNT_OF(paths), &wanted) : -1;

	if (fd >= 0 || !wanted.build_id)
		return fd;
	return checked(open_regular(cached_path(binary->search->sources, wanted.build_id, "elf")),
		       &wanted, NULL);
}

static const char *path_by_id(const char *build_id)
{
	return interned(DEBUG_FILES "/.build-id/%.2s/%s.debug", build_id, build_id + 2);
}

int locate_debug_file(const struct binary *binary, const char *build_id, const char *link,
		      uint32_t crc)
{
	const struct identity wanted = { build_id, .crc = build_id ? 0 : crc };
	const char *path = path_before_deletion(binary->object->path);
	int directory = (strrchr(path, '/') ?: path) - path, fd;
	const char *const paths[] = {
		path_by_id(build_id ?: "--"),
		interned(DEBUG_FILES "%s.debug", path),
		interned(DEBUG_FILES "%.*s/%s", directory, path, link),
		interned("%.*s/.debug/%s", directory, path, link),
		interned("%.*s/%s", directory, path, link),
	};

	if (!build_id && !crc)
		return -1;
	fd = open_first(binary, paths, COUNT_OF(paths), &wanted);
	if (fd >= 0 || !build_id)
		return fd;
	return checked(open_regular(cached_path(binary->search->sources, build_id, "debug")),
		       &wanted, NULL);
}

int locate_shared_debug_file(const struct binary *binary, const char *build_id, const char *link)
{
	const char *const paths[] = {
		path_by_id(build_id),
		*link == '/' ? link : interned(DEBUG_FILES "/.dwz/%s", basename(link)),
	};

	return open_first(binary, paths, COUNT_OF(paths),
			  &(struct identity){ .build_id = build_id });
}
