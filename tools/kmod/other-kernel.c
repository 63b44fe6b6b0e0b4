// SPDX-License-Identifier: GPL-2.0-only
/* All of zenpmu.ko on a kernel that it is not made for. */
#include <linux/module.h>

static int __init zenpmu_init(void)
{
	pr_info("zenpmu: adding nothing: it is for Linux 6.1, 6.6 and 6.12 with CPU_SUP_AMD\n");
	return -ENODEV;
}
module_init(zenpmu_init);

MODULE_DESCRIPTION("ref-cycles and memory controller counters of AMD Zen, for other kernels");
MODULE_LICENSE("GPL");
