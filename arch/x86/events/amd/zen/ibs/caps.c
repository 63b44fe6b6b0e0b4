// SPDX-License-Identifier: GPL-2.0-only
/* What this part's IBS can do, of what this kernel can use. */
#include "internal.h"

/* Zero unless this driver serves the units. */
u32 zen_ibs_caps __ro_after_init;

void __init zen_ibs_read_caps(void)
{
	zen_ibs_caps = get_ibs_caps();
	/* A 32-bit kernel's addresses do not have bit 63. */
	if (!IS_ENABLED(CONFIG_X86_64))
		zen_ibs_caps &= ~IBS_CAP_BIT63_FILTER;
}
