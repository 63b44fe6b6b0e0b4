// SPDX-License-Identifier: GPL-2.0-only
#include <dirent.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "pod-logs.h"

#define LINKS "/var/log/containers"
#define PODS "/var/log/pods"
/* A link's name is cut to fit. Less of an id than this could be a part of a container's name. */
#define LEAST_ID_DIGITS 12

static char *copy_of(const char *text)
{
	return text ? xstrdup(text) : NULL;
}

static void add_log(struct pod_logs *logs, struct pod_log log)
{
	*append(logs->logs, logs->count) =
		(struct pod_log){ copy_of(log.pod_namespace), copy_of(log.pod), copy_of(log.uid),
				  copy_of(log.container), copy_of(log.id) };
}

/* NAMESPACE_POD_UID. Neither name may have an underscore. */
static bool parse_directory(char *name, struct pod_log *log)
{
	char *pod_namespace = strsep(&name, "_"), *pod = strsep(&name, "_");

	if (name) {
		log->pod_namespace = pod_namespace;
		log->pod = pod;
		log->uid = name;
	}
	return name;
}

static char *cut_last(char *text, int separator)
{
	char *last = strrchr(text, separator);

	if (last)
		*last++ = '\0';
	return last;
}

/* POD_NAMESPACE_CONTAINER-ID.log leads to .../NAMESPACE_POD_UID/CONTAINER/RESTARTS.log. */
static void add_link(struct pod_logs *logs, char *name)
{
	char *path = formatted(LINKS "/%s", name), target[PATH_MAX] = "", *container, *directory;
	struct pod_log log = {};

	if (readlink(path, target, sizeof(target) - 1) < 0)
		*target = '\0';
	free(path);
	cut_last(name, '.');
	log.id = cut_last(name, '-');
	if (log.id && strspn(log.id, "0123456789abcdef") < LEAST_ID_DIGITS)
		log.id = NULL;
	log.pod = strsep(&name, "_");
	log.pod_namespace = strsep(&name, "_");
	log.container = name;

	cut_last(target, '/');
	container = cut_last(target, '/');
	directory = cut_last(target, '/');
	if (directory && parse_directory(directory, &log))
		log.container = container;
	if (log.container)
		add_log(logs, log);
}

static void add_pod(struct pod_logs *logs, char *name)
{
	struct pod_log log = {};

	if (parse_directory(name, &log))
		add_log(logs, log);
}

static void add_all(struct pod_logs *logs, const char *directory,
		    void (*add)(struct pod_logs *, char *))
{
	struct dirent **entries = NULL;
	int count = scandir(directory, &entries, NULL, NULL);

	for (int i = 0; i < count; i++) {
		add(logs, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
}

static void read_logs(struct pod_logs *logs)
{
	if (logs->is_read)
		return;
	add_all(logs, LINKS, add_link);
	add_all(logs, PODS, add_pod);
	logs->is_read = true;
}

const struct pod_log *log_of_pod(struct pod_logs *logs, const char *uid)
{
	read_logs(logs);
	for (int i = 0; i < logs->count; i++) {
		if (logs->logs[i].uid && !strcmp(logs->logs[i].uid, uid))
			return &logs->logs[i];
	}
	return NULL;
}

const struct pod_log *log_of_container(struct pod_logs *logs, const char *id)
{
	read_logs(logs);
	for (int i = 0; i < logs->count; i++) {
		if (logs->logs[i].id && !strncmp(logs->logs[i].id, id, strlen(logs->logs[i].id)))
			return &logs->logs[i];
	}
	return NULL;
}

void pod_logs_forget(struct pod_logs *logs)
{
	for (int i = 0; i < logs->count; i++) {
		free(logs->logs[i].pod_namespace);
		free(logs->logs[i].pod);
		free(logs->logs[i].uid);
		free(logs->logs[i].container);
		free(logs->logs[i].id);
	}
	free(logs->logs);
	*logs = (struct pod_logs){};
}
