/* SPDX-License-Identifier: GPL-2.0-only */
/* Gives addresses their names. All are printable and interned, and none is a guess. */
#ifndef ZENPMU_SYMBOLS_RESOLVER_H
#define ZENPMU_SYMBOLS_RESOLVER_H

#include "lines.h"
#include "perfdata/details.h"

#define UNKNOWN "[unknown]"

struct place {
	const char *symbol; /* OBJECT+OFFSET if there is none */
	const char *object_name;
	const struct object *object; /* NULL if nothing was mapped there, or in a virtual machine */

	/* If lines are asked for. */
	struct source_frame *frames;
	size_t nr_frames;
	const char *line_text; /* FILE:LINE, or OBJECT+OFFSET */
	const char *calls_text; /* each frame with its function, from the innermost on */
};

#define RECENT_ORDER 17

struct known_place {
	uint64_t address, task;
	struct window window;
	const struct place *place;
};

struct resolver {
	struct history history;
	struct search search;
	bool wants_lines, needs_lines; /* the second warns of a file without any */
	bool is_quiet, has_warned_of_trust;
	struct known_place *recent;
	struct tuples places, moved_code;
	/* Most samples may need one of these, and interning takes long. */
	const char *unknown, *kernel;
};

void resolver_init(struct resolver *resolver, const struct sources *sources);
/* After the history has been read. */
void resolver_start(struct resolver *resolver, const struct recording *recording);
/* Sees to it that the names which have been given so far can be given again. */
void resolver_keep(struct resolver *resolver);

/* A @task is from sample_task(). This narrows @window. */
const struct place *resolver_find(struct resolver *resolver, uint64_t task, uint64_t time,
				  uint64_t address, struct window *window);
/* A variable, or else what is mapped there. */
const char *resolver_data(struct resolver *resolver, uint64_t task, uint64_t time,
			  uint64_t address);

static inline struct known_place *recent_place(const struct resolver *resolver, uint64_t task,
					       uint64_t address)
{
	task = task_of_address(task, address);
	return &resolver->recent[(address + (task << 32)) * MIXER >> (64 - RECENT_ORDER)];
}

/* As resolver_find(), from a cache. */
static inline const struct place *resolver_code(struct resolver *resolver, uint64_t task,
						uint64_t time, uint64_t address)
{
	struct known_place *known = recent_place(resolver, task, address);

	task = task_of_address(task, address);
	if (known->address != address || known->task != task || time < known->window.from ||
	    time > known->window.to || !known->place) {
		*known = (struct known_place){ address, task, ALWAYS, NULL };
		known->place = resolver_find(resolver, task, time, address, &known->window);
	}
	return known->place;
}

#endif
