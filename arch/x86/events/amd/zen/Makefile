# SPDX-License-Identifier: GPL-2.0-only
# Included by ../Makefile, so paths start there.

# A driver that comes in several patches builds after each of them.
zen-objects = $(foreach object,$(1),$(if $(wildcard $(srctree)/arch/x86/events/amd/$(object:.o=.c)),$(object)))

obj-$(CONFIG_PERF_EVENTS_AMD_ZEN)		+= zen/cmdline.o
obj-$(CONFIG_PERF_EVENTS_AMD_ZEN_EVENT_MAP)	+= zen/event-map.o
obj-$(CONFIG_PERF_EVENTS_AMD_ZEN_IBS)		+= $(call zen-objects,$(addprefix zen/ibs/, \
	caps.o memory.o open.o period.o pmu.o privacy.o sample.o sysfs.o unit.o))

ifdef CONFIG_PERF_EVENTS_AMD_ZEN_UNCORE
amd-uncore-objs += $(addprefix zen/uncore/, \
	count.o domain.o event.o lifetime.o module.o pmus.o umc-clock.o units.o)
endif

include $(lastword $(MAKEFILE_LIST)).probes
zen-flags += $(call zen-probe,ZEN_TREE_HAS_UPDATE_INTERVAL,arch/x86/events/amd/uncore.c,module_param.update_interval)
ccflags-y += $(zen-flags)
