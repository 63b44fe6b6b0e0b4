/* SPDX-License-Identifier: GPL-2.0-only */
/* What a process had at an address, with what it has inherited. All give NULL if there is nothing. */
#ifndef ZENPMU_SYMBOLS_SPACES_H
#define ZENPMU_SYMBOLS_SPACES_H

#include "binary.h"

/* These two narrow @window. */
struct space *space_of(struct history *history, uint32_t pid, uint64_t time, uint64_t address,
		       struct window *window);
const struct mapping *space_find(struct space *space, uint64_t address, uint64_t time,
				 struct window *window);
/* The whole program around an address of data. @mapping is what space_find() gives for it. */
const struct mapping *space_find_image(struct space *space, const struct search *search,
				       const struct mapping *mapping, uint64_t address,
				       uint64_t time);
/* If a program has copied its code into the huge pages of @memory: the file in their place. */
const struct mapping *space_moved_code(struct space *space, const struct search *search,
				       const struct mapping *memory);

#endif
