# SPDX-License-Identifier: GPL-2.0-only
# Included by ../Makefile, so paths start there.

# A driver that comes in several patches builds after each of them.
zen-objects = $(foreach object,$(1),$(if $(wildcard $(srctree)/arch/x86/events/amd/$(object:.o=.c)),$(object)))

obj-$(CONFIG_PERF_EVENTS_AMD_ZEN)		+= zen/cmdline.o
obj-$(CONFIG_PERF_EVENTS_AMD_ZEN_EVENT_MAP)	+= zen/event-map.o
obj-$(CONFIG_PERF_EVENTS_AMD_ZEN_IBS)		+= $(call zen-objects,$(addprefix zen/ibs/, \
	caps.o memory.o open.o period.o pmu.o privacy.o sample.o sysfs.o unit.o))

ifdef CONFIG_PERF_EVENTS_AMD_ZEN_UNCORE
amd-uncore-objs += $(addprefix zen/uncore/, count.o domain.o event.o module.o pmus.o units.o)
endif

# The probes behind compat.h: $(call zen-probe,MACRO,HEADER,REGEX). A match may span lines.
zen-probe = $(call zen-answer,$(1),$(shell grep -qzE '$(3)' $(srctree)/$(2); echo $$?))
zen-answer = $(if $(filter 0,$(2)),-D$(1),$(if $(filter 1,$(2)),,$(error the probe for $(1) failed to run)))
zen-flags := \
	$(call zen-probe,ZEN_SAVE_RAW_TAKES_EVENT,include/linux/perf_event.h,void perf_sample_save_raw_data[^{]*struct perf_event ) \
	$(call zen-probe,ZEN_ALLOW_KERNEL_TAKES_ATTR,include/linux/perf_event.h,int perf_allow_kernel.struct) \
	$(call zen-probe,ZEN_HAS_PER_CPU_LLC_ID,arch/x86/include/asm/processor.h,per_cpu_llc_id) \
	$(call zen-probe,ZEN_SYSCORE_TAKES_DATA,include/linux/syscore_ops.h,void register_syscore.struct) \
	$(call zen-probe,ZEN_TREE_HAS_UPDATE_INTERVAL,arch/x86/events/amd/uncore.c,module_param.update_interval)
ccflags-y += $(zen-flags)
