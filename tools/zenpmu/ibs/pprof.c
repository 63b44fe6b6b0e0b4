// SPDX-License-Identifier: GPL-2.0-only
/* pprof's profile: one gzipped protocol buffer. The numbers of the fields are its profile.proto's. */
#include <zlib.h>

#include "base/text.h"
#include "perfdata/resolver.h"
#include "stacks.h"

enum { WIRE_NUMBER, WIRE_BYTES = 2 };
enum {
	PROFILE_TYPE = 1,
	PROFILE_SAMPLE,
	PROFILE_MAPPING,
	PROFILE_LOCATION,
	PROFILE_FUNCTION,
	PROFILE_STRING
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
	MAPPING_HAS_LINES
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

	*id = tuples__add(table, key) + 1;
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
	for (int field = MAPPING_HAS_FUNCTIONS; field <= MAPPING_HAS_LINES; field++)
		put_number(&mapping, field, true);
	put_message(&profile->all, PROFILE_MAPPING, mapping);
	return id;
}

static uint64_t function_for(struct profile *profile, const struct place *place)
{
	struct message function = { 0 };
	uint64_t id;

	if (!is_new(&profile->functions,
		    (uint64_t[]){ word_of(place->symbol), word_of(place->line.path) }, &id))
		return id;
	put_number(&function, FUNCTION_ID, id);
	put_number(&function, FUNCTION_NAME, string_for(profile, place->symbol));
	put_number(&function, FUNCTION_FILE, string_for(profile, place->line.path));
	put_message(&profile->all, PROFILE_FUNCTION, function);
	return id;
}

static uint64_t location_for(struct profile *profile, const struct place *place)
{
	struct message location = { 0 }, line = { 0 };
	uint64_t id;

	if (!is_new(&profile->locations, (uint64_t[]){ word_of(place) }, &id))
		return id;
	put_number(&location, LOCATION_ID, id);
	if (place->object)
		put_number(&location, LOCATION_MAPPING, mapping_for(profile, place->object));
	put_number(&line, LINE_FUNCTION, function_for(profile, place));
	put_number(&line, LINE_NUMBER, place->line.number);
	put_message(&location, LOCATION_LINE, line);
	put_message(&profile->all, PROFILE_LOCATION, location);
	return id;
}

static void put_type(struct profile *profile, const char *name, const char *unit)
{
	struct message type = { 0 };

	put_number(&type, TYPE_NAME, string_for(profile, name));
	put_number(&type, TYPE_UNIT, string_for(profile, unit));
	put_message(&profile->all, PROFILE_TYPE, type);
}

static void put_sample(struct profile *profile, const struct tuples *frames,
		       const struct frame *frame, bool weighted)
{
	struct message sample = { 0 }, label = { 0 };

	put_number(&sample, SAMPLE_VALUE, frame->samples);
	if (weighted)
		put_number(&sample, SAMPLE_VALUE, frame->weight);
	for (; frame->caller; frame = frame_at(frames, frame->caller - 1))
		put_number(&sample, SAMPLE_LOCATION,
			   location_for(profile, pointer_of(frame->what)));
	put_number(&label, LABEL_KEY, string_for(profile, "comm"));
	put_number(&label, LABEL_TEXT, string_for(profile, pointer_of(frame->what)));
	put_message(&sample, SAMPLE_LABEL, label);
	put_message(&profile->all, PROFILE_SAMPLE, sample);
}

void write_pprof(const struct tuples *frames, const char *weight, const char *path)
{
	struct profile profile = { .strings = TUPLES(1, 0),
				   .mappings = TUPLES(1, 0),
				   .functions = TUPLES(2, 0),
				   .locations = TUPLES(1, 0) };
	gzFile file;

	/* The first string must be empty, and the last type is the one that pprof shows. */
	string_for(&profile, "");
	put_type(&profile, "samples", "count");
	if (weight)
		put_type(&profile, weight, "cycles");
	for (size_t i = 0; i < frames->count; i++) {
		if (frame_at(frames, i)->samples)
			put_sample(&profile, frames, frame_at(frames, i), weight);
	}
	file = gzopen(path, "wb");
	if (!file || !gzfwrite(profile.all.bytes, profile.all.size, 1, file) ||
	    gzclose(file) != Z_OK)
		err(EXIT_FAILURE, "cannot write %s", path);
	free(profile.all.bytes);
	tuples__free(&profile.strings);
	tuples__free(&profile.mappings);
	tuples__free(&profile.functions);
	tuples__free(&profile.locations);
}
