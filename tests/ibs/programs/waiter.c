// SPDX-License-Identifier: GPL-2.0-only
/* Waits in the function that -DWAIT= names. With an argument, it first writes a map of compiled code. */
#include <stdio.h>
#include <unistd.h>

void WAIT(void)
{
	puts("waiting");
	fflush(stdout);
	pause();
}

int main(int argc, char **argv)
{
	char path[32];
	FILE *map;

	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());
	map = argc > 1 ? fopen(path, "w") : NULL;
	if (map) {
		fputs("10000000 100 Shop::checkout\n", map);
		fclose(map);
	}
	WAIT();
	return !argv;
}
