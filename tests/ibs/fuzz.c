// SPDX-License-Identifier: GPL-2.0-only
/*
 * Usage: fuzz SEED RECORDS
 * Dumps random IBS records of every size, as from every kind of machine. Each
 * ends where its allocation does, so that a sanitizer sees any read beyond it.
 */
#include <stdlib.h>

#include "dump.h"
#include "fields.h"

/* Beyond the nine registers of the longest real record. */
#define SIZES 90

int main(int argc, char **argv)
{
	if (argc != 3) {
		fputs("Usage: fuzz SEED RECORDS\n", stderr);
		return 1;
	}
	srandom(atoi(argv[1]));

	for (int left = atoi(argv[2]); left > 0; left--) {
		const struct ibs_unit *unit = random() % 2 ? &ibs_op_unit : &ibs_fetch_unit;
		size_t size = random() % SIZES, misalignment = 1 + random() % 8;
		unsigned char *block = malloc(misalignment + size);
		unsigned int facts = random() & IBS_MACHINE_FACTS;
		struct ibs_sample sample;

		if (!block)
			return 1;
		/* Whole bytes of ones and of zeroes reach the edge values. */
		for (size_t i = 0; i < misalignment + size; i++)
			block[i] = random() % 2 ? random() : -(random() % 2);

		ibs_sample__read(&sample, unit, facts, block + misalignment, size);
		ibs_sample__dump(&sample, stdout);
		free(block);
	}
	return 0;
}
