// SPDX-License-Identifier: GPL-2.0-only
/* The text of an IBS sample in "perf report -D". */
#include <inttypes.h>

#include "dump.h"
#include "fields.h"

static void dump_field(const struct ibs_field *field, uint64_t content, FILE *out)
{
	uint64_t value = ibs_field__value(field, content);

	if (!field->texts)
		fprintf(out, " %s %*" PRIu64, field->name, field->columns, value);
	else if (field->numbered)
		fprintf(out, " %s %" PRIu64 "=%s", field->name, value,
			field->texts[value] ?: "(reserved)");
	else
		fprintf(out, " %s %*s", field->name, field->columns, field->texts[value]);

	if (field->suffix)
		fputs(field->suffix, out);
}

static void dump_register(const struct ibs_sample *sample, size_t index, FILE *out)
{
	const struct ibs_register *reg = &sample->unit->registers[index];

	fprintf(out, "%s:\t%016" PRIx64, reg->label, sample->registers[index]);
	for (size_t i = 0; i < reg->nr_fields; i++) {
		if (ibs_sample__has_field(sample, &reg->fields[i]))
			dump_field(&reg->fields[i], sample->registers[index], out);
	}
	fputc('\n', out);
}

void ibs_sample__dump(const struct ibs_sample *sample, FILE *out)
{
	for (size_t i = 0; i < sample->nr_registers; i++) {
		if (ibs_sample__has_register(sample, i))
			dump_register(sample, i, out);
	}
	if (sample->size < sample->full_size)
		fprintf(out, "%s: short raw record: %zu of %zu bytes\n", sample->unit->pmu,
			sample->size, sample->full_size);
}
