// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "base/util.h"
#include "layout.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdef"
/* As "docker ps" and "crictl ps" show an id. */
#define SHORT_ID_DIGITS 12
#define CRI_ID_DIGITS 13
#define SHORT_UID_DIGITS 8

/* One step of a path. */
struct directory {
	char name[NAME_MAX + 1], parent[NAME_MAX + 1];
	int end;
};

/* A directory whose name is an id between @before and @after. */
static const struct form {
	const char *parent, *before, *after;
	enum workload_kind kind;
	enum name_source source;
	/* Then the name is this and the number. */
	const char *numbered_as;
	bool is_of_libvirt;
} forms[] = {
	{ "*", "machine-qemu\\x2d", ".scope", VIRTUAL_MACHINE, LIBVIRT, .is_of_libvirt = true },
	{ "*", "qemu-", ".libvirt-qemu", VIRTUAL_MACHINE, LIBVIRT, .is_of_libvirt = true },
	{ "*", "machine-lxc\\x2d", ".scope", CONTAINER, .is_of_libvirt = true },
	{ "*", "lxc-", ".libvirt-lxc", CONTAINER, .is_of_libvirt = true },
	{ "qemu.slice", "", ".scope", VIRTUAL_MACHINE, PROXMOX_VM, .numbered_as = "vm-" },
	{ "lxc", "", "", CONTAINER, PROXMOX_CONTAINER, .numbered_as = "ct-" },
	{ "lxc", "", "", .kind = CONTAINER },
	{ "*", "lxc.payload.", "", .kind = CONTAINER },
	{ "*slurmstepd.scope", "job_", "", JOB, .numbered_as = "slurm/" },
	{ "uid_*", "job_", "", JOB, .numbered_as = "slurm/" },
};

/* Steps to the next directory of @path. A name that no file system would take is cut. */
static bool descend(const char *path, struct directory *directory)
{
	const char *name = path + directory->end + 1;

	if (!path[directory->end] || !*name)
		return false;
	memcpy(directory->parent, directory->name, sizeof(directory->parent));
	snprintf(directory->name, sizeof(directory->name), "%.*s", (int)strcspn(name, "/"), name);
	directory->end = strchrnul(name, '/') - path;
	return true;
}

/* Copies what stands between the two to @inner, unless that is nothing. */
static bool unwrap(const char *text, const char *before, const char *after, char *inner)
{
	int length = (int)strlen(text) - (int)strlen(before) - (int)strlen(after);

	if (length <= 0 || strncmp(text, before, strlen(before)) ||
	    strcmp(text + strlen(before) + length, after))
		return false;
	snprintf(inner, NAME_MAX + 1, "%.*s", length, text + strlen(before));
	return true;
}

static void shorten_ids(char *text)
{
	while (*text) {
		size_t digits = strspn(text, HEX_DIGITS);

		if (digits == CONTAINER_ID_DIGITS) {
			memmove(text + SHORT_ID_DIGITS, text + digits, strlen(text + digits) + 1);
			digits = SHORT_ID_DIGITS;
		}
		text += digits ?: 1;
	}
}

static void set_level(struct layout_level *level, enum workload_kind kind, int length,
		      const char *name)
{
	level->kind = kind;
	level->source = ONLY_PATH;
	level->length = length;
	*level->id = '\0';
	snprintf(level->name, sizeof(level->name), "%s", name);
	shorten_ids(level->name);
}

/* A conmon has its container's id, and is only its supervisor. */
static bool is_container(const struct directory *directory, struct layout_level *level)
{
	char name[NAME_MAX + 1];
	const char *id;

	if (!unwrap(directory->name, "", ".scope", name))
		memcpy(name, directory->name, sizeof(name));
	if (strlen(name) < CONTAINER_ID_DIGITS || strstr(name, "conmon"))
		return false;
	id = name + strlen(name) - CONTAINER_ID_DIGITS;
	if (id[strspn(id, HEX_DIGITS)] || (id > name && !strchr("-:", id[-1])))
		return false;
	set_level(level, CONTAINER, directory->end, id);
	snprintf(level->id, sizeof(level->id), "%s", id);
	level->source = strncmp(name, "libpod-", strlen("libpod-")) ? DOCKER : PODMAN;
	return true;
}

/* libvirt puts the number of the running domain before what it keeps of the name. */
static void name_domain(struct layout_level *level)
{
	char *name = level->name, *dash;
	size_t digits;

	while ((dash = strstr(name, "\\x2d"))) {
		*dash = '-';
		memmove(dash + 1, dash + strlen("\\x2d"), strlen(dash + strlen("\\x2d")) + 1);
	}
	digits = strspn(name, DIGITS);
	if (name[digits] == '-' && name[digits + 1])
		memmove(name, name + digits + 1, strlen(name + digits));
	else if (!name[digits])
		snprintf(name, sizeof(level->name), "domain-%s", level->id);
	*level->id = '\0';
}

static bool has_form(const struct directory *directory, struct layout_level *level)
{
	char id[NAME_MAX + 1];

	for (const struct form *form = forms; form < forms + COUNT_OF(forms); form++) {
		if (!unwrap(directory->name, form->before, form->after, id) ||
		    fnmatch(form->parent, directory->parent, 0) ||
		    (form->numbered_as && id[strspn(id, DIGITS)]))
			continue;
		set_level(level, form->kind, directory->end, "");
		level->source = form->source;
		snprintf(level->name, sizeof(level->name), "%s%s", form->numbered_as ?: "", id);
		if (form->numbered_as || form->is_of_libvirt)
			memcpy(level->id, id, sizeof(id));
		if (form->is_of_libvirt)
			name_domain(level);
		return true;
	}
	return false;
}

/* Where only the kubelet uses systemd, a container is SLICE:RUNTIME:ID, and no directory is the pod's. */
static bool is_pod(const struct directory *directory, struct layout_level *level)
{
	char slice[NAME_MAX + 1], uid[NAME_MAX + 1];
	const char *last;

	snprintf(slice, sizeof(slice), "%.*s", (int)strcspn(directory->name, ":"), directory->name);
	last = strrchr(slice, '-');
	if (strstr(slice, "kubepods") && last && unwrap(last, "-pod", ".slice", uid)) {
		for (char *dash; (dash = strchr(uid, '_'));)
			*dash = '-';
	} else if (fnmatch("@(kubepods|burstable|besteffort)", directory->parent, FNM_EXTMATCH) ||
		   !unwrap(slice, "pod", "", uid)) {
		return false;
	}
	set_level(level, POD, directory->end - (strlen(directory->name) - strlen(slice)), "");
	level->source = KUBELET;
	memcpy(level->id, uid, sizeof(uid));
	snprintf(level->name, sizeof(level->name), "pod-%.*s", SHORT_UID_DIGITS, uid);
	return true;
}

/* Each user has units of the same names. */
static bool is_unit(const struct directory *directory, const char *user, struct layout_level *level)
{
	char name[2 * (NAME_MAX + 1)];

	if (!unwrap(directory->name, "", ".service", name) &&
	    !unwrap(directory->name, "", ".scope", name))
		return false;
	snprintf(name, sizeof(name), "%s%s%s", user, *user ? "/" : "", directory->name);
	set_level(level, UNIT, directory->end, name);
	return true;
}

/*
 * A pod wins wherever it is, as in a node that is itself a container. Otherwise the outermost
 * container or machine has all that it holds, and else the innermost unit has.
 */
static void find_workload(const char *path, struct layout_level *workload)
{
	struct directory directory = {};
	char user[NAME_MAX + 1] = "";

	set_level(workload, PLAIN_CGROUP, strlen(path), path);
	while (descend(path, &directory)) {
		if (is_pod(&directory, workload) ||
		    (workload->kind != PLAIN_CGROUP && workload->kind != UNIT))
			continue;
		if (is_container(&directory, workload) || has_form(&directory, workload))
			continue;
		if (is_unit(&directory, user, workload) &&
		    !fnmatch("user@*.service", directory.name, 0))
			unwrap(directory.name, "", ".service", user);
	}
}

void layout_of(const char *path, struct layout_level *workload, struct layout_level *part)
{
	struct directory directory = {};

	find_workload(path, workload);
	set_level(part, PLAIN_CGROUP, workload->length, "");
	directory.end = workload->length;
	if (!descend(path, &directory))
		return;
	if (workload->source == LIBVIRT && !strcmp(directory.name, "libvirt"))
		descend(path, &directory);
	if (workload->kind == POD && is_container(&directory, part)) {
		part->source = KUBELET;
		snprintf(part->name, sizeof(part->name), "%.*s", CRI_ID_DIGITS, part->id);
	} else {
		set_level(part, PLAIN_CGROUP, directory.end, directory.name);
	}
}
