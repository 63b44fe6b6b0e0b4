#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Routes to a kernel that use none of this project's build scripts. Each compiles from scratch.

load ../lib/common
load ../lib/guest
load ../lib/trees

# verifies RPM: the kernel in it passes A1 on the emulated Zen 4.
verifies() {
	mkdir "$BATS_TEST_TMPDIR/root"
	rpm2cpio "$1" | cpio --quiet -id -D "$BATS_TEST_TMPDIR/root"
	run -0 zenpmu vm IMAGE="$(find "$BATS_TEST_TMPDIR/root" -type f -name 'vmlinuz*' -print -quit)" RUN='zenpmu-verify A1'
	says '^A1 +PASS'
}

@test "git apply, make olddefconfig and make rpm-pkg give a working kernel" {
	tree=$BATS_TEST_TMPDIR/linux
	rsync -a --exclude=.git "$TEST_TREE/" "$tree"
	zenpmu revert KERNEL="$tree"
	zenpmu export KERNEL="$tree"
	put_under_git "$tree"
	cd "$tree"
	export HOME=$BATS_TEST_TMPDIR MAKEFLAGS=-j$(($(nproc) + 1))
	make -s tinyconfig
	cat "$PROJECT/scripts/configs/guest.config" >>.config
	make -s olddefconfig
	run ! grep AMD_ZEN .config

	git apply "$BUILD"/series/*.patch
	make olddefconfig
	make rpm-pkg >"$BATS_TEST_TMPDIR/log"

	verifies "$(find rpmbuild ~/rpmbuild -name 'kernel-[0-9]*.x86_64.rpm' 2>/dev/null)"
}

@test "the source RPM rebuilds into a working kernel" {
	zenpmu rpm CONFIG=guest
	rpmbuild --rebuild --nodeps --define "_topdir $BATS_TEST_TMPDIR/top" "$BUILD"/packages/*.src.rpm >"$BATS_TEST_TMPDIR/log"
	rpm -qlp "$BATS_TEST_TMPDIR"/top/RPMS/x86_64/zenpmu-perf-*.rpm | grep -x /usr/bin/zenpmu-perf
	verifies "$BATS_TEST_TMPDIR"/top/RPMS/x86_64/kernel-[0-9]*.rpm
}
