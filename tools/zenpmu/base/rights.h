/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_BASE_RIGHTS_H
#define ZENPMU_BASE_RIGHTS_H

/* Both are for good, and for a process that has only one thread so far. */
void drop_all_rights(void);
/* Keeps CAP_SYS_ADMIN only where counting takes it. */
void drop_needless_admin_right(void);

#endif
