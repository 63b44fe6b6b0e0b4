/* SPDX-License-Identifier: GPL-2.0-only */
/* Gives addresses their names. All are printable and interned, and none is a guess. */
#ifndef ZENPMU_PERFDATA_RESOLVER_H
#define ZENPMU_PERFDATA_RESOLVER_H

#include "elf-file.h"
#include "history.h"

#define UNKNOWN "[unknown]"

struct place {
	const char *symbol; /* OBJECT+OFFSET if there is none */
	const struct object *object; /* NULL if nothing was mapped there */
	struct source_line line; /* if asked for; without a path if there is none */
	const char *line_text; /* FILE:LINE, or OBJECT+OFFSET */
};

#define RECENT_ORDER 17

struct known_place {
	uint64_t address;
	struct window window;
	uint32_t pid;
	uint32_t note; /* the caller's; it starts as 0 */
	const struct place *place;
};

struct resolver {
	struct history history;
	const char *release;
	bool wants_lines, has_warned_of_trust;
	struct known_place *recent;
	struct tuples places;
};

void resolver__init(struct resolver *resolver, const struct sources *sources);
/* After the history has been read. */
void resolver__start(struct resolver *resolver, const struct recording *recording);

/* A variable, or else what is mapped there. */
const char *resolver__data(struct resolver *resolver, uint32_t pid, uint64_t time,
			   uint64_t address);

static inline bool is_kernel_address(uint64_t address)
{
	return address >> 63;
}

/* Asking for this early lets the cache misses of a batch overlap. */
static inline struct known_place *resolver__slot(const struct resolver *resolver, uint32_t pid,
						 uint64_t address)
{
	uint64_t key = address + (is_kernel_address(address) ? 0 : (uint64_t)pid << 32);

	return &resolver->recent[key * MIXER >> (64 - RECENT_ORDER)];
}

void resolver__learn(struct resolver *resolver, struct known_place *known, uint64_t time);

/* Good until the next call. */
static inline struct known_place *resolver__code(struct resolver *resolver, uint32_t pid,
						 uint64_t time, uint64_t address)
{
	struct known_place *known = resolver__slot(resolver, pid, address);

	pid = is_kernel_address(address) ? 0 : pid;
	if (known->address != address || known->pid != pid || time < known->window.from ||
	    time > known->window.to || !known->place) {
		*known = (struct known_place){ address, ALWAYS, pid, .place = NULL };
		resolver__learn(resolver, known, time);
	}
	return known;
}

#endif
