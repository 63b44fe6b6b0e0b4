# SPDX-License-Identifier: GPL-2.0-only
# Included by ../Makefile, so paths start there.

obj-$(CONFIG_PERF_EVENTS_AMD_ZEN)		+= zen/cmdline.o
obj-$(CONFIG_PERF_EVENTS_AMD_ZEN_EVENT_MAP)	+= zen/event-map.o
