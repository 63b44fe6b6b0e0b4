/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the file that a process saw. These give a descriptor or -1. */
#ifndef ZENPMU_SYMBOLS_LOCATE_H
#define ZENPMU_SYMBOLS_LOCATE_H

#include "binary.h"

/* Sets the binary's trouble if there is none, and its process if that led to it. */
int locate_object(struct binary *binary);
int locate_vmlinux(struct binary *binary);
/* By the build id, or without one by the checksum of the debug link. */
int locate_debug_file(const struct binary *binary, const char *build_id, const char *link,
		      uint32_t crc);
/* The file in which dwz has put what several debug files have in common. */
int locate_shared_debug_file(const struct binary *binary, const char *build_id, const char *link);

#endif
