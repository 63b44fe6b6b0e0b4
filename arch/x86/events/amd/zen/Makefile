# SPDX-License-Identifier: GPL-2.0-only
# Included by ../Makefile, so paths start there.

# $(call zen-objects,DRIVER,OBJECTS). A driver comes in several patches, and what is there of it builds
# after each. The last one hooks it into the tree's DRIVER.c. From then on, a missing file is an error.
zen-tree := $(srctree)/arch/x86/events/amd
zen-present = $(foreach object,$(1),$(if $(wildcard $(zen-tree)/$(object:.o=.c)),$(object)))
zen-is-hooked = $(shell grep -lF zen/$(1).h $(zen-tree)/$(1).c)
zen-objects = $(if $(zen-is-hooked),$(2:%=zen/$(1)/%),$(call zen-present,$(2:%=zen/$(1)/%)))

obj-$(CONFIG_PERF_EVENTS_AMD_ZEN)		+= zen/cmdline.o
obj-$(CONFIG_PERF_EVENTS_AMD_ZEN_EVENT_MAP)	+= zen/event-map.o
obj-$(CONFIG_PERF_EVENTS_AMD_ZEN_IBS)		+= $(call zen-objects,ibs, \
	caps.o memory.o open.o period.o pmu.o privacy.o sample.o sysfs.o unit.o)
amd-uncore-$(CONFIG_PERF_EVENTS_AMD_ZEN_UNCORE)	+= $(call zen-objects,uncore, \
	count.o domain.o event.o lifetime.o module.o pmus.o units.o unload.o)

include $(lastword $(MAKEFILE_LIST)).probes
zen-flags += $(call zen-probe,ZEN_TREE_HAS_UPDATE_INTERVAL,arch/x86/events/amd/uncore.c,module_param.update_interval)
ccflags-y += $(zen-flags)
