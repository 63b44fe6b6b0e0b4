// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "base/text.h"
#include "prose.h"

#define LINE_BYTES 79

int print_paragraph(const char *lead, const char *text)
{
	int indent = printf("%s", lead), column = indent, lines = 1;

	while (*text) {
		int length = strcspn(text, " ");

		if (column > indent && column + 1 + length > LINE_BYTES) {
			column = printf("\n%*s", indent, "") - 1;
			lines++;
		}
		column += printf("%s%.*s", column > indent ? " " : "", length, text);
		text += length + strspn(text + length, " ");
	}
	putchar('\n');
	return lines;
}

const char *cost_text(double cost, const char *unit)
{
	static const char *const prefixes[] = { "n", "u", "m", "", "k", "M", "G", "T" };
	bool is_time = !strcmp(unit, "seconds");
	int step = floor(log10(fabs(cost ?: 1) * 1.0005) / 3);

	if (!cost)
		return "0";
	step = fmax(fmin(step, is_time ? 0 : 4), is_time ? -3 : 0);
	cost /= exp10(3 * step);
	return interned("%.*f %s%s", (fabs(cost) < 99.95) + (fabs(cost) < 9.995), cost,
			prefixes[step + 3], is_time ? "s" : unit);
}
