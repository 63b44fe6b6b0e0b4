/* SPDX-License-Identifier: GPL-2.0-only */
/* Joins the monitor's reports of all periods into the figures of a profile, and keeps their course. */
#ifndef ZENPMU_PROFILE_COUNTS_H
#define ZENPMU_PROFILE_COUNTS_H

#include "domains/report.h"
#include "profile.h"

/* All zeroes but for the domain is an empty one. */
struct counts {
	/* That of the scope's row. */
	enum domain domain;
	const struct plan *plan;
	/* By item: for the scope, and for the socket on which the figure was highest or else the machine. */
	struct mean *own, *shared;
	/* By socket: how full its memory is. */
	struct mean *sockets;
	int socket_count;
	json_t *timeline;
};

/* Returns the scope's CPU time in the period, or 0 if that is not known. */
double counts_add(struct counts *counts, const struct report *report);
/* Gives the profile its figures, machine, sockets and timeline, and frees the rest. */
void counts_finish(struct counts *counts, json_t *profile);

#endif
