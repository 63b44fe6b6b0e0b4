// SPDX-License-Identifier: GPL-2.0-only
/*
 * Serves the newest report from a process of its own, which has no capability and no counter.
 * Reports reach it through a pipe, each after its length. One of its threads only empties that
 * pipe, so no client can hold up the counting.
 */
#include <err.h>
#include <fcntl.h>
#include <microhttpd.h>
#include <netdb.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/rights.h"
#include "base/text.h"
#include "base/util.h"
#include "http.h"

/* All clients of a host that has a proxy come from one address. */
#define MAX_CONNECTIONS 512
#define MAX_CONNECTIONS_PER_HOST 256
#define MAX_REQUEST_BYTES 16384
#define IDLE_TIMEOUT_S 10

/* libmicrohttpd 0.9.71 gave the type a name. RHEL 8 has an older one. */
#define mhd_result typeof(MHD_queue_response(NULL, 0, NULL))

static FILE *to_server;
static pid_t server_pid;

static pthread_mutex_t newest_lock = PTHREAD_MUTEX_INITIALIZER;
/* The library keeps a replaced one until its last reader is done. */
static struct MHD_Response *newest;

static struct MHD_Response *response_of(const char *text, size_t length)
{
	struct MHD_Response *response = check_allocation(
		MHD_create_response_from_buffer(length, (void *)text, MHD_RESPMEM_MUST_COPY));

	MHD_add_response_header(response, "Content-Type",
				"text/plain; version=0.0.4; charset=utf-8");
	return response;
}

static mhd_result refuse(struct MHD_Connection *connection, unsigned int status, const char *text)
{
	struct MHD_Response *response = response_of(text, strlen(text));
	mhd_result result;

	MHD_add_response_header(response, "Allow", "GET, HEAD");
	result = MHD_queue_response(connection, status, response);
	MHD_destroy_response(response);
	return result;
}

/* An answer at the first call makes the library drop any body, and close the connection after. */
static mhd_result answer(__attribute__((unused)) void *context, struct MHD_Connection *connection,
			 const char *url, const char *method,
			 __attribute__((unused)) const char *version,
			 __attribute__((unused)) const char *body,
			 __attribute__((unused)) size_t *body_size,
			 __attribute__((unused)) void **state)
{
	mhd_result result;

	if (strcmp(method, "GET") && strcmp(method, "HEAD"))
		return refuse(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "Use GET.\n");
	if (strcmp(url, "/metrics"))
		return refuse(connection, MHD_HTTP_NOT_FOUND, "The figures are at /metrics.\n");
	pthread_mutex_lock(&newest_lock);
	if (newest)
		result = MHD_queue_response(connection, MHD_HTTP_OK, newest);
	else
		result = refuse(connection, MHD_HTTP_SERVICE_UNAVAILABLE,
				"The first period has not ended.\n");
	pthread_mutex_unlock(&newest_lock);
	return result;
}

static void replace_newest(const char *text, size_t length)
{
	struct MHD_Response *response = response_of(text, length), *old;

	pthread_mutex_lock(&newest_lock);
	old = newest;
	newest = response;
	pthread_mutex_unlock(&newest_lock);
	if (old)
		MHD_destroy_response(old);
}

static void __attribute__((noreturn)) run_server(int listener, FILE *reports)
{
	size_t length;

	drop_all_rights();
	if (!MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL, answer,
			      NULL, MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_CONNECTION_LIMIT,
			      MAX_CONNECTIONS, MHD_OPTION_PER_IP_CONNECTION_LIMIT,
			      MAX_CONNECTIONS_PER_HOST, MHD_OPTION_CONNECTION_MEMORY_LIMIT,
			      (size_t)MAX_REQUEST_BYTES, MHD_OPTION_CONNECTION_TIMEOUT,
			      IDLE_TIMEOUT_S, MHD_OPTION_END))
		errx(EXIT_FAILURE, "cannot start the HTTP server");
	while (fread(&length, sizeof(length), 1, reports)) {
		char *text = check_allocation(malloc(length + 1));

		if (fread(text, 1, length, reports) == length)
			replace_newest(text, length);
		free(text);
	}
	_exit(EXIT_SUCCESS);
}

static void start_server(int listener)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC))
		err(EXIT_FAILURE, "pipe");
	server_pid = fork();
	if (server_pid < 0)
		err(EXIT_FAILURE, "cannot start the HTTP server");
	if (!server_pid) {
		close(ends[1]);
		run_server(listener, check_allocation(fdopen(ends[0], "r")));
	}
	close(ends[0]);
	close(listener);
	to_server = check_allocation(fdopen(ends[1], "w"));
}

void http_publish(const struct buffer *page)
{
	size_t length = page->length;

	fwrite(&length, sizeof(length), 1, to_server);
	fwrite(page->text, 1, length, to_server);
	fflush(to_server);
}

bool http_is_running(void)
{
	siginfo_t info = {};

	return !waitid(P_PID, server_pid, &info, WEXITED | WNOHANG | WNOWAIT) && !info.si_pid;
}

bool http_stop(void)
{
	int status;

	fclose(to_server);
	return waitpid(server_pid, &status, 0) > 0 && !status;
}

static struct addrinfo *resolve(const char *address)
{
	const char *colon = strrchr(address, ':'), *port = colon ? colon + 1 : address;
	bool in_brackets = colon && *address == '[' && colon[-1] == ']';
	char *host = colon ? formatted("%.*s", (int)(colon - address) - 2 * in_brackets,
				       address + in_brackets)
			   : NULL;
	struct addrinfo *found, wanted = { .ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM };

	parse_option_number("the port of --listen", port, 0, UINT16_MAX);
	if (getaddrinfo(host ?: DEFAULT_HOST, port, &wanted, &found))
		errx(EXIT_USAGE, "--listen takes PORT, IPV4:PORT or [IPV6]:PORT, not '%s'",
		     printable(address));
	free(host);
	return found;
}

void http_start(const char *address)
{
	struct addrinfo *place = resolve(address);
	int fd = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	char host[NI_MAXHOST], port[NI_MAXSERV];
	bool is_v6 = place->ai_family == AF_INET6;

	if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int)) ||
	    bind(fd, place->ai_addr, place->ai_addrlen) || listen(fd, MAX_CONNECTIONS) ||
	    getsockname(fd, place->ai_addr, &place->ai_addrlen))
		err(EXIT_FAILURE, "cannot listen on %s", address);
	start_server(fd);
	getnameinfo(place->ai_addr, place->ai_addrlen, host, sizeof(host), port, sizeof(port),
		    NI_NUMERICHOST | NI_NUMERICSERV);
	warnx("serving http://%s%s%s:%s/metrics", is_v6 ? "[" : "", host, is_v6 ? "]" : "", port);
	freeaddrinfo(place);
}
