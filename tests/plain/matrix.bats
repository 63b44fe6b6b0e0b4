#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The matrix on a fixture history, whose Kbuild only pretends to compile.

load ../lib/common
load ../lib/trees
load ../lib/history

setup() {
	tree="$BATS_TEST_TMPDIR/linux stable"
	export ZENPMU_CACHE=$BATS_TEST_TMPDIR/cache
	fixture_tree "$tree"
	: >"$PROJECT/scripts/configs/needs"
	printf 'event-map\t%.10s\tfixture\n' "$(sha256sum </dev/null)" >>"$PROJECT/patches/reviewed"
	cat >"$tree/Kbuild" <<-'EOF'
		.PHONY: arch/x86/events/amd/
		tinyconfig: ; @: >$(O)/.config
		olddefconfig: ; @sed -i '/_SMP=/d' $(O)/.config && echo CONFIG_SMP=y >>$(O)/.config
		prepare vmlinux modules: ; @echo made $@
		arch/x86/events/amd/:
	EOF
	# shellcheck disable=SC2016 # make's variables
	printf '\t@%s\n' 'mkdir -p $(O)/$@zen && cd $(O) && touch $(patsubst %.c,%.o,$(wildcard $@zen/*.c))' \
		'! test -e $(lastword $(CC))-warns || echo "core.c:1:1: warning: of the fixture"' >>"$tree/Kbuild"
	git -C "$tree" init -q
}

matrix() {
	env KERNEL="$tree" "$@" "$PROJECT/scripts/matrix"
}

@test "releases are found by the Makefile, and the one that the series does not fit fails" {
	mv "$tree/$AMD/core.c" "$tree/core.c"
	release 6 6 0 -rc7
	mv "$tree/core.c" "$tree/$AMD/core.c"
	release 6 6 0
	release 6 6 1
	sed -i s/num_possible_cpus/other/ "$tree/$AMD/core.c"
	echo '# after the release' >>"$tree/Makefile"
	commit_all 'Linux 6.6.2'
	release 6 6 3
	release 6 6 4
	release 6 7 0
	before=$(git_snapshot "$tree")
	run -1 matrix STAGES=apply
	says '^ok +apply +6.6.0 +apply and revert'
	says '^ok +apply +6.6.1 +same files as 6.6.0'
	says '^skipped +apply +6.6.2 '
	says '^FAILED +apply +6.6.3 '
	says "event-map.patch: does not fit $AMD/core.c"
	says '^FAILED +apply +6.6.4 +same files as 6.6.3'
	says '^2 passed, 2 failed, 1 skipped'
	[[ $(git_snapshot "$tree") == "$before" ]]

	git clone -q --bare "$tree" "$tree.git"
	run -0 matrix KERNEL="$tree.git" STAGES=apply REF=HEAD~3 RELEASES=newest
	says '^ok +apply +6.6.1 +apply and revert'
	says '^1 passed, 0 failed, 0 skipped'
}

@test "a release that changes bypassed code fails until it is reviewed" {
	echo '	[PERF_COUNT_HW_BUS_CYCLES] = 1,' >>"$tree/$AMD/core.c"
	release 6 6 0
	run -1 matrix STAGES=apply
	says 'Not reviewed: event-map'
}

@test "a warning fails its compiler and release alone, and an option that is not taken fails its variant" {
	touch "$tree/clang-warns"
	release 6 6 0
	rm "$tree/clang-warns"
	release 6 6 1
	run -1 matrix STAGES=kernel RELEASES=all
	says '^FAILED +kernel +6.6.0 +clang'
	says 'warning: of the fixture'
	says '^3 passed, 1 failed'
	run -1 matrix STAGES='prefixes options'
	says '^ok +prefixes +6.6.1 +up to core/base'
	says 'does not take CONFIG_SMP=n'
	says '^12 passed, 1 failed'
	grep -q 'made vmlinux' "$BUILD/matrix/6.6.1-options-32-bit.log"
}

@test "what cannot be run is refused, and named" {
	release 6 1 0
	run -1 matrix
	says 'has no release of Linux 6.6'
	release 6 6 0
	run -1 matrix STAGES='apply lunch' RELEASES=6.6.9
	says "no stage 'lunch'"
	says "names '6.6.9', which the history lacks"
	run -1 matrix REF=elsewhere
	says "cannot find 'elsewhere'"
	run -1 matrix KERNEL="$tree/arch"
	says 'git finds no history'
	run -1 matrix KERNEL=
	says 'must name a git directory'
}
