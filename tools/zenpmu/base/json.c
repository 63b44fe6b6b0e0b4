// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "json.h"

static int depth;
static bool follows_member;

static void print_string(const char *text)
{
	putchar('"');
	for (; *text; text++) {
		if (*text == '"' || *text == '\\')
			putchar_unlocked('\\');
		putchar_unlocked(*text);
	}
	putchar('"');
}

static void start_member(const char *key)
{
	if (depth)
		printf("%s\n%*s", follows_member ? "," : "", 2 * depth, "");
	follows_member = true;
	if (key) {
		print_string(key);
		fputs(": ", stdout);
	}
}

void print_json_open(const char *key, char bracket)
{
	start_member(key);
	putchar(bracket);
	depth++;
	follows_member = false;
}

void print_json_close(char bracket)
{
	depth--;
	printf("\n%*s%c%s", 2 * depth, "", bracket, depth ? "" : "\n");
	follows_member = true;
}

void print_json_count(const char *key, uint64_t count)
{
	start_member(key);
	printf("%" PRIu64, count);
}

void print_json_real(const char *key, double value)
{
	char text[32];

	start_member(key);
	snprintf(text, sizeof(text), "%.17g", value);
	printf("%s%s", text, strpbrk(text, ".e") ? "" : ".0");
}

void print_json_text(const char *key, const char *text)
{
	start_member(key);
	if (text)
		print_string(text);
	else
		fputs("null", stdout);
}
