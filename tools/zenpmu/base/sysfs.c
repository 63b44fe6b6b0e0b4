// SPDX-License-Identifier: GPL-2.0-only
/* Reads sysfs files, and the lists of numbers in them. */
#include <ctype.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sysfs.h"
#include "text.h"

char *sysfs_read(const char *format, ...)
{
	char path[PATH_MAX], *line = NULL;
	va_list arguments;
	size_t size = 0;
	FILE *file;

	va_start(arguments, format);
	vsnprintf(path, sizeof(path), format, arguments);
	va_end(arguments);
	file = fopen(path, "re");
	if (!file)
		return NULL;
	if (getline(&line, &size, file) > 0) {
		line[strcspn(line, "\n")] = '\0';
	} else {
		free(line);
		line = NULL;
	}
	fclose(file);
	return line;
}

const char *sysfs_setting(const char *path)
{
	char *line = sysfs_read("%s", path), *bracket;
	const char *setting;

	if (!line)
		return NULL;
	bracket = strchr(line, '[');
	line[strcspn(line, "]")] = '\0';
	setting = printable(bracket ? bracket + 1 : line);
	free(line);
	return setting;
}

int is_subdirectory(const struct dirent *entry)
{
	return entry->d_type == DT_DIR && strcmp(entry->d_name, ".") && strcmp(entry->d_name, "..");
}

bool next_range(const char **list, int *first, int *last)
{
	char *end;

	if (!*list || !isdigit((unsigned char)**list))
		return false;
	*first = strtol(*list, &end, 10);
	*last = *end == '-' ? strtol(end + 1, &end, 10) : *first;
	*list = end + (*end == ',');
	return true;
}

bool list_has(const char *list, int number)
{
	int first, last;

	while (next_range(&list, &first, &last)) {
		if (number >= first && number <= last)
			return true;
	}
	return false;
}

int take_first(char *text)
{
	const char *list = text;
	int first = -1, last;

	next_range(&list, &first, &last);
	free(text);
	return first;
}

int take_last(char *text)
{
	const char *list = text;
	int first, last = -1;

	while (next_range(&list, &first, &last))
		continue;
	free(text);
	return last;
}
