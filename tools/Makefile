# SPDX-License-Identifier: GPL-2.0-only
# Usage: make -C tools O=DIR, which leaves the programs in DIR/bin.
#        make -C tools install [DESTDIR=DIR] [prefix=/usr]

O ?= ../build/tools
CFLAGS ?= -O2 -g
override CFLAGS += -Wall -Wextra
override CPPFLAGS += -MD -MP
PKG_CONFIG ?= pkg-config

prefix ?= /usr
bindir ?= $(prefix)/bin
libexecdir ?= $(prefix)/libexec
datadir ?= $(prefix)/share
mandir ?= $(datadir)/man

COMMANDS := zenpmu ibs-workload
# Only the verifier runs these.
HELPERS := zen-nodes zen-query
ZENPMU_LIBRARIES := ncursesw libdw libelf libzstd zlib libmicrohttpd jansson

objects = $(patsubst %.c,$(O)/%.o,$(wildcard $(1)))

all: $(addprefix $(O)/bin/,$(COMMANDS) $(HELPERS))

ZENPMU_OBJECTS := $(call objects,zenpmu/*/*.c perf/util/amd-ibs/fields.c)
ZENPMU_CPPFLAGS := -D_GNU_SOURCE -Izenpmu -Iperf/util -I../arch/x86/events/amd/zen \
	-DZENPMU_VERSION='"$(shell tr -d '\r\n' <../VERSION)"' \
	$(shell $(PKG_CONFIG) --cflags $(ZENPMU_LIBRARIES))

$(ZENPMU_OBJECTS): override CPPFLAGS += $(ZENPMU_CPPFLAGS)
# The summary spends its time in short loops over a batch of samples.
$(O)/zenpmu/ibs/%.o $(O)/zenpmu/perfdata/batch.o: override CFLAGS += -funroll-loops
$(O)/zenpmu/cmd/main.o: ../VERSION
$(O)/zenpmu/profile/page.o: $(wildcard zenpmu/profile/page/*)
# In its depend mode, ccache would overlook the files that .incbin names.
$(O)/zenpmu/profile/page.o: export CCACHE_DISABLE = 1
$(O)/zenpmu/metrics/catalogue.o: $(O)/catalogue-rows.h
$(O)/zenpmu/metrics/catalogue.o: override CPPFLAGS += -I$(O)
# libiberty demangles names. Debian has its headers in a directory of their own.
$(O)/zenpmu/symbols/table.o: override CPPFLAGS += -idirafter /usr/include/libiberty
$(O)/bin/zenpmu: override LDLIBS += $(shell $(PKG_CONFIG) --libs $(ZENPMU_LIBRARIES)) -liberty -lm -pthread
$(O)/bin/zenpmu: $(ZENPMU_OBJECTS)
$(O)/bin/ibs-workload: $(call objects,ibs-workload/*.c)
$(O)/bin/zen-nodes: $(call objects,zen-nodes/*.c)
$(O)/bin/zen-query: $(call objects,zen-query/*.c)

TABLES := $(sort $(wildcard perf/pmu-events/arch/x86/*/*.json))

$(O)/catalogue-rows.h: zenpmu/metrics/make-catalogue $(wildcard zenpmu/metrics/*.tsv) $(TABLES)
	@mkdir -p $(@D)
	python3 $< $(TABLES) >$@

$(O)/bin/%:
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(O)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

install: all
	install -D -t "$(DESTDIR)$(bindir)" $(COMMANDS:%=$(O)/bin/%)
	install -D -t "$(DESTDIR)$(libexecdir)/zenpmu" $(HELPERS:%=$(O)/bin/%)
	install -D -m 644 -t "$(DESTDIR)$(mandir)/man1" zenpmu/man/*.1
	install -D -m 644 zenpmu/completion.bash "$(DESTDIR)$(datadir)/bash-completion/completions/zenpmu"
	install -D -m 644 -t "$(DESTDIR)$(prefix)/lib/systemd/system" zenpmu/service/zenpmu.service
	install -D -m 644 -t "$(DESTDIR)$(datadir)/zenpmu" zenpmu/service/alerts.yml zenpmu/service/dashboard.json

-include $(wildcard $(O)/*/*.d $(O)/*/*/*.d $(O)/*/*/*/*.d)

.DELETE_ON_ERROR:
.PHONY: all install
