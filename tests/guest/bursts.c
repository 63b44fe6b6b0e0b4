// SPDX-License-Identifier: GPL-2.0-only
/*
 * Usage: bursts seed=N [memory=1] rounds=N rest_ms=N
 *
 * Works and rests by turns until it is killed, each for a random time around the given one. A
 * round is eight stalls of the emulator, which wait for code or, with memory=1, read from DRAM.
 */
#include <unistd.h>

#include "settings.h"

#define ROUNDS(stall) "1: .rept 8\nnopl " stall "(%%rax)\n.endr\ndec %0\njnz 1b"

static long around(long mean)
{
	return 1 + mean * (0.5 + drand48());
}

int main(int argc, char **argv)
{
	settings = argv + (argc > 0);
	srand48(number("seed", 1));
	for (;;) {
		long rounds = around(number("rounds", 1));

		if (number("memory", 0))
			asm volatile(ROUNDS("0x7a650000") : "+r"(rounds));
		else
			asm volatile(ROUNDS("0x7a650001") : "+r"(rounds));
		usleep(around(1000 * number("rest_ms", 1)));
	}
}
