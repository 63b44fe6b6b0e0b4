/* SPDX-License-Identifier: GPL-2.0-only */
/* The kubelet names its logs after pods and containers, in directories that any user may list. */
#ifndef ZENPMU_WORKLOADS_POD_LOGS_H
#define ZENPMU_WORKLOADS_POD_LOGS_H

#include <stdbool.h>

struct pod_log {
	/* All but the pod's two names may be NULL. The id may lack its end. */
	char *pod_namespace, *pod, *uid, *container, *id;
};

/* All zeroes is a list that is read when it is first asked. */
struct pod_logs {
	struct pod_log *logs;
	int count;
	bool is_read;
};

/* These give NULL if there is none. */
const struct pod_log *log_of_pod(struct pod_logs *logs, const char *uid);
const struct pod_log *log_of_container(struct pod_logs *logs, const char *id);
void pod_logs_forget(struct pod_logs *logs);

#endif
