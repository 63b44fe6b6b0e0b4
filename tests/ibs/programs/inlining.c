// SPDX-License-Identifier: GPL-2.0-only
/* Two levels of inlined calls. */
volatile long total;

static inline __attribute__((always_inline)) void inner(long value)
{
	total += value * value;
}

static inline __attribute__((always_inline)) void middle(long rounds)
{
	for (long i = 0; i < rounds; i++)
		inner(i);
}

__attribute__((noinline)) void outer(long rounds)
{
	middle(rounds);
	total--;
}

int main(int argc, char **argv)
{
	outer(argc);
	return !argv;
}
