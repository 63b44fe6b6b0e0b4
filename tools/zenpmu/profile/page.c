// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "base/buffer.h"
#include "base/util.h"
#include "files.h"
#include "page.h"

#define EMBEDDED(file)                                                                             \
	({                                                                                         \
		const char *text;                                                                  \
		asm(".pushsection .rodata\n1: .incbin \"zenpmu/profile/page/" file "\"\n"          \
		    ".byte 0\n.popsection\nlea 1b(%%rip), %0"                                      \
		    : "=r"(text));                                                                 \
		text;                                                                              \
	})

/* Without a "<", no name can end the element that holds it. */
static void put_data(struct buffer *page, const json_t *data)
{
	char *text = check_allocation(json_dumps(data, JSON_AS_SAVED)), *rest = text;

	for (const char *before = ""; rest; before = "\\u003c")
		put(page, before, strsep(&rest, "<"));
	free(text);
}

static void write_page(const char *path, const json_t *data, const char *script)
{
	struct buffer page = {};

	put(&page, EMBEDDED("head.html"), "<style>\n", EMBEDDED("style.css"), "</style>\n");
	put(&page, "<script type=\"application/json\" id=\"data\">");
	put_data(&page, data);
	put(&page, "</script>\n<script type=\"module\">\n", EMBEDDED("parts.js"),
	    EMBEDDED("flame.js"), script, "</script>");
	put_bytes(&page, "", 1);
	write_whole(path, page.text);
}

void write_profile_page(const char *path, const json_t *profile)
{
	write_page(path, profile, EMBEDDED("profile.js"));
}

void write_diff_page(const char *path, const json_t *comparison)
{
	write_page(path, comparison, EMBEDDED("diff.js"));
}
