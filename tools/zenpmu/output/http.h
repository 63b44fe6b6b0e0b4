/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_OUTPUT_HTTP_H
#define ZENPMU_OUTPUT_HTTP_H

#include <stdbool.h>

#include "base/buffer.h"

#define DEFAULT_HOST "127.0.0.1"
#define DEFAULT_PORT "9967"

/*
 * Takes HOST:PORT, [IPV6]:PORT or PORT, and says where it listens. Exits if it cannot.
 * It forks, so call it before any counter is open. SIGCHLD may mean that the server has died.
 */
void http_start(const char *address);
/* From now on, /metrics gives a copy of @page. */
void http_publish(const struct buffer *page);
bool http_is_running(void);
/* Frees the port. Returns false if the server had died. */
bool http_stop(void);

#endif
