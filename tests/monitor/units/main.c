// SPDX-License-Identifier: GPL-2.0-only
/* Usage: units NAME SEED */
#include <string.h>

#include "base/util.h"
#include "units.h"

static const struct {
	const char *name;
	void (*run)(void);
} tests[] = {
	{ "estimates", test_estimates }, { "schedule", test_schedule }, { "ledger", test_ledger },
	{ "formulas", test_formulas },	 { "packing", test_packing },	{ "paths", test_paths },
};

int main(int argc, char **argv)
{
	for (size_t i = 0; argc == 3 && i < COUNT_OF(tests); i++) {
		if (strcmp(argv[1], tests[i].name))
			continue;
		srand48(atol(argv[2]));
		tests[i].run();
		return 0;
	}
	errx(EXIT_USAGE, "usage: units NAME SEED");
}
