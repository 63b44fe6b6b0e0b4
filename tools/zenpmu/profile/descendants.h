/* SPDX-License-Identifier: GPL-2.0-only */
/* The processes below @pid that have not ended, as an array to be freed. */
#ifndef ZENPMU_PROFILE_DESCENDANTS_H
#define ZENPMU_PROFILE_DESCENDANTS_H

int *descendants_of(int pid, int *count);
/* Returns how many there are. A signal of 0 only counts them. */
int signal_descendants(int pid, int signal);

#endif
