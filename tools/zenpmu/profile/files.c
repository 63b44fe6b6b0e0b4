// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <zlib.h>

#include "base/text.h"
#include "files.h"

#define LARGEST_PROFILE_BYTES (64 << 20)
#define LARGEST_NUMBER 1e30

static struct {
	const char *path;
	bool is_new;
} claimed;

static const char *file_in(const char *directory, const char *name)
{
	return interned("%s/%s", directory, name);
}

/* So that the same command can be tried again. */
static void give_up_directory(void)
{
	if (!claimed.path)
		return;
	unlink(file_in(claimed.path, PERF_LOG_FILE));
	unlink(file_in(claimed.path, RECORDING_FILE));
	if (claimed.is_new)
		rmdir(claimed.path);
}

/* Of two that want one directory, only one can make perf's log. */
static bool try_to_claim(const char *path)
{
	static const char *const names[] = { PROFILE_FILE, PAGE_FILE, RECORDING_FILE };
	struct stat status;
	int log;

	claimed.is_new = !mkdir(path, ACCESSPERMS);
	if (!claimed.is_new && errno != EEXIST)
		err(EXIT_FAILURE, "cannot make %s", printable(path));
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		if (!lstat(file_in(path, names[i]), &status))
			return false;
	}
	log = open(file_in(path, PERF_LOG_FILE), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
		   DEFFILEMODE);
	if (log < 0 && errno != EEXIST)
		err(EXIT_FAILURE, "cannot write in %s", printable(path));
	return !close(log);
}

const char *claim_directory(const char *wanted)
{
	char stem[sizeof("profile-20001231-235959")];
	const char *path = wanted ?: stem;

	strftime(stem, sizeof(stem), "profile-%Y%m%d-%H%M%S", localtime(&(time_t){ time(NULL) }));
	for (int number = 2; !try_to_claim(path); number++) {
		if (wanted)
			errx(EXIT_FAILURE,
			     "%s has a profile or a recording already: choose another directory, or remove it",
			     printable(wanted));
		path = interned("%s-%d", stem, number);
	}
	claimed.path = intern(path);
	atexit(give_up_directory);
	return claimed.path;
}

void keep_directory(void)
{
	claimed.path = NULL;
}

void write_whole(const char *path, char *text)
{
	const char *draft = interned("%s.%d", path, getpid());
	FILE *file = fopen(draft, "wxe");

	if (!file)
		err(EXIT_FAILURE, "cannot write %s", printable(path));
	if (fprintf(file, "%s\n", text) < 0 || fclose(file) || rename(draft, path)) {
		warn("cannot write %s", printable(path));
		unlink(draft);
		exit(EXIT_FAILURE);
	}
	free(text);
}

void save_profile(const json_t *profile, const char *directory)
{
	write_whole(file_in(directory, PROFILE_FILE),
		    check_allocation(json_dumps(profile, JSON_AS_SAVED)));
}

static size_t read_more(void *buffer, size_t size, void *file)
{
	return gztell(file) > LARGEST_PROFILE_BYTES ? (size_t)-1
						    : (size_t)gzread(file, buffer, size);
}

static bool is_amount(const json_t *number)
{
	return json_is_number(number) && json_number_value(number) >= 0 &&
	       json_number_value(number) < LARGEST_NUMBER;
}

static bool is_index(const json_t *number, json_int_t least, size_t end)
{
	return json_is_integer(number) && json_integer_value(number) >= least &&
	       json_integer_value(number) < (json_int_t)end;
}

static bool has_sound_flame(const json_t *profile)
{
	json_t *names = member(profile, "flame.names"), *frames = member(profile, "flame.frames"),
	       *frame;
	size_t i;

	json_array_foreach(frames, i, frame) {
		if (!is_index(json_array_get(frame, 0), -1, i) ||
		    !is_index(json_array_get(frame, 1), 0, json_array_size(names)) ||
		    !json_is_string(
			    json_array_get(names, json_integer_value(json_array_get(frame, 1)))) ||
		    !is_amount(json_array_get(frame, 2)))
			return false;
	}
	return json_is_array(frames);
}

static bool has_sound_functions(const json_t *profile, size_t runs)
{
	json_t *functions = member(profile, "functions"), *function;
	size_t i;

	json_array_foreach(functions, i, function) {
		for (size_t run = 0; run < runs; run++) {
			if (!is_amount(json_array_get(member(function, "costs"), run)))
				return false;
		}
		if (!json_is_string(member(function, "name")) ||
		    !is_amount(member(function, "samples")))
			return false;
	}
	return json_is_array(functions);
}

/* NULL if it has all that a comparison reads. */
static const char *damaged_part(const json_t *profile)
{
	json_t *runs = member(profile, "runs"), *run;
	size_t i;

	if (number_in(profile, "version") != PROFILE_VERSION)
		return "format and version";
	json_array_foreach(runs, i, run) {
		if (!is_amount(member(run, "cost")) || !is_amount(member(run, "elapsed_s")))
			return "runs";
	}
	if (!json_array_size(runs) || json_array_size(runs) > MOST_RUNS)
		return "runs";
	if (!*text_in(profile, "sampling.cost_unit") || !*text_in(profile, "scope.kind"))
		return "scope and sampling";
	if (!has_sound_functions(profile, json_array_size(runs)))
		return "functions";
	return has_sound_flame(profile) ? NULL : "stacks";
}

json_t *load_profile(const char *path)
{
	const char *shown, *damaged;
	struct stat status;
	json_error_t error;
	json_t *profile;
	char start[3];
	gzFile file;

	if (!stat(path, &status) && S_ISDIR(status.st_mode))
		path = file_in(path, PROFILE_FILE);
	shown = printable(path);
	file = gzopen(path, "re");
	if (!file)
		err(EXIT_FAILURE, "cannot open %s", shown);
	/* An editor may have put a byte order mark first. */
	if (gzread(file, start, sizeof(start)) != sizeof(start) ||
	    memcmp(start, "\xef\xbb\xbf", sizeof(start)))
		gzrewind(file);
	profile = json_load_callback(read_more, file, 0, &error);
	if (gztell(file) > LARGEST_PROFILE_BYTES)
		errx(EXIT_FAILURE, "%s is larger than %d MiB, which no profile is", shown,
		     LARGEST_PROFILE_BYTES >> 20);
	gzclose(file);
	if (!profile)
		errx(EXIT_FAILURE,
		     "%s is damaged, or is not what 'zenpmu profile' writes as " PROFILE_FILE
		     ": %s",
		     shown, printable(error.text));
	if (strcmp(text_in(profile, "format"), PROFILE_FORMAT))
		errx(EXIT_FAILURE, "%s is not what 'zenpmu profile' writes as " PROFILE_FILE,
		     shown);
	if (number_in(profile, "version") > PROFILE_VERSION)
		errx(EXIT_FAILURE, "%s has format %g, and this zenpmu reads %d: use a later one",
		     shown, number_in(profile, "version"), PROFILE_VERSION);
	damaged = damaged_part(profile);
	if (damaged)
		errx(EXIT_FAILURE, "%s is damaged: its %s make no sense", shown, damaged);
	return profile;
}
