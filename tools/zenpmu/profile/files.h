/* SPDX-License-Identifier: GPL-2.0-only */
/* A profile on disk. All of these exit with the cause if they fail. */
#ifndef ZENPMU_PROFILE_FILES_H
#define ZENPMU_PROFILE_FILES_H

#include "profile.h"

/* Takes @wanted, or a new name if that is NULL. An earlier profile there is refused. */
const char *claim_directory(const char *wanted);
/* From now on, the directory has something that is worth keeping if the program fails. */
void keep_directory(void);
/* The file appears whole or not at all. It frees @text. */
void write_whole(const char *path, char *text);
void save_profile(const json_t *profile, const char *directory);
/* From its directory or its file, which may be compressed with gzip. */
json_t *load_profile(const char *path);

#endif
