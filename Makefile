# SPDX-License-Identifier: GPL-2.0-only
# Thin targets over scripts/, which take the same variables from the environment.

.DEFAULT_GOAL := all
.NOTPARALLEL:
MAKEFLAGS += --no-print-directory

# Users' text reaches the scripts as it was typed, without make expanding it.
TEXT := KERNEL REF CONFIG RUN APPEND FILES IMAGE PACKAGES PERF BUILD QEMU_SOURCE TESTS
$(foreach name,$(TEXT),$(if $(value $(name)),$(eval override export $(name) := $$(value $(name)))))
MAKEOVERRIDES :=

.PHONY: all help setup status apply revert export refresh rpm perf tools vm verify test test-full lint clean

all: ## install what is needed, build the packages, boot them on an emulated Zen and verify
	@scripts/setup base build rpm extra vm
	@scripts/all

help: ## show this list
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/make \1|\2/p' Makefile | awk -F'|' '{ printf "%-15s %s\n", $$1, $$2 }'
	@echo 'KERNEL= takes a directory, a tarball, a git URL with REF=, a version, debian-6.1 or debian-6.12.'

setup: ## install the packages that building needs, with apt or dnf
	@scripts/setup base build rpm extra

status: ## say what KERNEL= has and lacks
apply: ## put the series into KERNEL=
revert: ## take it out again
export: ## write the series to build/series/
refresh: ## take edits made in KERNEL= back into this repository
rpm: ## build RPMs into build/packages/; CONFIG= takes a file or "guest"
perf: ## build the patched perf as build/perf
tools: ## build the programs that the checks use, into build/
status apply revert export refresh rpm perf tools:
	@scripts/$@

vm: ## run RUN='command', or a shell, on an emulated CPU=zen1 ... zen6
	@scripts/setup base build extra vm
	@scripts/vm

verify: tools ## run the acceptance checks on this machine; TAP=1 gives TAP
	@scripts/verify

test: ## test on Debian's 6.1 and 6.12, or on KERNEL=; TESTS= picks files
test-full: ## also run the slow tests, and those against mainline
test test-full:
	@scripts/setup base build rpm extra vm test checkpatch
	@tests/run $(if $(filter test-full,$@),--full)

lint: ## check style and types
	@scripts/setup base build extra lint checkpatch
	@scripts/lint

clean: ## remove build/; the cache stays
	rm -rf build
