// SPDX-License-Identifier: GPL-2.0-only
/* Usage: in-cgroup-namespace COMMAND... BusyBox's unshare cannot make one. */
#define _GNU_SOURCE
#include <err.h>
#include <sched.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	if (argc < 2 || unshare(CLONE_NEWCGROUP | CLONE_NEWNS))
		err(1, "unshare");
	execvp(argv[1], argv + 1);
	err(127, "%s", argv[1]);
}
