// SPDX-License-Identifier: GPL-2.0-only
/* For each line "PMU GENERATION NUMBER UMASK CMASK INVERT", prints the model's rate of that event. */
#include <inttypes.h>
#include <stdio.h>

#include "../../tools/zen-model/events.h"

int main(void)
{
	int pmu, generation, number, umask, cmask, invert;

	while (scanf("%i %i %i %i %i %i", &pmu, &generation, &number, &umask, &cmask, &invert) ==
	       6) {
		struct zen_event event = { pmu, generation, number, umask };

		printf("%" PRIu64 "\n", pmu == ZEN_CORE ? zen_core_rate(event, cmask, invert)
							: zen_uncore_rate_per_ms(event, 0));
	}
	return !feof(stdin);
}
