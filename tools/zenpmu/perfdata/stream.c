// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <sys/param.h>
#include <unistd.h>
#include <zstd.h>

#include "base/array.h"
#include "batch.h"
#include "progress.h"
#include "stream.h"

/* Above the largest record, 64 KiB, and small enough to be parsed out of the L2 cache. */
#define BUFFER_SIZE (128 * 1024)

/* No type has a second byte, and text always has. */
#define LAST_TYPE 255
#define ID_INDEX_WORDS 4

struct record_buffer {
	unsigned char *bytes;
	size_t used;
	uint64_t payload; /* bytes to skip, that follow a record and are not in its size */
};

struct stream {
	struct recording *recording;
	const struct consumer *consumer;
	struct record_buffer plain, unpacked;
	ZSTD_DStream *zstd;
	struct batch batch;
};

static void drain(struct stream *stream, struct record_buffer *buffer);

void stream_start(struct recording *recording, const struct consumer *consumer)
{
	if (!recording->settled)
		recording_settle(recording);
	if (!recording->started && consumer->start)
		consumer->start(consumer->state, recording);
	recording->started = true;
}

void stream_read_build_ids(struct recording *recording, const struct consumer *consumer,
			   struct cursor records)
{
	while (records.left) {
		struct perf_event_header header = { 0 };
		struct cursor body = { .at = take(&records, 1, sizeof(header)) };

		if (body.at)
			memcpy(&header, body.at, sizeof(header));
		body.left = header.size - sizeof(header);
		body.at = take(&records, 1, body.left);
		if (!body.at)
			recording_damaged(recording, "its build ids are cut short");
		header.type = RECORD_BUILD_ID;
		consumer->other(consumer->state, recording, &header, body);
	}
}

/* All compressed records form one zstd stream, and a record inside may span two of them. */
static void unpack(struct stream *stream, const void *data, size_t size)
{
	struct record_buffer *buffer = &stream->unpacked;
	ZSTD_inBuffer in = { data, size, 0 };
	ZSTD_outBuffer out;

	if (!stream->zstd) {
		stream->zstd = check_allocation(ZSTD_createDStream());
		ZSTD_initDStream(stream->zstd);
		buffer->bytes = check_allocation(malloc(BUFFER_SIZE));
	}
	do {
		size_t result;

		out = (ZSTD_outBuffer){ buffer->bytes, BUFFER_SIZE, buffer->used };
		result = ZSTD_decompressStream(stream->zstd, &out, &in);
		if (ZSTD_isError(result))
			errx(EXIT_FAILURE, "%s is damaged: zstd: %s", stream->recording->name,
			     ZSTD_getErrorName(result));
		buffer->used = out.pos;
		drain(stream, buffer);
	} while (in.pos < in.size || out.pos == out.size);
}

static void read_attr(struct recording *recording, struct cursor *body)
{
	struct cursor attr = *body, sizes = *body;

	take_u32(&sizes);
	attr.left = take_u32(&sizes);
	if (take(body, 1, attr.left))
		recording_add_event(recording, attr, *body);
}

/* Each entry has an id, the index of its buffer, a CPU and a thread. */
static void count_buffers(struct recording *recording, struct cursor *body)
{
	for (uint64_t left = take_u64(body); left && !body->overrun; left--) {
		const unsigned char *entry = take(body, ID_INDEX_WORDS, sizeof(uint64_t));

		if (entry)
			recording->nr_buffers =
				MAX(recording->nr_buffers, load_u64(entry + sizeof(uint64_t)) + 1);
	}
}

static void read_other(struct stream *stream, struct record_buffer *buffer,
		       const struct perf_event_header *header, struct cursor body)
{
	struct recording *recording = stream->recording;
	const uint32_t type = header->type;
	uint64_t word;

	if (stream->consumer->other)
		stream->consumer->other(stream->consumer->state, recording, header, body);
	switch (type) {
	case PERF_RECORD_LOST:
		take_u64(&body);
		recording->lost += take_u64(&body);
		break;
	case RECORD_ATTR:
		read_attr(recording, &body);
		break;
	case RECORD_ID_INDEX:
		count_buffers(recording, &body);
		break;
	case RECORD_TRACING_DATA:
		buffer->payload = take_u32(&body);
		break;
	case RECORD_AUXTRACE:
		buffer->payload = take_u64(&body);
		break;
	case RECORD_FEATURE:
		word = take_u64(&body);
		recording_add_feature(recording, word, body);
		break;
	case RECORD_COMPRESSED:
	case RECORD_COMPRESSED2:
		if (buffer == &stream->unpacked)
			recording_damaged(recording, "a compressed record holds another");
		word = type == RECORD_COMPRESSED2 ? take_u64(&body) : body.left;
		if (word > body.left)
			recording_damaged(recording, "a compressed record is cut short");
		if (word)
			unpack(stream, body.at, word);
		break;
	}
	if (body.overrun)
		recording_damaged(recording, "a record is shorter than its fields");
}

static void hand_over(struct stream *stream)
{
	struct batch *batch = &stream->batch;

	if (batch->count)
		stream->consumer->samples(stream->consumer->state, batch->samples, batch->count);
	batch->count = 0;
}

static size_t read_samples(struct stream *stream, struct cursor records, size_t first_size)
{
	if (!stream->consumer->samples)
		return first_size;
	if (stream->batch.count == BATCH_SIZE)
		hand_over(stream);
	stream_start(stream->recording, stream->consumer);
	return batch_read(&stream->batch, stream->recording, stream->consumer, records, first_size);
}

/* With 2>&1, perf's messages go into its pipe. Returns the length of one, or 0 if there is none. */
static size_t text_line(const unsigned char *at, size_t size)
{
	size_t length = 0;

	while (length < size && (isprint(at[length]) || at[length] == '\t'))
		length++;
	return length < size && at[length] == '\n' ? length + 1 : 0;
}

/* Handles every whole record of these bytes, which belong to @buffer. Returns how many it took. */
static size_t parse(struct stream *stream, struct record_buffer *buffer, const unsigned char *start,
		    size_t size)
{
	struct recording *recording = stream->recording;
	const unsigned char *at = start, *end = at + size;
	struct perf_event_header header;

	for (;;) {
		if (buffer->payload) {
			size_t skipped = MIN(buffer->payload, (size_t)(end - at));

			buffer->payload -= skipped;
			at += skipped;
		}
		if ((size_t)(end - at) < sizeof(header))
			break;
		memcpy(&header, at, sizeof(header));
		if (header.type > LAST_TYPE && text_line(at, end - at)) {
			recording->text_lines++;
			at += text_line(at, end - at);
			continue;
		}
		if (header.size < sizeof(header))
			recording_damaged(recording, "a record is shorter than its header");
		if (header.size > end - at)
			break;

		if (header.type == PERF_RECORD_SAMPLE) {
			at += read_samples(stream, (struct cursor){ .at = at, .left = end - at },
					   header.size);
			continue;
		}
		read_other(stream, buffer, &header,
			   (struct cursor){ .at = at + sizeof(header),
					    .left = header.size - sizeof(header) });
		at += header.size;
	}
	hand_over(stream);
	return at - start;
}

static void drain(struct stream *stream, struct record_buffer *buffer)
{
	size_t taken = parse(stream, buffer, buffer->bytes, buffer->used);

	buffer->used -= taken;
	memmove(buffer->bytes, buffer->bytes + taken, buffer->used);
}

void stream_read(struct recording *recording, const struct consumer *consumer, int fd,
		 uint64_t size)
{
	struct stream stream = { .recording = recording, .consumer = consumer };
	struct record_buffer *plain = &stream.plain;
	uint64_t left = size;

	plain->bytes = check_allocation(malloc(BUFFER_SIZE));
	while (left) {
		ssize_t got =
			read(fd, plain->bytes + plain->used, MIN(left, BUFFER_SIZE - plain->used));

		if (got < 0)
			err(EXIT_FAILURE, "cannot read %s", recording->name);
		if (!got)
			break;
		left -= got;
		plain->used += got;
		drain(&stream, plain);
		progress_add(consumer->activity, got);
	}
	progress_end();
	if (plain->used || plain->payload || (left && size != STREAM_TO_END))
		errx(EXIT_FAILURE, "%s is truncated: its last record is incomplete",
		     recording->name);
	/* perf record does not end its zstd stream, so this need not be damage. */
	if (stream.unpacked.used)
		warnx("%s: the compressed data ends inside a record, which is left out",
		      recording->name);

	ZSTD_freeDStream(stream.zstd);
	free(stream.unpacked.bytes);
	free(plain->bytes);
}
