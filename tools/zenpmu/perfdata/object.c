// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "base/text.h"
#include "object.h"

#define LONGEST_BUILD_ID 20 /* perf records no more */

/* Older recordings fill a short id up with zeros, so those do not count. */
const char *build_id_text(const unsigned char *bytes, size_t size)
{
	char text[2 * LONGEST_BUILD_ID + 1] = "";

	if (size > LONGEST_BUILD_ID)
		size = LONGEST_BUILD_ID;
	while (size >= sizeof(uint32_t) && !memcmp(bytes + size - 4, "\0\0\0", sizeof(uint32_t)))
		size -= sizeof(uint32_t);
	for (size_t i = 0; i < size; i++)
		sprintf(text + 2 * i, "%02x", bytes[i]);
	return size ? intern(text) : NULL;
}
