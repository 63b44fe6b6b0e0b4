// SPDX-License-Identifier: GPL-2.0-only
/* All of zenpmu.ko on a kernel for which the real one does not build. */
#include <linux/module.h>

static int __init zenpmu_init(void)
{
	pr_info("zenpmu: adding nothing: it did not build for this kernel; see DKMS's make.log\n");
	return -ENODEV;
}
module_init(zenpmu_init);

MODULE_DESCRIPTION("ref-cycles and memory controller counters of AMD Zen, for other kernels");
MODULE_LICENSE("GPL");
