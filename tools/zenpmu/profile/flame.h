/* SPDX-License-Identifier: GPL-2.0-only */
/* A tree of named frames with two values each, as a profile and a comparison store it. */
#ifndef ZENPMU_PROFILE_FLAME_H
#define ZENPMU_PROFILE_FLAME_H

#include "base/tuples.h"
#include "profile.h"

#define FLAME_VALUES 2

/* A row of the table. A caller comes before those that it calls. */
struct flame_frame {
	/* Its index plus one, or 0 for a root; and an interned text. */
	uint64_t caller, name;
	/* Of the stacks that end here. */
	double values[FLAME_VALUES];
};

#define NO_FLAME ((struct tuples)TUPLES(2, FLAME_VALUES))

/* Adds @value to the frame, and returns the frame's index plus one. */
uint64_t flame_add(struct tuples *flame, uint64_t caller, const char *name, int which,
		   double value);
/* The smallest frames are left to their callers, if there are too many. It frees the flame. */
json_t *describe_flame(struct tuples *flame);

#endif
