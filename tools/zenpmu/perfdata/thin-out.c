// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/array.h"
#include "cursor.h"
#include "file-layout.h"
#include "thin-out.h"

/* Returns the new end. */
static unsigned char *drop_samples(unsigned char *at, const unsigned char *end,
				   bool (*keeps)(void *, uint64_t), void *state)
{
	struct perf_event_header header;
	unsigned char *kept = at;

	for (; at < end; at += header.size) {
		memcpy(&header, at, sizeof(header));
		if (header.type == PERF_RECORD_SAMPLE &&
		    !keeps(state, load_u64(at + header.size - sizeof(uint64_t))))
			continue;
		kept = (unsigned char *)memmove(kept, at, header.size) + header.size;
	}
	return kept;
}

static void move_features(unsigned char *table, const struct file_header *header, uint64_t gap)
{
	for (size_t word = 0; word < COUNT_OF(header->features); word++) {
		for (int left = __builtin_popcountll(header->features[word]); left; left--) {
			uint64_t offset = load_u64(table) - gap;

			memcpy(table, &offset, sizeof(offset));
			table += sizeof(struct section);
		}
	}
}

void thin_out(const char *path, bool (*keeps)(void *state, uint64_t cgroup), void *state)
{
	int fd = open(path, O_RDWR | O_CLOEXEC);
	off_t size = lseek(fd, 0, SEEK_END);
	unsigned char *file = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	unsigned char *old_end, *new_end;
	struct file_header *header;
	sigset_t all, before;

	if (file == MAP_FAILED)
		err(EXIT_FAILURE, "cannot write %s", path);
	/* Half of this would be no recording. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);

	header = (struct file_header *)(file + sizeof(struct pipe_header));
	old_end = file + header->data.offset + header->data.size;
	new_end = drop_samples(file + header->data.offset, old_end, keeps, state);
	memmove(new_end, old_end, file + size - old_end);
	move_features(new_end, header, old_end - new_end);
	header->data.size -= old_end - new_end;

	if (munmap(file, size) || ftruncate(fd, size - (old_end - new_end)) || close(fd))
		err(EXIT_FAILURE, "cannot write %s", path);
	sigprocmask(SIG_SETMASK, &before, NULL);
}
