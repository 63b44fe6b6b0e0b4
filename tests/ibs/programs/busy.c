// SPDX-License-Identifier: GPL-2.0-only
/* Usage: busy PLUGIN STEPS. Works in itself, in a child that it forks, and in a plugin. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

long table[512] = { 1 };
long zeroed[4096];
char text[64] = "words";

__attribute__((noinline)) void read_table(long steps)
{
	for (long i = 0; i < steps; i++)
		zeroed[4095] += table[i % 512];
}

static __attribute__((noinline)) void call_library(long steps)
{
	for (long i = 0; i < steps; i++)
		zeroed[0] += strspn(text, "dorsw") + getppid();
}

int main(int argc, char **argv)
{
	long steps = atol(argv[argc - 1]);
	void (*work)(long steps);

	if (!fork()) {
		read_table(steps);
		return 0;
	}
	call_library(steps / 16);
	work = dlsym(dlopen(argv[1], RTLD_NOW), "work");
	work(steps);
	return wait(NULL) < 0;
}
