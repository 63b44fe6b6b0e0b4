// SPDX-License-Identifier: GPL-2.0-only
/*
 * Usage: fuzz-reader SEED ROUNDS RECORDING...
 *        fuzz-reader SEED ROUNDS --of RECORDING PROGRAM...
 * Runs "zenpmu ibs" on damaged copies of the recordings, and prints how many it took and refused.
 * The second form damages the program that the recording knows as mutant.data.
 * Link with --wrap=err,--wrap=errx: a refusal comes back here, which is far quicker than a fork.
 */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ibs/command.h"

#define MAX_SIZE 65536
#define MUTANT "mutant.data"
#define PICK(array) ((array)[random() % (sizeof(array) / sizeof(*(array)))])

static jmp_buf refusal;

__attribute__((noreturn)) void __wrap_errx(int status, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vprintf(format, arguments);
	va_end(arguments);
	longjmp(refusal, status);
}

void __wrap_err(int status, const char *format, ...)
	__attribute__((alias("__wrap_errx"), noreturn));

static size_t damage(unsigned char *bytes, size_t size)
{
	static const uint64_t edges[] = {
		3,	   10, 17, 19, 67,     69,	   0,
		1,	   7,  8,  9,  16,     64,	   66,
		71,	   80, 81, 83, 0xffff, UINT32_MAX, UINT64_C(1) << 61,
		UINT64_MAX
	};
	static const size_t widths[] = { 2, 4, 8 };
	size_t at = random() % size, width = PICK(widths);

	if (random() % 16 == 0)
		return at + 1;
	at -= at % width;
	if (random() % 2)
		bytes[at] ^= 1 << random() % 8;
	else
		memcpy(bytes + at, &PICK(edges), width);
	return size;
}

static void write_mutant(const char *path)
{
	static unsigned char bytes[MAX_SIZE + sizeof(uint64_t)];
	/* A new file, since libdw keeps the last one mapped. */
	FILE *in = fopen(path, "r"), *out = (unlink(MUTANT), fopen(MUTANT, "w"));
	size_t size = fread(bytes, 1, MAX_SIZE, in);

	for (int left = 1 + random() % 12; left; left--)
		size = damage(bytes, size);
	fwrite(bytes, 1, size, out);
	fclose(in);
	fclose(out);
}

static int is_taken(void)
{
	static const char *const options[] = { "-s",
					       "-fpid",
					       "-cDataSrc",
					       "-cIbsOpRip",
					       "-lLat",
					       "-bsym,srcline,dso,comm,data",
					       "-bsym,inlined",
					       "-wsym=ma*,cgroup!=/b",
					       "-bcgroup,ccx,node",
					       "--sharing",
					       "--folded",
					       "--pprof=profile" };
	char option[32],
		*argv[] = { "ibs", option, random() % 2 ? "--json" : "--csv", MUTANT, NULL };
	int next_fd = dup(0);

	close(next_fd);
	snprintf(option, sizeof(option), "%s", random() % 32 ? PICK(options) : "-wEn=1");
	if (!strncmp(option, "--f", 3) || !strncmp(option, "--p", 3))
		argv[2] = "-uop";
	if (!setjmp(refusal))
		return !cmd_ibs(4, argv);
	close(next_fd);
	return 0;
}

static int is_named(char *recording)
{
	char option[] = "-bsym,inlined", *argv[] = { "ibs", option, "--csv", recording, NULL };

	return !setjmp(refusal) && !cmd_ibs(4, argv);
}

int main(int argc, char **argv)
{
	int rounds = atoi(argv[2]), taken = 0, first = strcmp(argv[3], "--of") ? 3 : 5;

	srandom(atoi(argv[1]));
	for (int round = 0; round < rounds; round++) {
		alarm(60);
		write_mutant(argv[first + round % (argc - first)]);
		taken += first == 3 ? is_taken() : is_named(argv[4]);
	}
	printf("\ntaken %d refused %d\n", taken, rounds - taken);
	return 0;
}
