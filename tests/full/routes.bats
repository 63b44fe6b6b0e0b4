#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Routes to a kernel that take neither the built-in config nor the cached build.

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
	! grep -q kfree_skb lib/kobject_uevent.c || cat "$PROJECT/scripts/configs/guest-net.config" >>.config
	make -s olddefconfig
	run ! grep AMD_ZEN .config

	git apply "$BUILD"/series/*.patch
	make olddefconfig
	make rpm-pkg >"$BATS_TEST_TMPDIR/log"

	verifies "$(find rpmbuild ~/rpmbuild -name 'kernel-[0-9]*.x86_64.rpm' 2>/dev/null)"
}

@test "the source RPM rebuilds into a working kernel" {
	zenpmu rpm CONFIG=guest
	PATH=/usr/lib/ccache:$PATH rpmbuild --rebuild --nodeps --define "_topdir $BATS_TEST_TMPDIR/top" "$BUILD"/packages/kernel-*.src.rpm >"$BATS_TEST_TMPDIR/log"
	rpm -qlp "$BATS_TEST_TMPDIR"/top/RPMS/x86_64/zenpmu-perf-*.rpm | grep -x /usr/bin/zenpmu-perf
	verifies "$BATS_TEST_TMPDIR"/top/RPMS/x86_64/kernel-[0-9]*.rpm
}

@test "a user's own config can turn features off, and build the uncore driver in" {
	zenpmu vm RUN='zcat /proc/config.gz' |
		sed -E 's/^(CONFIG_\w+_ZEN_(IBS|EVENT_MAP))=y/# \1 is not set/; s/AMD_UNCORE=m/AMD_UNCORE=y/; s/$/\r/' |
		gzip >"$BATS_TEST_TMPDIR/config.gz"
	# shellcheck disable=SC2016
	run zenpmu vm CONFIG="$BATS_TEST_TMPDIR/config.gz" CPU=zen5 SOCKETS=2 NODES=2 \
		RUN='zenpmu-verify A2 A11; dmesg | grep zenpmu:; echo "modules $(wc -l </proc/modules)"'
	says '^A2 +FAIL .*unpatched kernel'
	says '^A11 +PASS'
	says '^modules 0$'
	never_says 'zenpmu: (IBS|event map)'
	run -0 zenpmu vm CONFIG="$BATS_TEST_TMPDIR/config.gz" APPEND=amd_uncore.zen=0 RUN='dmesg | grep amd_uncore:'
	says 'amd_df counters'
	never_says 'zenpmu: uncore'
}
