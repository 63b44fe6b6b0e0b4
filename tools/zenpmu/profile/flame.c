// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>
#include <sys/param.h>

#include "base/array.h"
#include "base/text.h"
#include "flame.h"

#define MOST_FRAMES 12000

static struct flame_frame *frames_of(const struct tuples *flame)
{
	return (struct flame_frame *)flame->rows;
}

uint64_t flame_add(struct tuples *flame, uint64_t caller, const char *name, int which, double value)
{
	size_t index = tuples_add(flame, (uint64_t[]){ caller, word_of(name) });

	frames_of(flame)[index].values[which] += value;
	return index + 1;
}

/* For each frame with its callees: the larger of its shares of the two values. To be freed. */
static double *sizes_of(const struct tuples *flame)
{
	double *sizes = new_array(flame->count, sizeof(*sizes));

	for (int which = 0; which < FLAME_VALUES; which++) {
		double *sums = new_array(flame->count + 1, sizeof(*sums));

		for (size_t i = flame->count; i--;) {
			sums[i + 1] += frames_of(flame)[i].values[which];
			sums[frames_of(flame)[i].caller] += sums[i + 1];
		}
		for (size_t i = 0; i < flame->count; i++)
			sizes[i] = MAX(sizes[i], sums[i + 1] / (*sums ?: 1));
		free(sums);
	}
	return sizes;
}

static int largest_first(const void *left, const void *right)
{
	return COMPARE(*(const double *)right, *(const double *)left);
}

static double largest_left_out(const double *sizes, size_t count)
{
	double *sorted, size;

	if (count <= MOST_FRAMES)
		return 0;
	sorted = memcpy(new_array(count, sizeof(*sorted)), sizes, count * sizeof(*sorted));
	sort_array(sorted, count, largest_first);
	size = sorted[MOST_FRAMES];
	free(sorted);
	return size;
}

json_t *describe_flame(struct tuples *flame)
{
	double *sizes = sizes_of(flame), bound = largest_left_out(sizes, flame->count);
	uint64_t *homes = new_array(flame->count + 1, sizeof(*homes));
	struct tuples kept = NO_FLAME, names = TUPLES(1, 0);
	json_t *texts = json_array(), *rows = json_array();

	for (size_t i = 0; i < flame->count; i++) {
		const struct flame_frame *frame = &frames_of(flame)[i];

		homes[i + 1] = homes[frame->caller];
		if (!sizes[i])
			continue;
		if (sizes[i] > bound)
			homes[i + 1] = flame_add(&kept, homes[frame->caller],
						 pointer_of(frame->name), 0, 0);
		else if (!frame->caller)
			homes[i + 1] = flame_add(&kept, 0, "[other threads]", 0, 0);
		for (int which = 0; which < FLAME_VALUES; which++)
			frames_of(&kept)[homes[i + 1] - 1].values[which] += frame->values[which];
	}
	for (const struct flame_frame *frame = frames_of(&kept);
	     kept.count && frame < frames_of(&kept) + kept.count; frame++) {
		size_t name = tuples_add(&names, &frame->name);

		if (name == json_array_size(texts))
			json_array_append_new(texts, json_string(pointer_of(frame->name)));
		json_array_append_new(rows, json_pack("[iiff]", (int)frame->caller - 1, (int)name,
						      frame->values[0], frame->values[1]));
	}
	free(sizes);
	free(homes);
	tuples_free(&kept);
	tuples_free(&names);
	tuples_free(flame);
	return json_pack("{s:o, s:o}", "names", texts, "frames", rows);
}
