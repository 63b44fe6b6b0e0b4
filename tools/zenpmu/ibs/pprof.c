// SPDX-License-Identifier: GPL-2.0-only
/* pprof's profile: one gzipped protocol buffer. The numbers of the fields are its profile.proto's. */
#include <zlib.h>

#include "base/text.h"
#include "print.h"

enum { WIRE_NUMBER, WIRE_BYTES = 2 };
enum {
	PROFILE_TYPE = 1,
	PROFILE_SAMPLE,
	PROFILE_MAPPING,
	PROFILE_LOCATION,
	PROFILE_FUNCTION,
	PROFILE_STRING,
	PROFILE_TIME = 9,
	PROFILE_DURATION,
	PROFILE_PERIOD_TYPE,
	PROFILE_PERIOD
};
enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_LOCATION = 1, SAMPLE_VALUE, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_TEXT };
enum {
	MAPPING_ID = 1,
	MAPPING_FILE = 5,
	MAPPING_BUILD_ID,
	MAPPING_HAS_FUNCTIONS,
	MAPPING_HAS_FILES,
	MAPPING_HAS_LINES,
	MAPPING_HAS_INLINED_FRAMES
};
enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_FILE = 4 };

struct message {
	unsigned char *bytes;
	size_t size;
};

/* Each table gives its rows their numbers. An entry goes into the profile when it is first used. */
struct profile {
	struct message all;
	struct tuples strings, mappings, functions, locations;
};

static void put_varint(struct message *message, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		*append(message->bytes, message->size) = value | 0x80;
	*append(message->bytes, message->size) = value;
}

static void put_number(struct message *message, int field, uint64_t value)
{
	put_varint(message, field << 3 | WIRE_NUMBER);
	put_varint(message, value);
}

static void put_bytes(struct message *message, int field, const void *bytes, size_t size)
{
	put_varint(message, field << 3 | WIRE_BYTES);
	put_varint(message, size);
	for (size_t i = 0; i < size; i++)
		*append(message->bytes, message->size) = ((const unsigned char *)bytes)[i];
}

/* Takes @part. */
static void put_message(struct message *message, int field, struct message part)
{
	put_bytes(message, field, part.bytes, part.size);
	free(part.bytes);
}

/* Ids start at 1. */
static bool is_new(struct tuples *table, const uint64_t *key, uint64_t *id)
{
	size_t count = table->count;

	*id = tuples_add(table, key) + 1;
	return table->count > count;
}

static uint64_t string_for(struct profile *profile, const char *text)
{
	uint64_t id;

	text = intern(text ?: "");
	if (is_new(&profile->strings, (uint64_t[]){ word_of(text) }, &id))
		put_bytes(&profile->all, PROFILE_STRING, text, strlen(text));
	return id - 1;
}

static uint64_t mapping_for(struct profile *profile, const struct object *object)
{
	struct message mapping = { 0 };
	uint64_t id;

	if (!is_new(&profile->mappings, (uint64_t[]){ word_of(object) }, &id))
		return id;
	put_number(&mapping, MAPPING_ID, id);
	put_number(&mapping, MAPPING_FILE, string_for(profile, object->name));
	put_number(&mapping, MAPPING_BUILD_ID, string_for(profile, object->build_id));
	/* Or pprof would look for names itself. */
	for (int field = MAPPING_HAS_FUNCTIONS; field <= MAPPING_HAS_INLINED_FRAMES; field++)
		put_number(&mapping, field, true);
	put_message(&profile->all, PROFILE_MAPPING, mapping);
	return id;
}

static uint64_t function_for(struct profile *profile, const char *name, const char *path)
{
	struct message function = { 0 };
	uint64_t id;

	if (!is_new(&profile->functions, (uint64_t[]){ word_of(name), word_of(path) }, &id))
		return id;
	put_number(&function, FUNCTION_ID, id);
	put_number(&function, FUNCTION_NAME, string_for(profile, name));
	put_number(&function, FUNCTION_FILE, string_for(profile, path));
	put_message(&profile->all, PROFILE_FUNCTION, function);
	return id;
}

static void put_line(struct profile *profile, struct message *location, const struct place *place,
		     const struct source_frame *frame)
{
	struct message line = { 0 };

	put_number(&line, LINE_FUNCTION,
		   function_for(profile, frame->function ?: place->symbol, frame->path));
	put_number(&line, LINE_NUMBER, frame->line);
	put_message(location, LOCATION_LINE, line);
}

static uint64_t location_for(struct profile *profile, const struct place *place)
{
	struct message location = { 0 };
	uint64_t id;

	if (!is_new(&profile->locations, (uint64_t[]){ word_of(place) }, &id))
		return id;
	put_number(&location, LOCATION_ID, id);
	if (place->object)
		put_number(&location, LOCATION_MAPPING, mapping_for(profile, place->object));
	for (size_t i = 0; i < place->nr_frames; i++)
		put_line(profile, &location, place, &place->frames[i]);
	if (!place->nr_frames)
		put_line(profile, &location, place, &(struct source_frame){});
	put_message(&profile->all, PROFILE_LOCATION, location);
	return id;
}

static void put_type(struct profile *profile, int field, const char *name, const char *unit)
{
	struct message type = { 0 };

	put_number(&type, TYPE_NAME, string_for(profile, name));
	put_number(&type, TYPE_UNIT, string_for(profile, unit));
	put_message(&profile->all, field, type);
}

static void put_sample(struct profile *profile, const struct tuples *frames,
		       const struct frame *frame, bool has_latency)
{
	struct message sample = { 0 }, label = { 0 };

	put_number(&sample, SAMPLE_VALUE, frame->amount.samples);
	put_number(&sample, SAMPLE_VALUE, frame->amount.weight);
	if (has_latency)
		put_number(&sample, SAMPLE_VALUE, frame->latency);
	for (; frame->caller; frame = frame_at(frames, frame->caller - 1))
		put_number(&sample, SAMPLE_LOCATION,
			   location_for(profile, pointer_of(frame->what)));
	put_number(&label, LABEL_KEY, string_for(profile, "comm"));
	put_number(&label, LABEL_TEXT, string_for(profile, pointer_of(frame->what)));
	put_message(&sample, SAMPLE_LABEL, label);
	put_message(&profile->all, PROFILE_SAMPLE, sample);
}

/* Samples have the time since boot, so the recording is taken to end when its file was written. */
static void put_times(struct profile *profile, const struct stacks *stacks,
		      const struct recording *recording)
{
	uint64_t duration_ns =
		stacks->last_time > stacks->first_time ? stacks->last_time - stacks->first_time : 0;

	put_number(&profile->all, PROFILE_TIME, recording->written_ns - duration_ns);
	put_number(&profile->all, PROFILE_DURATION, duration_ns);
}

void write_pprof(const struct stacks *stacks, const struct recording *recording, const char *path)
{
	const char *basis = recording_basis(recording, stacks->unit);
	const struct tuples *frames = &stacks->frames;
	struct amount total = {};
	struct profile profile = { .strings = TUPLES(1, 0),
				   .mappings = TUPLES(1, 0),
				   .functions = TUPLES(2, 0),
				   .locations = TUPLES(1, 0) };
	gzFile file;

	/* The first string must be empty, and the last type is the one that pprof shows. */
	string_for(&profile, "");
	put_type(&profile, PROFILE_TYPE, "samples", "count");
	put_type(&profile, PROFILE_TYPE, basis, "count");
	if (stacks->latency)
		put_type(&profile, PROFILE_TYPE, stacks->latency->name, "cycles");
	for (size_t i = 0; i < frames->count; i++) {
		amount_add(&total, frame_at(frames, i)->amount);
		if (frame_at(frames, i)->amount.samples)
			put_sample(&profile, frames, frame_at(frames, i), stacks->latency);
	}
	put_times(&profile, stacks, recording);
	put_type(&profile, PROFILE_PERIOD_TYPE, basis, "count");
	put_number(&profile.all, PROFILE_PERIOD, total.weight / (total.samples ?: 1));
	file = gzopen(path, "wb");
	if (!file || !gzfwrite(profile.all.bytes, profile.all.size, 1, file) ||
	    gzclose(file) != Z_OK)
		err(EXIT_FAILURE, "cannot write %s", path);
	free(profile.all.bytes);
	tuples_free(&profile.strings);
	tuples_free(&profile.mappings);
	tuples_free(&profile.functions);
	tuples_free(&profile.locations);
}
