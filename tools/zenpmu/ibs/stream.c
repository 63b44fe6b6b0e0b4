// SPDX-License-Identifier: GPL-2.0-only
#include <linux/perf_event.h>
#include <sys/param.h>
#include <unistd.h>
#include <zstd.h>

#include "alloc.h"
#include "batch.h"
#include "stream.h"

/* Above the largest record, 64 KiB, and small enough to be parsed out of the L2 cache. */
#define BUFFER_SIZE (128 * 1024)

/* Those that perf adds to the kernel's. */
enum record_type {
	RECORD_ATTR = 64,
	RECORD_TRACING_DATA = 66,
	RECORD_AUXTRACE = 71,
	RECORD_FEATURE = 80,
	RECORD_COMPRESSED = 81,
	RECORD_COMPRESSED2 = 83,
};

struct buffer {
	unsigned char *bytes;
	size_t used;
	uint64_t payload; /* bytes to skip, that follow a record and are not in its size */
};

struct stream {
	struct recording *recording;
	const struct consumer *consumer;
	struct buffer plain, unpacked;
	ZSTD_DStream *zstd;
	struct batch batch;
};

static void drain(struct stream *stream, struct buffer *buffer);

void stream__start(struct recording *recording, const struct consumer *consumer)
{
	if (recording->settled)
		return;
	recording__settle(recording);
	consumer->start(consumer->state, recording);
}

/* All compressed records form one zstd stream, and a record inside may span two of them. */
static void unpack(struct stream *stream, const void *data, size_t size)
{
	struct buffer *buffer = &stream->unpacked;
	ZSTD_inBuffer in = { data, size, 0 };
	ZSTD_outBuffer out;

	if (!stream->zstd) {
		stream->zstd = need(ZSTD_createDStream());
		ZSTD_initDStream(stream->zstd);
		buffer->bytes = need(malloc(BUFFER_SIZE));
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
		recording__add_event(recording, attr, *body);
}

static void read_other(struct stream *stream, struct buffer *buffer, uint32_t type,
		       struct cursor body)
{
	struct recording *recording = stream->recording;
	uint64_t word;

	switch (type) {
	case PERF_RECORD_LOST:
		take_u64(&body);
		recording->lost += take_u64(&body);
		break;
	case RECORD_ATTR:
		read_attr(recording, &body);
		break;
	case RECORD_TRACING_DATA:
		buffer->payload = take_u32(&body);
		break;
	case RECORD_AUXTRACE:
		buffer->payload = take_u64(&body);
		break;
	case RECORD_FEATURE:
		word = take_u64(&body);
		recording__add_feature(recording, word, body);
		break;
	case RECORD_COMPRESSED:
	case RECORD_COMPRESSED2:
		if (buffer == &stream->unpacked)
			recording__damaged(recording, "a compressed record holds another");
		word = type == RECORD_COMPRESSED2 ? take_u64(&body) : body.left;
		if (word > body.left)
			recording__damaged(recording, "a compressed record is cut short");
		if (word)
			unpack(stream, body.at, word);
		break;
	}
	if (body.overrun)
		recording__damaged(recording, "a record is shorter than its fields");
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
	if (stream->batch.count == BATCH_SIZE)
		hand_over(stream);
	stream__start(stream->recording, stream->consumer);
	return batch__read(&stream->batch, stream->recording, records, first_size);
}

/* Handles every whole record in the buffer, and moves the rest to its start. */
static void drain(struct stream *stream, struct buffer *buffer)
{
	struct recording *recording = stream->recording;
	const unsigned char *at = buffer->bytes, *end = at + buffer->used;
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
		if (header.size < sizeof(header))
			recording__damaged(recording, "a record is shorter than its header");
		if (header.size > end - at)
			break;

		if (header.type == PERF_RECORD_SAMPLE) {
			at += read_samples(stream, (struct cursor){ .at = at, .left = end - at },
					   header.size);
			continue;
		}
		read_other(stream, buffer, header.type,
			   (struct cursor){ .at = at + sizeof(header),
					    .left = header.size - sizeof(header) });
		at += header.size;
	}
	hand_over(stream);
	buffer->used = end - at;
	memmove(buffer->bytes, at, buffer->used);
}

void stream__read(struct recording *recording, const struct consumer *consumer, int fd,
		  uint64_t size)
{
	struct stream stream = { .recording = recording, .consumer = consumer };
	struct buffer *plain = &stream.plain;
	uint64_t left = size;

	plain->bytes = need(malloc(BUFFER_SIZE));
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
	}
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
