// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

#include "base/array.h"
#include "column.h"

#define LINE_WIDTH 79

static const char *const context_names[NR_CONTEXTS] = {
	[CONTEXT_EVENT] = "event", [CONTEXT_TIME] = "time", [CONTEXT_CPU] = "cpu",
	[CONTEXT_PID] = "pid",	   [CONTEXT_TID] = "tid",   [CONTEXT_PERIOD] = "period",
};

bool column_is_hex(const struct column *column)
{
	return column->kind == COLUMN_REGISTER || column->kind == COLUMN_ADDRESS;
}

/* The decoder's table has no units, but these are all its plain 16-bit fields. */
bool column_is_latency(const struct column *column)
{
	return !column->encoded && column_max(column) == UINT16_MAX;
}

uint64_t column_max(const struct column *column)
{
	return column->field ? ibs_field__value(column->field, UINT64_MAX) : UINT64_MAX;
}

bool column_can_be(const struct column *column, uint64_t value)
{
	enum ibs_encoding encoding = column->field ? column->field->encoding : IBS_PLAIN;

	return value <= column_max(column) && !(encoding == IBS_SIXTEENTHS && value % 16) &&
	       !(encoding == IBS_EXPONENT && value & (value - 1));
}

const char *column_format(const struct column *column, uint64_t value, char text[VALUE_SIZE])
{
	snprintf(text, VALUE_SIZE, column_is_hex(column) ? "0x%016" PRIx64 : "%" PRIu64, value);
	return text;
}

const char *column_label(const struct column *column, uint64_t value)
{
	if (!column->field || !column->field->texts)
		return NULL;
	return column->field->texts[value] ?: "(reserved)";
}

const char *column_describe(const struct column *column, uint64_t value)
{
	const char *label = column_label(column, value);
	static char text[LINE_WIDTH];

	if (!label)
		return column_format(column, value, text);
	if (!column->field->numbered)
		return label;
	snprintf(text, sizeof(text), "%" PRIu64 "=%s", value, label);
	return text;
}

static void add(struct columns *columns, struct column column, const struct recording *recording)
{
	if (recording && ((column.needs & IBS_MACHINE_FACTS & ~recording->machine_facts) ||
			  (column.unless & recording->machine_facts)))
		return;
	if (!columns_find(columns, column.name))
		*append(columns->all, columns->count) = column;
}

static struct column narrow_to(struct column column, const struct ibs_field *field)
{
	uint64_t low_bits;

	column.name = field->name;
	column.kind = COLUMN_FIELD;
	column.field = field;
	column.needs |= field->needs;
	column.unless |= field->unless;
	column.bits = field->bits;
	column.shift = __builtin_ctzll(field->bits);
	low_bits = field->bits >> column.shift;
	column.encoded = field->encoding != IBS_PLAIN || (low_bits & (low_bits + 1));
	return column;
}

struct columns columns_of(enum unit unit, const struct recording *recording)
{
	const struct ibs_unit *table = unit_table(unit);
	struct columns columns = { 0 };

	for (enum context i = 0; i < NR_CONTEXTS; i++) {
		struct column column = {
			.name = context_names[i],
			.kind = COLUMN_CONTEXT,
			.needs = HAS_CONTEXT(i),
			.offset = offsetof(struct sample, context) + i * sizeof(uint64_t),
			.bits = UINT64_MAX,
		};
		bool recorded = !recording;

		for (size_t e = 0; !recorded && e < recording->nr_events; e++)
			recorded = recording->events[e].unit == unit &&
				   (recording->events[e].context_facts & column.needs);
		if (recorded)
			add(&columns, column, recording);
	}
	for (size_t i = 0; i < table->nr_registers; i++) {
		const struct ibs_register *reg = &table->registers[i];
		struct column column = {
			.name = reg->label,
			.kind = reg->nr_fields ? COLUMN_REGISTER : COLUMN_ADDRESS,
			.needs = HAS_REGISTER(i) | reg->needs,
			.unless = reg->unless,
			.offset = offsetof(struct sample, ibs.registers) + i * sizeof(uint64_t),
			.bits = UINT64_MAX,
		};

		add(&columns, column, recording);
		for (size_t f = 0; f < reg->nr_fields; f++)
			add(&columns, narrow_to(column, &reg->fields[f]), recording);
	}
	return columns;
}

const struct column *columns_find(const struct columns *columns, const char *name)
{
	for (size_t i = 0; i < columns->count; i++) {
		if (!strcasecmp(columns->all[i].name, name))
			return &columns->all[i];
	}
	return NULL;
}

bool column_exists(const char *name)
{
	bool exists = false;

	for (enum unit unit = 0; unit < NR_UNITS; unit++) {
		struct columns known = columns_of(unit, NULL);

		exists |= !!columns_find(&known, name);
		free(known.all);
	}
	return exists;
}

void columns_require(const struct columns units[NR_UNITS], const char *name, const char *option)
{
	for (enum unit unit = 0; unit < NR_UNITS; unit++) {
		if (columns_find(&units[unit], name))
			return;
	}
	for (enum context i = 0; i < NR_CONTEXTS; i++) {
		if (!strcasecmp(name, context_names[i]))
			errx(EXIT_FAILURE, "%s: perf record did not put %s into these samples",
			     option, name);
	}
	if (column_exists(name))
		errx(EXIT_FAILURE,
		     "%s: these samples have no %s: it needs another unit or another processor",
		     option, name);
	errx(EXIT_USAGE, "%s: no field is called '%s': --list shows the names", option, name);
}

void columns_print_names(void)
{
	for (enum unit unit = 0; unit < NR_UNITS; unit++) {
		struct columns columns = columns_of(unit, NULL);
		size_t used = LINE_WIDTH;

		printf("%s:", unit_table(unit)->pmu);
		for (const struct column *column = columns.all; column < columns_end(&columns);
		     column++) {
			if (column_is_hex(column) || used + strlen(column->name) >= LINE_WIDTH)
				used = printf(column->kind == COLUMN_FIELD ? "\n   " : "\n ");
			used += printf(" %s", column->name);
		}
		putchar('\n');
		free(columns.all);
	}
}
