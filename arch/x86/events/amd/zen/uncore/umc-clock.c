// SPDX-License-Identifier: GPL-2.0-only
/*
 * The memory clock of each channel of Zen 1 to 3, in /sys/devices/amd_umc_clock.
 *
 * These UMCs have no MSRs. They are reached through the System Management Network
 * (SMN), whose calls sleep, so this cannot be a PMU. No manual confirms the counter's
 * registers, and later UMCs have others there. So only DDR4 channels of listed
 * models are touched, and nothing is written unless a parameter asks for it.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/bitfield.h>
#include <linux/cpu.h>
#include <linux/device.h>
#include <linux/module.h>
#include <linux/slab.h>

#ifdef ZEN_HAS_AMD_HEADER_DIRECTORY
#include <asm/amd/nb.h>
#include <asm/amd/node.h>
#else
#include <asm/amd_nb.h>
#endif
#ifdef ZEN_HAS_AMD_NODE_HEADER
#include <asm/amd_node.h>
#endif

#include "../generation.h"
#include "internal.h"

#define UMC_BASE 0x50000
#define UMC_STRIDE 0x100000

#define UMC_CONFIG 0x100
#define UMC_BURST_LENGTH GENMASK(9, 8)
#define BURST_LENGTH_DDR5 3
#define UMC_PORT 0x104
#define PORT_IN_USE BIT(31)
#define UMC_CLOCK 0x200
/* In thirds of the reference clock of 100 MHz. */
#define CLOCK_RATIO GENMASK(6, 0)
#define UMC_COUNTER_CONTROL 0xd00
#define CONTROL_RESET BIT(24)
#define CONTROL_COUNTS_CLOCKS (BIT(25) | BIT(31))
#define UMC_CLOCKS_LOW 0xd20
#define UMC_CLOCKS_HIGH 0xd24
#define CLOCKS_HIGH GENMASK(15, 0)

#define READ_TRIES 3

static bool active_clock;
module_param(active_clock, bool, 0444);
MODULE_PARM_DESC(active_clock,
		 "Count active memory clocks on Zen 1 to 3, with unconfirmed registers");

struct part {
	u8 family, first_model, last_model;
	u8 channels;
};

struct channel {
	struct kobject kobj;
	struct list_head link;
	u16 node;
	u32 base;
	/* One of the node's, or -1. */
	int cpu;

	/* Orders the accesses of one reading, and guards what follows. */
	struct mutex lock;
	/* How often we have switched the counter on, and its control before the last time. */
	unsigned int starts;
	u32 saved_control;
};

static struct device *root;
static LIST_HEAD(channels);

static unsigned int __init channels_per_node(void)
{
	static const struct part parts[] __initconst = {
		{ 0x17, 0x00, 0x2f, 2 }, { 0x17, 0x30, 0x3f, 8 }, { 0x17, 0x60, 0x7f, 2 },
		{ 0x19, 0x00, 0x0f, 8 }, { 0x19, 0x20, 0x2f, 2 }, { 0x19, 0x50, 0x5f, 2 },
	};
	unsigned int i;

	for (i = 0; zen_generation() && i < ARRAY_SIZE(parts); i++) {
		if (boot_cpu_data.x86 == parts[i].family &&
		    boot_cpu_data.x86_model >= parts[i].first_model &&
		    boot_cpu_data.x86_model <= parts[i].last_model)
			return parts[i].channels;
	}
	return 0;
}

/* All ones is a failed access, which only some kernels report. A count soon moves on from it. */
static int read_register(u16 node, u32 address, u32 *value)
{
	if (!IS_ENABLED(CONFIG_AMD_NB))
		return -ENODEV;
	return amd_smn_read(node, address, value) || *value == U32_MAX ? -EIO : 0;
}

static int write_control(struct channel *channel, u32 value)
{
	if (!IS_ENABLED(CONFIG_AMD_NB))
		return -ENODEV;
	return amd_smn_write(channel->node, channel->base + UMC_COUNTER_CONTROL,
			     value & ~CONTROL_RESET)
		       ? -EIO
		       : 0;
}

/* A counter that runs already is only read. A suspend switches it off. */
static int keep_counting(struct channel *channel)
{
	u32 address = channel->base + UMC_COUNTER_CONTROL, control;
	int err = read_register(channel->node, address, &control);

	if (err || (control & CONTROL_COUNTS_CLOCKS) == CONTROL_COUNTS_CLOCKS)
		return err;
	channel->saved_control = control;
	channel->starts++;
	err = write_control(channel, control | CONTROL_COUNTS_CLOCKS)
		      ?: read_register(channel->node, address, &control);
	if (!err && (control & CONTROL_COUNTS_CLOCKS) != CONTROL_COUNTS_CLOCKS)
		return -EOPNOTSUPP;
	return err;
}

static int read_halves(struct channel *channel, u64 *clocks)
{
	u32 low, high;

	if (read_register(channel->node, channel->base + UMC_CLOCKS_LOW, &low) ||
	    read_register(channel->node, channel->base + UMC_CLOCKS_HIGH, &high))
		return -EIO;
	*clocks = (u64)FIELD_GET(CLOCKS_HIGH, high) << 32 | low;
	return 0;
}

/* The second pair is whole if the high half has not changed since the first. */
static int read_clocks(struct channel *channel, u64 *clocks)
{
	unsigned int tries;
	u64 first;

	for (tries = 0; tries < READ_TRIES; tries++) {
		if (!read_halves(channel, &first) && !read_halves(channel, clocks) &&
		    upper_32_bits(first) == upper_32_bits(*clocks))
			return 0;
	}
	return -EIO;
}

static struct channel *to_channel(struct kobject *kobj)
{
	return container_of(kobj, struct channel, kobj);
}

/* A difference between two readings means something only if their last numbers are equal. */
static ssize_t active_clocks_show(struct kobject *kobj, struct kobj_attribute *attr, char *page)
{
	struct channel *channel = to_channel(kobj);
	ssize_t result;
	u64 clocks;

	mutex_lock(&channel->lock);
	result = keep_counting(channel) ?: read_clocks(channel, &clocks);
	if (!result)
		result =
			sysfs_emit(page, "%llu %llu %u\n", clocks, ktime_get_ns(), channel->starts);
	mutex_unlock(&channel->lock);
	return result;
}

static ssize_t configured_khz_show(struct kobject *kobj, struct kobj_attribute *attr, char *page)
{
	struct channel *channel = to_channel(kobj);
	u32 clock;

	if (read_register(channel->node, channel->base + UMC_CLOCK, &clock))
		return -EIO;
	return sysfs_emit(page, "%lu\n", FIELD_GET(CLOCK_RATIO, clock) * 100000 / 3);
}

static ssize_t cpu_show(struct kobject *kobj, struct kobj_attribute *attr, char *page)
{
	return sysfs_emit(page, "%d\n", to_channel(kobj)->cpu);
}

static struct kobj_attribute cpu_file = __ATTR_RO(cpu);
static struct kobj_attribute configured_file = __ATTR_RO(configured_khz);
/* It tells when other users' programs touch memory. */
static struct kobj_attribute active_file = __ATTR_RO_MODE(active_clocks, 0400);

static umode_t file_mode(struct kobject *kobj, struct attribute *attr, int index)
{
	return attr != &active_file.attr || active_clock ? attr->mode : 0;
}

static struct attribute *channel_files[] = { &cpu_file.attr, &configured_file.attr,
					     &active_file.attr, NULL };
static const struct attribute_group channel_group = { .attrs = channel_files,
						      .is_visible = file_mode };
__ATTRIBUTE_GROUPS(channel);

static void free_channel(struct kobject *kobj)
{
	kfree(to_channel(kobj));
}

static const struct kobj_type channel_type = {
	.release = free_channel,
	.sysfs_ops = &kobj_sysfs_ops,
	.default_groups = channel_groups,
};

static int __init cpu_of_node(u16 id)
{
	struct zen_uncore_node node;
	int cpu, found = -1;

	cpus_read_lock();
	for_each_online_cpu(cpu) {
		smp_call_function_single(cpu, zen_uncore_read_node, &node, true);
		if (node.id == id) {
			found = cpu;
			break;
		}
	}
	cpus_read_unlock();
	return found;
}

static bool __init is_ddr4_in_use(u16 node, u32 base)
{
	u32 port, config;

	return !read_register(node, base + UMC_PORT, &port) && port & PORT_IN_USE &&
	       !read_register(node, base + UMC_CONFIG, &config) &&
	       FIELD_GET(UMC_BURST_LENGTH, config) != BURST_LENGTH_DDR5;
}

/* A channel keeps its own number, whichever others are empty. */
static int __init add_channel(u16 node, unsigned int number)
{
	u32 base = UMC_BASE + number * UMC_STRIDE;
	struct channel *channel;
	int err;

	if (!is_ddr4_in_use(node, base))
		return 0;
	root = root ?: root_device_register("amd_umc_clock");
	if (IS_ERR(root))
		return PTR_ERR(root);
	channel = kzalloc(sizeof(*channel), GFP_KERNEL);
	if (!channel)
		return -ENOMEM;

	channel->node = node;
	channel->base = base;
	channel->cpu = cpu_of_node(node);
	mutex_init(&channel->lock);
	err = kobject_init_and_add(&channel->kobj, &channel_type, &root->kobj, "node%u_channel%u",
				   node, number);
	if (err)
		kobject_put(&channel->kobj);
	else
		list_add(&channel->link, &channels);
	return err;
}

/* Returns whether there is a channel. A failure here leaves the PMUs alone. */
bool __init zen_umc_clocks_add(void)
{
	unsigned int per_node = channels_per_node(), i;
	int err = 0;

	for (i = 0; i < amd_nb_num() * per_node && !err; i++)
		err = add_channel(i / per_node, i % per_node);
	if (err) {
		pr_err("cannot show the memory clocks: error %d\n", err);
		zen_umc_clocks_remove();
	}
	return !list_empty(&channels);
}

void zen_umc_clocks_remove(void)
{
	struct channel *channel, *next;

	list_for_each_entry_safe(channel, next, &channels, link) {
		/* This waits for the readers. */
		kobject_del(&channel->kobj);
		if (channel->starts)
			write_control(channel, channel->saved_control);
		list_del(&channel->link);
		kobject_put(&channel->kobj);
	}
	if (!IS_ERR_OR_NULL(root))
		root_device_unregister(root);
	root = NULL;
}
