/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _ZENPMU_REF_CYCLES_H
#define _ZENPMU_REF_CYCLES_H

/* Returns NULL, or why it has added nothing. */
const char *zen_ref_cycles_add(void);
/* It may have one although it has added nothing. */
bool zen_ref_cycles_has_pmu(void);
void zen_ref_cycles_remove(void);

#endif
