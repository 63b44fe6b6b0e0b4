#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# What the dry run makes of a user's config, with the Kconfig of the kernel under test.
# bats file_tags=one-release

load ../lib/common

setup() {
	config=$BATS_TEST_TMPDIR/config
	printf 'CONFIG_%s=y\n' 64BIT PERF_EVENTS PCI MODULES >"$config"
	stand_in df <<<'echo; echo disk 0 0 104857600'
}

# dry_run STATUS SETTING...
dry_run() {
	printf '%s\n' "${@:2}" >>"$config"
	run "$1" zenpmu rpm KERNEL="$TEST_TREE" CONFIG="$config" PERF_BUILD=lean DRY_RUN=1
}

@test "the true release, the signing key and the dropped options are named" {
	dry_run -0 'CONFIG_LOCALVERSION="-site-1"' CONFIG_MODULE_SIG=y '# CONFIG_MODULE_SIG_ALL is not set' \
		'CONFIG_MODULE_SIG_KEY=""' CONFIG_NO_SUCH_OPTION=y CONFIG_GCC_VERSION=80500 CONFIG_CC_HAS_NOTHING=y
	says "ready to build Linux $TEST_VERSION-site-1-zenpmu[0-9.]+\.[0-9a-f]{10} "
	says 'modules are signed with a key that the build generates'
	says 'drop or change 1 options'
	says '^  CONFIG_NO_SUCH_OPTION=y'
}

@test "a note after 'is not set', =n and a later line all switch an option off" {
	dry_run ! CONFIG_EXPERT=y CONFIG_PERF_EVENTS_AMD_UNCORE=y '# CONFIG_PERF_EVENTS_AMD_UNCORE is not set  # a note' \
		CONFIG_PROCESSOR_SELECT=y CONFIG_CPU_SUP_HYGON=n CONFIG_CPU_SUP_AMD=y CONFIG_CPU_SUP_AMD=n
	says 'does not set CONFIG_CPU_SUP_AMD'
	dry_run ! CONFIG_CPU_SUP_AMD=y
	says 'does not set CONFIG_PERF_EVENTS_AMD_UNCORE'
	never_says CPU_SUP_AMD
}
