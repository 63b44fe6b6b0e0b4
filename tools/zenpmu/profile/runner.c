// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/util.h"
#include "runner.h"

struct message {
	pid_t pid;
	int error, status;
	struct rusage usage;
};

static bool wait_for(struct message *message)
{
	pid_t ended;

	do {
		ended = wait4(-1, &message->status, 0, &message->usage);
	} while (ended > 0 && ended != message->pid);
	return ended > 0;
}

/* It ends when its orders do, and takes no signal that is meant for the command. */
__attribute__((noreturn)) static void serve(int orders, int news, char **command)
{
	posix_spawnattr_t attributes;
	struct message message = {};
	sigset_t all, before;
	char order;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	signal(SIGCHLD, SIG_DFL);
	/* So all that the command leaves behind can be found. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &before);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
	while (read(orders, &order, 1) > 0) {
		message.error =
			posix_spawnp(&message.pid, *command, NULL, &attributes, command, environ);
		if (write(news, &message, sizeof(message)) < 0 || message.error ||
		    !wait_for(&message) || write(news, &message, sizeof(message)) < 0)
			break;
	}
	_exit(EXIT_SUCCESS);
}

void runner_open(struct runner *runner, char **command)
{
	int orders[2], news[2];

	if (pipe2(orders, O_CLOEXEC) || pipe2(news, O_CLOEXEC))
		err(EXIT_FAILURE, "cannot start the command");
	*runner = (struct runner){ .pid = fork(), .orders = orders[1], .news = news[0] };
	if (runner->pid < 0)
		err(EXIT_FAILURE, "cannot start the command");
	close(orders[!runner->pid]);
	close(news[!!runner->pid]);
	if (!runner->pid)
		serve(orders[0], news[1], command);
}

static struct message receive(const struct runner *runner)
{
	struct message message;

	if (read(runner->news, &message, sizeof(message)) != sizeof(message))
		errx(EXIT_FAILURE, "the process that runs the command was killed");
	return message;
}

int runner_start(struct runner *runner)
{
	struct message message;

	if (write(runner->orders, "", 1) < 0)
		return errno;
	message = receive(runner);
	runner->command = message.error ? 0 : message.pid;
	return message.error;
}

int runner_finish(struct runner *runner, struct rusage *usage)
{
	struct message message = receive(runner);

	runner->command = 0;
	*usage = message.usage;
	return exit_status_of(message.status);
}

void runner_close(struct runner *runner)
{
	close(runner->orders);
	close(runner->news);
	waitpid(runner->pid, NULL, 0);
}
