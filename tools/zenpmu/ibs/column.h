/* SPDX-License-Identifier: GPL-2.0-only */
/* Everything in a sample that has a name: the decoder's fields and registers, and perf's context. */
#ifndef ZENPMU_IBS_COLUMN_H
#define ZENPMU_IBS_COLUMN_H

#include "base/util.h"
#include "perfdata/recording.h"

#define FORMAT_VERSION 1

enum column_kind { COLUMN_CONTEXT, COLUMN_REGISTER, COLUMN_ADDRESS, COLUMN_FIELD };

struct column {
	const char *name;
	enum column_kind kind;
	const struct ibs_field *field;
	uint64_t needs, unless;
	size_t offset; /* of its word in struct sample */
	uint64_t bits;
	unsigned int shift;
	bool encoded; /* mask and shift are not enough */
};

struct columns {
	struct column *all;
	size_t count;
};

struct names {
	char **all;
	size_t count;
};

static inline const struct column *columns__end(const struct columns *columns)
{
	return columns->all + columns->count;
}

static inline bool column__valid(const struct column *column, const struct sample *sample)
{
	return (sample->facts & (column->needs | column->unless)) == column->needs;
}

static inline uint64_t column__word(const struct column *column, const struct sample *sample)
{
	return *(const uint64_t *)((const char *)sample + column->offset);
}

static inline uint64_t column__value(const struct column *column, const struct sample *sample)
{
	uint64_t word = column__word(column, sample);

	if (column->encoded)
		return ibs_field__value(column->field, word);
	return (word & column->bits) >> column->shift;
}

#define VALUE_SIZE sizeof("18446744073709551615")

bool column__is_hex(const struct column *column);
bool column__is_latency(const struct column *column);
uint64_t column__max(const struct column *column);
bool column__can_be(const struct column *column, uint64_t value);
const char *column__format(const struct column *column, uint64_t value, char text[VALUE_SIZE]);
/* NULL if its values have no words. */
const char *column__label(const struct column *column, uint64_t value);
/* As the text output has it, until the next call. */
const char *column__describe(const struct column *column, uint64_t value);

/* Those that @unit can have on the machine of @recording, or on any if that is NULL. */
struct columns columns__of(enum unit unit, const struct recording *recording);
const struct column *columns__find(const struct columns *columns, const char *name);
/* Exits with the reason unless one of the units has it. */
void columns__require(const struct columns units[NR_UNITS], const char *name);
void columns__print_names(void);

#endif
