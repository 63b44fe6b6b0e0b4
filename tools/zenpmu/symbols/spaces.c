// SPDX-License-Identifier: GPL-2.0-only
#include "elf-file.h"
#include "perfdata/details.h"
#include "spaces.h"

#define HUGE_PAGE_BYTES (2 << 20)
/* The parts of a program lie no further apart than a 32-bit offset reaches. */
#define LARGEST_PROGRAM (UINT64_C(1) << 31)

struct space *space_of(struct history *history, uint32_t pid, uint64_t time, uint64_t address,
		       struct window *window)
{
	return is_kernel_address(address) ? &history->kernel
					  : history_space(history, pid, time, window);
}

static struct mappings *images_of(struct space *space, const struct search *search)
{
	for (size_t i = 0; !space->has_images && i < space->mappings.count; i++) {
		const struct mapping *mapping = &space->mappings.all[i];
		struct mapping image;

		if (mapping->executable && elf_file_open(binary_of(mapping->object, search)) &&
		    elf_file_image_of(mapping, &image))
			mappings_add(&space->images, image);
	}
	space->has_images = true;
	return &space->images;
}

/* With a @search, it looks among the images. */
static const struct mapping *find_in(struct space *space, const struct search *search,
				     uint64_t address, uint64_t time, struct window *window)
{
	const struct mapping *mapping = NULL;
	struct window at_fork = ALWAYS;

	for (; space && !mapping; space = space->parent) {
		mapping = mappings_find(search ? images_of(space, search) : &space->mappings,
					address, time, window);
		time = space->fork_time;
		window = &at_fork;
	}
	return mapping;
}

const struct mapping *space_find(struct space *space, uint64_t address, uint64_t time,
				 struct window *window)
{
	return find_in(space, NULL, address, time, window);
}

/* A program's zeroed variables are anonymous memory inside it. Anything else has taken its place. */
static bool hides(const struct mapping *mapping, const struct mapping *image)
{
	if (!mapping || mapping->time < image->time || mapping->object == image->object)
		return false;
	return mapping->object->kind != OBJECT_MEMORY || mapping->start <= image->start;
}

const struct mapping *space_find_image(struct space *space, const struct search *search,
				       const struct mapping *mapping, uint64_t address,
				       uint64_t time)
{
	const struct mapping *image = find_in(space, search, address, time, &ALWAYS);

	return image && !hides(mapping, image) ? image : NULL;
}

static bool may_be_source(const struct mapping *file, const struct mapping *memory)
{
	return file->object->kind == OBJECT_FILE && file->time <= memory->time &&
	       file->start - memory->start + LARGEST_PROGRAM < 2 * LARGEST_PROGRAM;
}

/*
 * Nothing records an unmapping, so other memory may merely lie where a library once was. Only whole
 * huge pages that lie within the code are taken for a copy of it.
 */
const struct mapping *space_moved_code(struct space *space, const struct search *search,
				       const struct mapping *memory)
{
	struct mapping moved;

	if (!memory->executable ||
	    (!memory->is_hugetlb && (memory->start | memory->end) % HUGE_PAGE_BYTES))
		return NULL;
	for (; space; space = space->parent) {
		for (size_t i = space->mappings.count; i--;) {
			const struct mapping *file = &space->mappings.all[i];

			if (may_be_source(file, memory) &&
			    elf_file_open(binary_of(file->object, search)) &&
			    elf_file_code_at(file, memory, HUGE_PAGE_BYTES, &moved))
				return memcpy(new_array(1, sizeof(moved)), &moved, sizeof(moved));
		}
	}
	return NULL;
}
