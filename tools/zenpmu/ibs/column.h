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
	const char *option; /* that gave them, as it was typed */
};

static inline const struct column *columns_end(const struct columns *columns)
{
	return columns->all + columns->count;
}

static inline bool column_valid(const struct column *column, const struct sample *sample)
{
	return (sample->facts & (column->needs | column->unless)) == column->needs;
}

static inline uint64_t column_word(const struct column *column, const struct sample *sample)
{
	return *(const uint64_t *)((const char *)sample + column->offset);
}

static inline uint64_t column_value(const struct column *column, const struct sample *sample)
{
	uint64_t word = column_word(column, sample);

	if (column->encoded)
		return ibs_field__value(column->field, word);
	return (word & column->bits) >> column->shift;
}

#define VALUE_SIZE sizeof("18446744073709551615")

bool column_is_hex(const struct column *column);
bool column_is_latency(const struct column *column);
uint64_t column_max(const struct column *column);
bool column_can_be(const struct column *column, uint64_t value);
const char *column_format(const struct column *column, uint64_t value, char text[VALUE_SIZE]);
/* NULL if its values have no words. */
const char *column_label(const struct column *column, uint64_t value);
/* As the text output has it, until the next call. */
const char *column_describe(const struct column *column, uint64_t value);

/* Those that @unit can have on the machine of @recording, or on any if that is NULL. */
struct columns columns_of(enum unit unit, const struct recording *recording);
const struct column *columns_find(const struct columns *columns, const char *name);
/* Whether any machine has it. */
bool column_exists(const char *name);
/* Exits with the reason, which names @option, unless one of the units has it. */
void columns_require(const struct columns units[NR_UNITS], const char *name, const char *option);
void columns_print_names(void);

#endif
