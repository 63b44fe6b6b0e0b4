# SPDX-License-Identifier: GPL-2.0-only
# Thin targets over scripts/, which take the same variables from the environment.

.DEFAULT_GOAL := all
.NOTPARALLEL:
MAKEFLAGS += --no-print-directory

# With these, a message can give the user's command back.
export TYPED_GOALS := $(MAKECMDGOALS)
export TYPED_VARIABLES := $(foreach name,$(.VARIABLES),$(if $(filter command,$(origin $(name))),$(name)))

# Users' text reaches the scripts as it was typed, without make expanding it.
TEXT := KERNEL REF CONFIG RUN APPEND FILES IMAGE PACKAGES PERF BUILD QEMU_SOURCE TESTS
TEXT += KDIR DISK REPORT WORKLOAD SIGN_KEY SIGN_CERT GPG_KEY CHECKS STAGES RELEASES SINCE FAULTS BOOTS FEATURES
$(foreach name,$(TEXT),$(if $(value $(name)),$(eval override export $(name) := $$(value $(name)))))
MAKEOVERRIDES :=

SCRIPTS := status apply revert export refresh release rpm deb dist perf tools kmod kmod-remove kabi install promote rollback mainline-changes
BENCHES ?= ibs stat dump drivers series build

.PHONY: all help setup $(SCRIPTS) kmod-rpm kmod-deb perf-rpm perf-deb kmod-install vm verify test test-full faults lint matrix bench clean

all: ## install what is needed, build the packages, and verify them on emulated Zen 4, 5 and 6
	@scripts/setup base build rpm extra vm
	@scripts/all

help: ## show this list
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/make \1|\2/p' Makefile | awk -F'|' '{ printf "%-22s %s\n", $$1, $$2 }'
	@echo 'KERNEL= takes a directory, a tarball, a git URL with REF=, a version, or a Debian source such as debian-6.12.'

setup: ## install the packages that building needs, with apt or dnf
	@scripts/setup base build rpm deb extra sign sign_rpm sign_deb
	@scripts/setup perf || echo 'zenpmu: you can build without these packages, and perf then lacks what they give' >&2

status: ## say what KERNEL= has and lacks; FORMAT=json
apply: ## put the series into KERNEL=, or update it; FEATURES= picks some, or leaves out -NAME
revert: ## take it out again
export: ## write the series to build/series/
refresh: ## take edits made in KERNEL= back into this repository
release: ## add the series of each commit to patches/releases/, so that later ones know it
rpm: ## build RPMs into build/packages/; CONFIG= takes a file or "guest"; GPG_KEY= signs
deb: ## the same packages for veLinux and Debian
dist: ## write the release tarball to build/packages/
perf: ## build the patched perf as build/perf
tools: ## build zenpmu and the programs that the checks use, into build/
kmod: ## build build/zenpmu.ko for the running stock kernel, or for KDIR=
kmod-remove: ## undo kmod-install
kabi: ## show that the series changes no exported symbol of KERNEL=
install: ## install the packages beside the running kernel, for one boot; DRY_RUN=1 only checks
promote: tools ## verify the kernel on trial, and make it the default
rollback: ## undo the last install
mainline-changes: ## list what the mainline history KERNEL= has changed since our reference
$(SCRIPTS):
	@scripts/$@

kmod-install: ## install the module and the tools, load it and verify, without a reboot
	@$(if $(filter-out 0,$(DRY_RUN)),true,scripts/setup base build-tools kmod $(if $(wildcard /etc/debian_version),deb,rpm))
	@scripts/kmod-install

kmod-rpm: ## package the module for DKMS, and the tools, into build/kmod/; KDIR= adds a built module
kmod-deb: ## the same for veLinux and Debian
kmod-rpm kmod-deb:
	@scripts/kmod-packages $(@:kmod-%=%)

perf-rpm: ## package only the patched perf, for a stock kernel, into build/perf-packages/
perf-deb: ## the same for veLinux and Debian
perf-rpm perf-deb:
	@scripts/perf-packages $(@:perf-%=%)

vm: ## run RUN='command', or a shell, on an emulated CPU=zen4, genoa, turin and so on
	@scripts/setup base build extra vm
	@scripts/vm

verify: tools ## run the acceptance checks on this machine; TAP=1, REPORT=DIR, WORKLOAD='command'
	@scripts/verify

test: ## test on Debian's 6.1 and 6.12, or on KERNEL=; TESTS= picks files
test-full: ## also run the slow tests, and those against mainline
test test-full:
	@scripts/setup base build rpm deb extra vm test checkpatch $(if $(filter test-full,$@),perf full sign sign_rpm sign_deb)
	@tests/run $(if $(filter test-full,$@),--full)

faults: ## plant faults one at a time, and fail unless a test catches each; FAULTS= picks some
	@scripts/setup base build rpm deb extra vm test checkpatch
	@tests/faults/run

lint: ## check style and types
	@scripts/setup base build extra lint checkpatch
	@scripts/lint

matrix: ## try the series on the releases in KERNEL=, a git history of 6.6.y
	@scripts/setup base build extra vm matrix
	@scripts/matrix

bench: ## measure the speed goals, and fail on a miss; BENCHES= picks some
	@scripts/setup base build rpm extra vm test
	@missed=0; for bench in $(BENCHES); do tests/bench/$$bench || missed=1; done; exit $$missed

clean: ## remove build/; the cache stays
	rm -rf build
