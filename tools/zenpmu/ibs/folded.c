// SPDX-License-Identifier: GPL-2.0-only
/* The input of flame graphs: a line for each stack, from its root on, and then its weight. */
#include <inttypes.h>

#include "base/text.h"
#include "print.h"

static void print_path(const struct tuples *frames, const struct frame *leaf)
{
	const char **names = NULL;
	size_t depth = 0;

	for (const struct frame *frame = leaf; frame;
	     frame = frame->caller ? frame_at(frames, frame->caller - 1) : NULL)
		*append(names, depth) = pointer_of(frame->what);
	while (depth--) {
		for (const char *name = names[depth]; *name; name++)
			putchar_unlocked(*name == ';' ? ':' : *name);
		putchar_unlocked(depth ? ';' : ' ');
	}
	free(names);
}

void print_folded(const struct stacks *stacks)
{
	struct tuples named = stacks_by_name(stacks);

	for (size_t i = 0; i < named.count; i++) {
		const struct frame *frame = frame_at(&named, i);
		uint64_t weight = stacks->latency ? frame->latency : frame->amount.weight;

		if (!weight)
			continue;
		print_path(&named, frame);
		printf("%" PRIu64 "\n", weight);
	}
	tuples_free(&named);
}
