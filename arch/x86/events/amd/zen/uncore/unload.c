// SPDX-License-Identifier: GPL-2.0-only
/*
 * Keeps the module loaded on a kernel that can hang when a PMU is removed.
 *
 * There, perf_pmu_unregister() deadlocks with any user who opens a software
 * event at the wrong moment, and only a hard reset ends that.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/module.h>

#include "../compat.h"
#include "internal.h"

/* All three are under the lock of the module's parameters. */
static bool allow_unload = ZEN_PMU_REMOVAL_IS_SAFE;
static bool has_pmus, holds_module;

static void update_hold(void)
{
	bool must_hold = has_pmus && !allow_unload;

	if (must_hold && !holds_module)
		__module_get(THIS_MODULE);
	else if (!must_hold && holds_module)
		module_put(THIS_MODULE);
	holds_module = must_hold;
}

static int set_allow_unload(const char *value, const struct kernel_param *param)
{
	int err = param_set_bool(value, param);

	update_hold();
	return err;
}

/* Without PMUs there is nothing to fear. */
static int get_allow_unload(char *buffer, const struct kernel_param *param)
{
	return sysfs_emit(buffer, "%c\n", holds_module ? 'N' : 'Y');
}

static const struct kernel_param_ops allow_unload_ops = {
	.flags = KERNEL_PARAM_OPS_FL_NOARG,
	.set = set_allow_unload,
	.get = get_allow_unload,
};
module_param_cb(allow_unload, &allow_unload_ops, &allow_unload, 0644);
MODULE_PARM_DESC(allow_unload, "Allow unloading, also on a kernel where that can hang perf");

/* For a module that has, or may get, PMUs. Its init function must not fail after this. */
void __init zen_guard_unload(void)
{
	kernel_param_lock(THIS_MODULE);
	has_pmus = true;
	update_hold();
	if (__is_defined(MODULE) && holds_module)
		pr_info("staying loaded: removing a PMU may hang this kernel; see allow_unload\n");
	kernel_param_unlock(THIS_MODULE);
}
