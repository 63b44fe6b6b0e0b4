#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Vendor packaging that archives a commit and brings its own config. The fixture takes those two
# steps on the Kconfig and PMU files of the kernel under test; it is no vendor's code.

load ../lib/common
load ../lib/trees

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir linux
	(cd "$TEST_TREE" && find . -name .git -prune -o ! -type d ! -path "./$AMD/*" \
		\( -name 'Kconfig*' -o -path './scripts/*' -o -path './arch/x86/Makefile*' \) -print0 |
		xargs -0 cp -P --parents -t "$BATS_TEST_TMPDIR/linux")
	real_tree "$PWD/linux"
	printf 'CONFIG_%s\n' 64BIT=y PCI=y MODULES=y PERF_EVENTS=y PERF_EVENTS_AMD_UNCORE=m >linux/vendor.config
	# Ignore rules must not keep a new file out of the commits.
	printf '%s\n' '*.json' zen/ >>linux/.gitignore
	put_under_git linux
}

# Leaves what the vendor's build would compile in source/, and its config in objects/.
prepare_like_vendor() {
	git -C linux archive --prefix=source/ HEAD | tar -x
	install -Dm644 source/vendor.config objects/.config
	make -s -C source O="$PWD/objects" olddefconfig
}

@test "after make apply, the archive has the whole series and the vendor's config its options" {
	run -0 zenpmu apply KERNEL="$PWD/linux"
	features=$(grep -E '^(event-map|ibs|uncore) +applied' <<<"$output" | cut -d' ' -f1)
	[[ $features == *uncore ]]
	prepare_like_vendor
	diff -r --no-dereference -x .git linux source
	diff <(find linux -name .git -prune -o -type f -perm -u+x -printf '%P\n' | sort) \
		<(find source -type f -perm -u+x -printf '%P\n' | sort)
	for feature in ${features//-/_}; do grep -x "CONFIG_PERF_EVENTS_AMD_ZEN_${feature^^}=y" objects/.config; done
}

@test "a series that is not committed stays behind, and status and apply say so" {
	zenpmu export KERNEL="$PWD/linux"
	git -C linux apply "$BUILD"/series/*.patch
	prepare_like_vendor
	grep -x CONFIG_PERF_EVENTS_AMD_UNCORE=m objects/.config
	run ! grep AMD_ZEN objects/.config
	for command in status apply; do
		run -0 zenpmu $command KERNEL="$PWD/linux"
		says 'not committed.*dist-rpm'
	done
	git -C linux add -Af
	git -C linux commit -qm series
	run -0 zenpmu status KERNEL="$PWD/linux"
	never_says 'not committed'
}
