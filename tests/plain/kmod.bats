#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# What the module's commands refuse, and what its DKMS packages hold. Nothing is installed.

load ../lib/common

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

@test "headers that are missing, or lack an option, are named" {
	run ! zenpmu kmod KDIR="$PWD/no such"
	says 'no such has no kernel headers'
	mkdir -p old/include/generated
	touch old/{Module.symvers,include/generated/autoconf.h}
	echo '#define UTS_RELEASE "5.15.0"' >old/include/generated/utsrelease.h
	run ! zenpmu kmod KDIR="$PWD/old" SIGN_KEY=absent
	says '5.15.0 lacks CONFIG_PERF_EVENTS'
	says 'SIGN_KEY= and SIGN_CERT= must both'
}

@test "the RPM and the deb have the series' own sources, and one version for DKMS" {
	zenpmu kmod-rpm kmod-deb
	mkdir rpm
	rpm2cpio "$BUILD"/kmod/zenpmu-dkms-*.noarch.rpm | cpio --quiet -id -D rpm
	dpkg-deb -x "$BUILD"/kmod/zenpmu-dkms_*.deb deb
	diff -r -x share rpm deb
	sources=$(echo deb/usr/src/zenpmu-*)
	cmp "$sources/zen/uncore/count.c" "$PROJECT/arch/x86/events/amd/zen/uncore/count.c"
	grep -qx "PACKAGE_VERSION=\"${sources##*/zenpmu-}\"" "$sources/dkms.conf"
	dpkg-deb -I "$BUILD"/kmod/zenpmu-dkms_*.deb prerm | grep -F "zenpmu/${sources##*/zenpmu-} "
	rpm -qlp "$BUILD"/kmod/zenpmu-tools-*.x86_64.rpm | grep -x /usr/lib/systemd/system/zenpmu.service
}
