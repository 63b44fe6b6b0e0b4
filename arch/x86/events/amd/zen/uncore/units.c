// SPDX-License-Identifier: GPL-2.0-only
/*
 * What differs between the units, and between generations: CPUID, registers and sysfs formats.
 * The choice of L3 slices and threads follows mainline's rules step by step, as the same
 * config must count the same.
 */
#include <linux/bitfield.h>
#include <linux/sysfs.h>

#include "../compat.h"
#include "internal.h"

#define LEAF_IDS 0x8000001e
#define IDS_ECX_NODE GENMASK(7, 0)

#define LEAF_PERFMON 0x80000022
#define PERFMON_EBX_DF_COUNTERS GENMASK(15, 10)
/* Eight bits wide since Zen 5. With six, a full Zen 6 node's 64 would read as none. */
#define PERFMON_EBX_UMC_COUNTERS GENMASK(23, 16)
#define DF_COUNTERS_BEFORE_V2 4

#define ZEN_MSR_L3 0xc0010230
#define ZEN_MSR_DF 0xc0010240
#define ZEN_MSR_UMC 0xc0010800

#define CTL_EVENT_AND_UMASK (GENMASK_ULL(15, 0) | GENMASK_ULL(35, 32))
#define CTL_ENABLE BIT_ULL(22)
#define DF_V2_CTL_WIDENED (GENMASK_ULL(27, 24) | GENMASK_ULL(37, 36))
#define UMC_CTL_EVENT_AND_DIRECTION GENMASK_ULL(9, 0)
#define UMC_CTL_ENABLE BIT_ULL(31)

#define L3_17H_SLICES GENMASK_ULL(51, 48)
#define L3_17H_THREADS GENMASK_ULL(63, 56)
#define L3_CORE_ID GENMASK_ULL(44, 42)
#define L3_ALL_SLICES BIT_ULL(46)
#define L3_ALL_CORES BIT_ULL(47)
#define L3_SLICE_ID GENMASK_ULL(50, 48)
#define L3_THREADS GENMASK_ULL(57, 56)

/* The L3's RDPMC indexes lie between those of the first four DF counters and the others. */
#define RDPMC_DF 6
#define RDPMC_L3 10
#define RDPMC_DF_MORE 16

/* The package is no stand-in for the node: it may hold several. */
void zen_uncore_read_node(void *result)
{
	struct zen_uncore_node *node = result;
	unsigned int eax, ebx, umc_mask, edx;

	*node = (struct zen_uncore_node){
		.id = FIELD_GET(IDS_ECX_NODE, cpuid_ecx(LEAF_IDS)),
		.df_counters = DF_COUNTERS_BEFORE_V2,
	};
	if (!zen_has_perfmon_v2())
		return;

	cpuid(LEAF_PERFMON, &eax, &ebx, &umc_mask, &edx);
	node->df_counters = FIELD_GET(PERFMON_EBX_DF_COUNTERS, ebx);
	node->umcs = hweight32(umc_mask);
	node->umc_counters = FIELD_GET(PERFMON_EBX_UMC_COUNTERS, ebx);
}

static ssize_t cpumask_show(struct device *dev, struct device_attribute *attr, char *page)
{
	return cpumap_print_to_pagebuf(true, page,
				       &to_zen_uncore_pmu(dev_get_drvdata(dev))->owners);
}
static DEVICE_ATTR_RO(cpumask);

static struct attribute *top_files[] = { &dev_attr_cpumask.attr, NULL };
static const struct attribute_group top_group = { .attrs = top_files };

static ssize_t format_show(struct device *dev, struct device_attribute *attr, char *page)
{
	const char *bits = container_of(attr, struct dev_ext_attribute, attr)->var;

	return sysfs_emit(page, "config:%s\n", bits);
}

#define FORMAT(name, bits)                                                                         \
	(&((struct dev_ext_attribute){ __ATTR(name, 0444, format_show, NULL), bits }).attr.attr)

#define FORMATS(...)                                                                               \
	((const struct attribute_group *[]){                                                       \
		&top_group,                                                                        \
		&(const struct attribute_group){                                                   \
			.name = "format",                                                          \
			.attrs = (struct attribute *[]){ __VA_ARGS__, NULL },                      \
		},                                                                                 \
		NULL,                                                                              \
	})

static unsigned int df_rdpmc_index(unsigned int counter)
{
	if (counter < DF_COUNTERS_BEFORE_V2)
		return RDPMC_DF + counter;
	return RDPMC_DF_MORE + counter - DF_COUNTERS_BEFORE_V2;
}

/* Bits 59 and 60 are offered and then dropped, as in every other kernel. */
static const struct zen_uncore_unit df_before_v2 = {
	.groups = FORMATS(FORMAT(event, "0-7,32-35,59-60"), FORMAT(umask, "8-15")),
	.first_msr = ZEN_MSR_DF,
	.enable = CTL_ENABLE,
	.config_mask = CTL_EVENT_AND_UMASK,
	.rdpmc_index = df_rdpmc_index,
};

static const struct zen_uncore_unit df_v2 = {
	.groups = FORMATS(FORMAT(event, "0-7,32-37"), FORMAT(umask, "8-15,24-27")),
	.first_msr = ZEN_MSR_DF,
	.enable = CTL_ENABLE,
	.config_mask = CTL_EVENT_AND_UMASK | DF_V2_CTL_WIDENED,
	.rdpmc_index = df_rdpmc_index,
};

static unsigned int l3_rdpmc_index(unsigned int counter)
{
	return RDPMC_L3 + counter;
}

/* An empty selection would count nothing, so it stands for everything. */
static u64 l3_select_17h(u64 config)
{
	return (config & L3_17H_SLICES ?: L3_17H_SLICES) |
	       (config & L3_17H_THREADS ?: L3_17H_THREADS);
}

static u64 l3_select_19h(u64 config)
{
	u64 everything = L3_THREADS | L3_ALL_CORES | L3_ALL_SLICES;

	return config & L3_THREADS ? config & (everything | L3_CORE_ID | L3_SLICE_ID) : everything;
}

static const struct zen_uncore_unit l3_17h = {
	.groups = FORMATS(FORMAT(event, "0-7"), FORMAT(umask, "8-15"), FORMAT(slicemask, "48-51"),
			  FORMAT(threadmask, "56-63")),
	.first_msr = ZEN_MSR_L3,
	.enable = CTL_ENABLE,
	.config_mask = CTL_EVENT_AND_UMASK,
	.select = l3_select_17h,
	.rdpmc_index = l3_rdpmc_index,
	.per_l3 = true,
};

static const struct zen_uncore_unit l3_19h = {
	.groups = FORMATS(FORMAT(event, "0-7"), FORMAT(umask, "8-15"), FORMAT(coreid, "42-44"),
			  FORMAT(enallslices, "46"), FORMAT(enallcores, "47"),
			  FORMAT(sliceid, "48-50"), FORMAT(threadmask, "56-57")),
	.first_msr = ZEN_MSR_L3,
	.enable = CTL_ENABLE,
	.config_mask = CTL_EVENT_AND_UMASK,
	.select = l3_select_19h,
	.rdpmc_index = l3_rdpmc_index,
	.per_l3 = true,
};

const struct zen_uncore_unit zen_uncore_umc = {
	.groups = FORMATS(FORMAT(event, "0-7"), FORMAT(rdwrmask, "8-9")),
	.first_msr = ZEN_MSR_UMC,
	.enable = UMC_CTL_ENABLE,
	.config_mask = UMC_CTL_EVENT_AND_DIRECTION,
};

const struct zen_uncore_unit *zen_uncore_df(void)
{
	return zen_has_perfmon_v2() ? &df_v2 : &df_before_v2;
}

const struct zen_uncore_unit *zen_uncore_l3(void)
{
	return boot_cpu_data.x86 == 0x17 ? &l3_17h : &l3_19h;
}
