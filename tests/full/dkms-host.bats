#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# zenpmu.ko on the emulated RPM host, with the real DKMS, rpm, kernel-install and systemd. The emulator
# is too slow to compile the tools, so their package is made outside.
# shellcheck disable=SC2016 # commands for the guest's shell

load ../lib/common
load ../lib/guest
load ../lib/host

setup_file() {
	local first=$BATS_FILE_TMPDIR/first second=$BATS_FILE_TMPDIR/second
	export DISK=$BATS_FILE_TMPDIR/disk CPU=zen5 NODE_MIB=1536 TIMEOUT=3600 FILES SECOND
	! stock_has_umcs || skip "the module adds nothing to this tree"
	SERIES=off BUILD=$first zenpmu rpm CONFIG=guest-server
	SERIES=off BUILD=$second zenpmu rpm CONFIG=guest
	SECOND=$(jq -r .release "$second/packages/manifest.json")
	zenpmu kmod-rpm
	"$PROJECT/tests/lib/make-host" rpm "$first/packages" "$DISK" dkms,gcc,make,linux-perf,openssl
	tar -C "$PROJECT" -cf "$BATS_FILE_TMPDIR/project.tar" VERSION scripts
	cp "$first"/packages/kernel-devel-*.rpm "$BATS_FILE_TMPDIR/first-devel.rpm"
	FILES=$(printf '%s:' "$BATS_FILE_TMPDIR"/{project.tar,first-devel.rpm} "$BUILD"/kmod/*{noarch,x86_64}.rpm "$second"/packages/kernel-*x86_64.rpm)
}

@test "one command has DKMS build the module, loads it and verifies" {
	run -0 on_host 'tar -xmf /host/project.tar
		rpm -i --nodeps /host/first-devel.rpm
		PACKAGES=/host scripts/kmod-install
		perf stat -x, -e ref-cycles true'
	says '^zenpmu: added ref-cycles'
	says '^A1 +PASS'
	says '^A11 +PASS'
	never_says FAIL
	says '^[1-9][0-9]{4,},,ref-cycles'
}

@test "systemd loads it at the next boot, DKMS builds it for a second kernel, and one command removes it" {
	run -0 on_host 'ls /sys/bus/event_source/devices | cat
		rpm -i --nodeps --oldpackage /host/kernel-*.x86_64.rpm
		dkms status
		dracut --quiet /tmp/initramfs && lsinitrd /tmp/initramfs | sed -n "/zenpmu.ko/s/^/left /p"
		scripts/kmod-remove
		find /lib/modules /usr/src /sys/module -maxdepth 4 -name "zenpmu*" | sed "s/^/left /"'
	says '^amd_df$'
	says '^amd_umc_0$'
	says "^zenpmu/.*, $SECOND, x86_64: installed"
	never_says '^left '
}
