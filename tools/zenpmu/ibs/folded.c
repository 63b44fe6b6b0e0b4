// SPDX-License-Identifier: GPL-2.0-only
/* The input of flame graphs: a line for each stack, from its root on, and then its weight. */
#include <inttypes.h>

#include "base/text.h"
#include "perfdata/resolver.h"
#include "stacks.h"

static const char *name_of(const struct frame *frame)
{
	const struct place *place = pointer_of(frame->what);

	if (!frame->caller)
		return pointer_of(frame->what);
	if (!place->object || place->object->kind == OBJECT_FILE ||
	    place->object->kind == OBJECT_MEMORY)
		return place->symbol;
	return interned("%s_[%c]", place->symbol, place->object->kind == OBJECT_JIT ? 'j' : 'k');
}

static void print_path(const struct tuples *frames, const struct frame *frame)
{
	if (frame->caller) {
		print_path(frames, frame_at(frames, frame->caller - 1));
		putchar(';');
	}
	for (const char *name = pointer_of(frame->what); *name; name++)
		putchar_unlocked(*name == ';' ? ':' : *name);
}

/* Frames of one function become one. A caller always comes before those that it calls. */
void print_folded(const struct tuples *frames, const char *weight)
{
	size_t *merged = new_array(frames->count, sizeof(*merged));
	struct tuples named = TUPLES(2, 2);

	for (size_t i = 0; i < frames->count; i++) {
		const struct frame *frame = frame_at(frames, i);
		const uint64_t key[] = { frame->caller ? merged[frame->caller - 1] + 1 : 0,
					 word_of(name_of(frame)) };

		merged[i] = tuples__add(&named, key);
		frame_at(&named, merged[i])->weight += weight ? frame->weight : frame->samples;
	}
	for (size_t i = 0; i < named.count; i++) {
		if (!frame_at(&named, i)->weight)
			continue;
		print_path(&named, frame_at(&named, i));
		printf(" %" PRIu64 "\n", frame_at(&named, i)->weight);
	}
	tuples__free(&named);
	free(merged);
}
