// SPDX-License-Identifier: GPL-2.0-only
/* The text of an IBS sample in "perf report -D". */
#include <string.h>

#include "dump.h"
#include "fields.h"

/* A sample has up to fifty fields, and fprintf() is slow to start on each. */
static void put_text(const char *text, int columns, FILE *out)
{
	for (int width = columns ? strlen(text) : 0; width < columns; width++)
		putc_unlocked(' ', out);
	while (*text)
		putc_unlocked(*text++, out);
}

static void put_number(uint64_t value, int columns, FILE *out)
{
	char digits[sizeof("18446744073709551615")], *first = digits + sizeof(digits) - 1;

	*first = '\0';
	do {
		*--first = '0' + value % 10;
		value /= 10;
	} while (value);
	put_text(first, columns, out);
}

static void dump_field(const struct ibs_field *field, uint64_t content, FILE *out)
{
	uint64_t value = ibs_field__value(field, content);

	putc_unlocked(' ', out);
	put_text(field->name, 0, out);
	putc_unlocked(' ', out);
	if (!field->texts) {
		put_number(value, field->columns, out);
	} else if (field->numbered) {
		put_number(value, 0, out);
		putc_unlocked('=', out);
		put_text(field->texts[value] ?: "(reserved)", 0, out);
	} else {
		put_text(field->texts[value], field->columns, out);
	}
	if (field->suffix)
		put_text(field->suffix, 0, out);
}

static void dump_register(const struct ibs_sample *sample, size_t index, FILE *out)
{
	const struct ibs_register *reg = &sample->unit->registers[index];

	put_text(reg->label, 0, out);
	put_text(":\t", 0, out);
	for (int shift = 60; shift >= 0; shift -= 4)
		putc_unlocked("0123456789abcdef"[sample->registers[index] >> shift & 0xf], out);
	for (size_t i = 0; i < reg->nr_fields; i++) {
		if (ibs_sample__has_field(sample, &reg->fields[i]))
			dump_field(&reg->fields[i], sample->registers[index], out);
	}
	putc_unlocked('\n', out);
}

void ibs_sample__dump(const struct ibs_sample *sample, FILE *out)
{
	flockfile(out);
	for (size_t i = 0; i < sample->nr_registers; i++) {
		if (ibs_sample__has_register(sample, i))
			dump_register(sample, i, out);
	}
	if (sample->size < sample->full_size)
		fprintf(out, "%s: short raw record: %zu of %zu bytes\n", sample->unit->pmu,
			sample->size, sample->full_size);
	funlockfile(out);
}
