# SPDX-License-Identifier: GPL-2.0-only
# Usage: make -C tools O=DIR, which leaves the programs in DIR/bin.

O ?= ../build/tools
CFLAGS ?= -O2 -g
override CFLAGS += -Wall -Wextra
override CPPFLAGS += -MMD

PROGRAMS := ibs-workload zen-nodes

objects = $(patsubst %.c,$(O)/%.o,$(wildcard $(1)))

all: $(PROGRAMS:%=$(O)/bin/%)

$(O)/bin/ibs-workload: $(call objects,ibs-workload/*.c)
$(O)/bin/zen-nodes: $(call objects,zen-nodes/*.c)

$(O)/bin/%:
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(O)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

-include $(wildcard $(O)/*/*.d $(O)/*/*/*.d $(O)/*/*/*/*.d)

.PHONY: all
