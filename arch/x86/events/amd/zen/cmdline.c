// SPDX-License-Identifier: GPL-2.0-only
/* "zenpmu=off" gets the stock drivers back without another kernel. */
#include <linux/cache.h>
#include <linux/init.h>
#include <linux/kernel.h>

#include "cmdline.h"

bool zenpmu_enabled __ro_after_init = true;

static int __init zenpmu_parse_cmdline(char *value)
{
	return kstrtobool(value, &zenpmu_enabled);
}
early_param("zenpmu", zenpmu_parse_cmdline);
