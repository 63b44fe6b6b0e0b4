// SPDX-License-Identifier: GPL-2.0-only
/* "-device zen-pmu,generation=N" switches the model on for every CPU. */
#include "model.h"

#include "hw/qdev-properties.h"
#include "qapi/error.h"
#include "qemu/main-loop.h"
#include "system/reset.h"
#include "system/runstate.h"

static void reset_cpu(void *cpu)
{
	zen_reset(cpu);
}

static void wake_up(void *unused)
{
	qemu_system_wakeup_request(QEMU_WAKEUP_REASON_OTHER, NULL);
}

/* Nobody is there to press a button, so a suspend to RAM only costs the registers their contents. */
static void wake_up_soon(Notifier *notifier, void *unused)
{
	aio_bh_schedule_oneshot(qemu_get_aio_context(), wake_up, NULL);
}

static Notifier on_suspend = { .notify = wake_up_soon };

static void fill_in_generation(struct zen_machine *machine)
{
	static const uint32_t ibs_caps[] = { 0, 0x3ff, 0x3ff, 0x3ff, 0xbff, 0x81bff, 0x9fbff };

	if (machine->ibs_caps == ZEN_BY_GENERATION)
		machine->ibs_caps = ibs_caps[machine->generation];
	if (machine->perfmon_eax == ZEN_BY_GENERATION)
		machine->perfmon_eax = machine->generation >= 4 ? ZEN_PERFMON_EAX_V2 : 0;
	if (!machine->ibs_caps)
		machine->features &= ~ZEN_FEATURE_IBS;
	if (!machine->has_uncore)
		machine->features &= ~(ZEN_FEATURE_DF | ZEN_FEATURE_L3);
}

static void zen_machine_realize(DeviceState *device, Error **errp)
{
	struct zen_machine *machine = container_of(device, struct zen_machine, parent);
	char **node_ids;
	CPUState *cs;

	if (machine->generation < 1 || machine->generation > 6) {
		error_setg(errp, "generation must be 1 to 6");
		return;
	}
	if (machine->df_counters > ZEN_MAX_DF_COUNTERS ||
	    machine->counters_per_umc > ZEN_MAX_COUNTERS_PER_UMC) {
		error_setg(errp, "df-counters may be at most %d, and umc-counters %d",
			   ZEN_MAX_DF_COUNTERS, ZEN_MAX_COUNTERS_PER_UMC);
		return;
	}
	if (machine->meter_path && !zen_meter_open(machine, errp))
		return;
	fill_in_generation(machine);
	machine->writers = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	zen_memory_init(machine);
	qemu_register_suspend_notifier(&on_suspend);

	node_ids = g_strsplit(machine->node_ids ?: "", ":", 0);
	CPU_FOREACH(cs) {
		struct zen_cpu *cpu = g_new0(struct zen_cpu, 1);
		CPUX86State *env = cpu_env(cs);

		cpu->machine = machine;
		cpu->x86 = X86_CPU(cs);
		x86_topo_ids_from_apicid(cpu->x86->apic_id, &env->topo_info, &cpu->place);
		cpu->node_id = zen_node_index(cpu);
		if (cpu->node_id < g_strv_length(node_ids))
			cpu->node_id = g_ascii_strtoull(node_ids[cpu->node_id], NULL, 10);
		env->zen.cpu = cpu;
		qemu_register_reset(reset_cpu, cpu);
	}
	g_strfreev(node_ids);
}

static const Property zen_machine_properties[] = {
	DEFINE_PROP_UINT8("generation", struct zen_machine, generation, 0),
	DEFINE_PROP_BOOL("visible", struct zen_machine, visible, true),
	DEFINE_PROP_UINT32("ibs-caps", struct zen_machine, ibs_caps, ZEN_BY_GENERATION),
	DEFINE_PROP_BOOL("fetch-warm-up", struct zen_machine, fetch_needs_warm_up, false),
	DEFINE_PROP_BOOL("sharing", struct zen_machine, tells_sharing, false),
	DEFINE_PROP_UINT32("features", struct zen_machine, features, ZEN_FEATURES),
	DEFINE_PROP_UINT32("perfmon-eax", struct zen_machine, perfmon_eax, ZEN_BY_GENERATION),
	DEFINE_PROP_BOOL("basic-events", struct zen_machine, only_basic_events, false),
	DEFINE_PROP_STRING("node-ids", struct zen_machine, node_ids),
	DEFINE_PROP_BOOL("uncore", struct zen_machine, has_uncore, true),
	DEFINE_PROP_UINT32("umc-mask", struct zen_machine, umc_mask, 0),
	DEFINE_PROP_UINT8("df-counters", struct zen_machine, df_counters, ZEN_MAX_DF_COUNTERS),
	DEFINE_PROP_UINT8("umc-counters", struct zen_machine, counters_per_umc,
			  ZEN_MAX_COUNTERS_PER_UMC),
	DEFINE_PROP_BOOL("other-traffic", struct zen_machine, has_other_traffic, true),
	DEFINE_PROP_BOOL("quiet", struct zen_machine, is_quiet, false),
	DEFINE_PROP_UINT32("perfmon-ebx", struct zen_machine, perfmon_ebx, 0),
	DEFINE_PROP_UINT64("uncore-start", struct zen_machine, uncore_start, 0),
	DEFINE_PROP_BOOL("umc-sleeps", struct zen_machine, umc_sleeps, false),
	DEFINE_PROP_BOOL("resctrl", struct zen_machine, monitors_l3, false),
	DEFINE_PROP_STRING("meter", struct zen_machine, meter_path),
};

static void zen_machine_class_init(ObjectClass *class, void *data)
{
	DeviceClass *device = DEVICE_CLASS(class);

	device->desc = "Performance monitoring units of AMD Zen";
	device->realize = zen_machine_realize;
	device->hotpluggable = false;
	device_class_set_props(device, zen_machine_properties);
}

static const TypeInfo zen_machine_types[] = { {
	.name = "zen-pmu",
	.parent = TYPE_DEVICE,
	.instance_size = sizeof(struct zen_machine),
	.class_init = zen_machine_class_init,
} };

DEFINE_TYPES(zen_machine_types)
