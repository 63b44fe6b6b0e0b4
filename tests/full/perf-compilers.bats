#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The full perf of the kernel under test, with later compilers and libraries.

load ../lib/common

setup() {
	needs_feature ibs-attr
	export KERNEL=$TEST_TREE
}

@test "perf builds in Debian 13, with GCC 14" {
	# shellcheck disable=SC2016 # for the inner shell
	run -0 "$PROJECT/tests/lib/in-suite" trixie sh -ec 'gcc -dumpversion
		make -s perf PERF_BUILD=full
		$BUILD/perf version --build-options'
	says '^14$'
	never_says 'warning: perf'
	says ' bpf: \[ on'
	says 'libpython: \[ on'
}

@test "perf builds with the compiler that NEWEST_CC names" {
	[[ ${NEWEST_CC:-} ]] || skip "NEWEST_CC= names no compiler"
	zenpmu perf PERF_BUILD=full CC="$NEWEST_CC"
	run -0 "$BUILD/perf" version --build-options
	says ' bpf: \[ on'
	says 'libpython: \[ on'
}
