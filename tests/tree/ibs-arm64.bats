#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# What perf compiles on every architecture, compiled for arm64 with the tree's headers.

load ../lib/common

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cp -r "$PROJECT/tools/perf/util/amd-ibs" .
	cp "$PROJECT/arch/x86/events/amd/zen/models.h" amd-ibs
}

cross_compile() {
	local includes=("$TEST_TREE"/tools/{perf/util/include,perf/arch/arm64/include,include}
		"$TEST_TREE"/tools/{arch/arm64/include/uapi,include/uapi,arch/arm64/include}
		"$TEST_TREE"/tools/{perf/util,perf,lib,lib/perf/include})
	aarch64-linux-gnu-gcc -std=gnu11 -O2 -Wall -Wextra -Wshadow -Wno-type-limits -Werror -D_GNU_SOURCE \
		"${includes[@]/#/-I}" -c "$@"
}

@test "the IBS decoder compiles for arm64" {
	cross_compile amd-ibs/*.c
	run -0 aarch64-linux-gnu-nm dump.o fields.o sample-raw.o
	says ' T evlist__amd_sample_raw$'
	says ' T evlist__has_amd_ibs$'
}

@test "the range hint compiles for arm64" {
	needs_feature range-hint
	cross_compile -xc amd-ibs/range-hint.h
}
