// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/sysfs.h"
#include "base/util.h"
#include "cgroup-tree.h"
#include "names.h"

#define DOMAINS_OF_LIBVIRT "/run/libvirt/qemu"
#define LARGEST_FILE_BYTES (1 << 20)
#define MOST_ANCESTORS 64

/* It frees @path. Two zero bytes follow the text, which is empty if the file cannot be read. */
static struct buffer read_file(char *path)
{
	FILE *file = fopen(path, "re");
	struct buffer content = {};
	char block[BUFSIZ];

	for (size_t size; file && content.length < LARGEST_FILE_BYTES &&
			  (size = fread(block, 1, sizeof(block), file));)
		put_bytes(&content, block, size);
	put_bytes(&content, "\0", 2);
	content.length -= 2;
	if (file)
		fclose(file);
	free(path);
	return content;
}

static char *copy_unless_empty(const char *text, size_t length)
{
	return length ? check_allocation(strndup(text, length)) : NULL;
}

/* The rest of the first line that has @start. */
static char *text_after(char *path, const char *start)
{
	struct buffer file = read_file(path);
	char *found = NULL;

	for (char *rest = file.text; rest && !found;) {
		const char *line = strsep(&rest, "\r\n");

		if (!strncmp(line, start, strlen(start)))
			found = copy_unless_empty(line + strlen(start),
						  strlen(line + strlen(start)));
	}
	free(file.text);
	return found;
}

static char *argument_of(int task, const char *option)
{
	struct buffer line = read_file(formatted("/proc/%d/cmdline", task));
	char *word = line.text, *found = NULL;

	while (word < line.text + line.length && strcmp(word, option))
		word += strlen(word) + 1;
	if (word < line.text + line.length)
		found = copy_unless_empty(word + strlen(word) + 1, strlen(word + strlen(word) + 1));
	free(line.text);
	return found;
}

/* Volumes and labels have names too, but further down in the object. */
char *docker_name(const char *id)
{
	static const char key[] = "\"Name\":\"/";
	struct buffer json =
		read_file(formatted("/var/lib/docker/containers/%s/config.v2.json", id));
	bool is_in_string = false;
	char *name = NULL;
	int depth = 0;

	for (const char *at = json.text; *at && !name; at++) {
		if (!is_in_string && depth == 1 && !strncmp(at, key, strlen(key)))
			name = copy_unless_empty(at + strlen(key), strcspn(at + strlen(key), "\""));
		if (*at == '"')
			is_in_string = !is_in_string;
		else if (is_in_string)
			at += *at == '\\';
		else
			depth += (*at == '{') - (*at == '}');
	}
	free(json.text);
	return name;
}

static char *conmon_name(int task, const void *id)
{
	char *its_id = argument_of(task, "-c");
	bool is_its_conmon = its_id && !strcmp(its_id, id);

	free(its_id);
	return is_its_conmon ? argument_of(task, "-n") : NULL;
}

static char *name_from_ancestors(int task, const void *id)
{
	char *name = NULL;

	for (int i = 0; !name && i < MOST_ANCESTORS; i++) {
		task = take_first(text_after(formatted("/proc/%d/status", task), "PPid:\t"));
		if (task <= 1)
			break;
		name = conmon_name(task, id);
	}
	return name;
}

/* Any user could start a process that looks like a conmon, so only these two places are trusted. */
char *podman_name(const char *path, const char *id)
{
	char *beside = formatted("%.*s/libpod-conmon-%s.scope", (int)(strrchr(path, '/') - path),
				 path, id);
	char *name = cgroup_ask_tasks(beside, conmon_name, id)
			     ?: cgroup_ask_tasks(path, name_from_ancestors, id);

	free(beside);
	return name;
}

/* The kubelet mounts a file of .../containers/NAME/ into each container but the pod's first. */
static char *name_from_mounts(int task, __attribute__((unused)) const void *nothing)
{
	char *command = sysfs_read("/proc/%d/comm", task), *name = NULL, *pod;
	struct buffer mounts;

	if (command && !strcmp(command, "pause"))
		return command;
	free(command);
	mounts = read_file(formatted("/proc/%d/mountinfo", task));
	for (pod = mounts.text; !name && (pod = strstr(pod, "/pods/")); pod++) {
		char found[NAME_MAX + 1];

		if (sscanf(pod, "/pods/%*[^/ ]/containers/%255[^/ ]", found) == 1)
			name = xstrdup(found);
	}
	free(mounts.text);
	return name;
}

char *unlinked_container_name(const char *path)
{
	return cgroup_ask_tasks(path, name_from_mounts, NULL);
}

/* The option is [guest=]NAME[,MORE], and a comma of the name is doubled. */
static char *guest_name(int task, __attribute__((unused)) const void *nothing)
{
	char *option = argument_of(task, "-name"), *from = option, *to = option;

	if (!option)
		return NULL;
	if (!strncmp(from, "guest=", strlen("guest=")))
		from += strlen("guest=");
	while (*from && (*from != ',' || *++from == ','))
		*to++ = *from++;
	from = copy_unless_empty(option, to - option);
	free(option);
	return from;
}

char *qemu_name(const char *path)
{
	return cgroup_ask_tasks(path, guest_name, NULL);
}

struct domain_process {
	const char *file;
	int pid;
};

static char *name_if_its_process(int task, const void *context)
{
	const struct domain_process *domain = context;

	return task == domain->pid
		       ? copy_unless_empty(domain->file, strlen(domain->file) - strlen(".pid"))
		       : NULL;
}

static int is_pid_file(const struct dirent *entry)
{
	return !strcmp(strrchr(entry->d_name, '.') ?: "", ".pid");
}

/* These files serve where /proc hides other users' processes. */
char *libvirt_name(const char *path)
{
	struct dirent **entries = NULL;
	char *name = qemu_name(path);
	int count = name ? 0 : scandir(DOMAINS_OF_LIBVIRT, &entries, is_pid_file, NULL);

	for (int i = 0; i < count; i++) {
		struct domain_process domain = { .file = entries[i]->d_name };

		domain.pid = take_first(sysfs_read(DOMAINS_OF_LIBVIRT "/%s", domain.file));
		name = name ?: cgroup_ask_tasks(path, name_if_its_process, &domain);
		free(entries[i]);
	}
	free(entries);
	return name;
}

/* The present settings come before those of snapshots. */
char *proxmox_vm_name(const char *number)
{
	return text_after(formatted("/etc/pve/qemu-server/%s.conf", number), "name: ");
}

char *proxmox_container_name(const char *number)
{
	return text_after(formatted("/etc/pve/lxc/%s.conf", number), "hostname: ");
}
