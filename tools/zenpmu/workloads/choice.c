// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "cgroup-tree.h"
#include "choice.h"

/* Fewer digits would often be a part of several ids. */
#define LEAST_ID_DIGITS 3
#define HASH_DIGITS 32
#define MOST_LISTED 20

struct search {
	struct workloads workloads;
	struct choice choice;
	/* It takes a pod without its namespace, a service without its ending, and the start of an id. */
	bool is_lenient;
	struct workload **matches;
	int count;
};

static bool is_chosen(const struct choice *choice, const struct workload *workload)
{
	char *name = workload_name(workload);
	bool fits;

	if (choice->is_wildcard)
		fits = !fnmatch(choice->name, name, FNM_NOESCAPE) ||
		       (strchr(choice->name, '/') &&
			!fnmatch(choice->name, workload->path + (*choice->name != '/'),
				 FNM_NOESCAPE | FNM_PATHNAME));
	else
		fits = !strcmp(choice->name, name) ||
		       (choice->path && !strcmp(choice->path, workload->path));
	free(name);
	return fits;
}

struct workload *choice_match(const struct choice *choice, struct workload *part)
{
	if (is_chosen(choice, whole_of(part)))
		return whole_of(part);
	return part->whole && is_chosen(choice, part) ? part : NULL;
}

bool choice_has(const struct choice *choice, struct workloads *workloads, const char *path)
{
	return choice->name ? !!choice_match(choice, workloads_find(workloads, path))
			    : cgroup_is_within(path, choice->path);
}

static bool is_meant(const char *typed, const struct workload *workload)
{
	const char *last = strrchr(workload->name, '/');
	size_t length = strlen(typed);

	/* Job 471 is not job 4711. */
	if (!strncmp(workload->id, typed, length) && length &&
	    (!workload->id[length] ||
	     (length >= LEAST_ID_DIGITS && strlen(workload->id) >= HASH_DIGITS)))
		return true;
	last = last ? last + 1 : workload->name;
	return !strncmp(last, typed, length) &&
	       (!last[length] || !strcmp(last + length, ".service"));
}

static void consider(void *context, __attribute__((unused)) uint64_t id, const char *path)
{
	struct search *search = context;
	struct workload *part = workloads_find(&search->workloads, path), *match;

	if (!search->is_lenient)
		match = choice_match(&search->choice, part);
	else if (is_meant(search->choice.name, whole_of(part)))
		match = whole_of(part);
	else
		match = is_meant(search->choice.name, part) ? part : NULL;
	for (int i = 0; match && i < search->count; i++) {
		if (search->matches[i] == match)
			return;
	}
	if (match)
		*append(search->matches, search->count) = match;
}

static int by_path(const void *left, const void *right)
{
	return strcmp((*(struct workload *const *)left)->path,
		      (*(struct workload *const *)right)->path);
}

__attribute__((noreturn)) static void refuse_as_ambiguous(const struct search *search)
{
	warnx("'%s' fits %d workloads. Give one of these names or paths:", search->choice.name,
	      search->count);
	for (int i = 0; i < search->count && i < MOST_LISTED; i++)
		fprintf(stderr, "  %s  %s\n", intern_and_free(workload_name(search->matches[i])),
			printable(search->matches[i]->path));
	if (search->count > MOST_LISTED)
		fprintf(stderr, "  and %d more\n", search->count - MOST_LISTED);
	exit(EXIT_USAGE);
}

static struct choice choose(const char *typed, bool takes_several)
{
	const char *path = cgroup_at(typed);
	static struct search search;

	if (path)
		return (struct choice){ .text = path, .path = path };
	search =
		(struct search){ .choice = { .text = typed, .name = printable(unescaped(typed)) } };
	cgroup_walk(consider, &search);
	if (!search.count) {
		search.choice.is_wildcard = strpbrk(typed, "*?[");
		search.is_lenient = !search.choice.is_wildcard;
		cgroup_walk(consider, &search);
	}
	if (!search.count)
		errx(EXIT_FAILURE, "no cgroup below %s has the path, name or id '%s'",
		     cgroup_tree()->top, search.choice.name);
	search.choice.is_wildcard &= takes_several;
	sort_array(search.matches, search.count, by_path);
	if (search.count > 1 && !search.choice.is_wildcard)
		refuse_as_ambiguous(&search);
	search.choice.path = intern(search.matches[0]->path);
	if (!search.choice.is_wildcard)
		search.choice.name = intern_and_free(workload_name(search.matches[0]));
	free(search.matches);
	workloads_free(&search.workloads);
	return search.choice;
}

struct choice choose_cgroups(const char *typed)
{
	return choose(typed, true);
}

struct choice choose_one_cgroup(const char *typed)
{
	return choose(typed, false);
}
