#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# A file of ours may get lost, as an untracked one does on the way into a source RPM.
# bats file_tags=one-release

load ../lib/common
load ../lib/trees

kbuild() {
	make -s -C "$tree" O="$BATS_TEST_TMPDIR/objects" "$@"
}

# What Kbuild is told to compile, and the options behind it.
planned() {
	rm -f "$BATS_TEST_TMPDIR/objects/.config"
	KCONFIG_ALLCONFIG=$BATS_TEST_TMPDIR/settings kbuild alldefconfig
	grep '_AMD_ZEN.*=y' "$BATS_TEST_TMPDIR/objects/.config"
	# shellcheck disable=SC2016 # make's variables
	make -s -f "$BATS_TEST_TMPDIR/objects/.config" -f "$tree/$AMD/Makefile" srctree="$tree" \
		--eval 'objects: ; @printf "%s\n" $(obj-y) $(amd-uncore-y)' objects
}

@test "without any of our sources, Kconfig keeps each option and Kbuild still asks for each object" {
	tree=$BATS_TEST_TMPDIR/linux
	# Links are enough, but for the files that apply changes.
	mkdir -p "$tree"/{arch/x86,Documentation}
	real_tree "$tree"
	zenpmu apply KERNEL="$tree"
	for dir in . arch arch/x86 arch/x86/{include,include/asm,kernel,kernel/cpu} include include/linux kernel kernel/events Documentation \
		drivers drivers/platform drivers/platform/x86 drivers/platform/x86/amd; do
		for entry in "$TEST_TREE/$dir"/*; do [[ -e $tree/$dir/${entry##*/} ]] || ln -s "$entry" "$tree/$dir"; done
	done
	printf 'CONFIG_%s=y\n' 64BIT PERF_EVENTS PCI >"$BATS_TEST_TMPDIR/settings"
	planned >"$BATS_TEST_TMPDIR/whole"
	diff <(cd "$tree/$AMD" && find zen -name '*.c' | sed 's/c$/o/' | sort) <(grep ^zen/ "$BATS_TEST_TMPDIR/whole" | sort)
	find "$tree/$AMD/zen" -name '*.[ch]' -delete
	planned | diff "$BATS_TEST_TMPDIR/whole" -
}
