#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The module from a fresh copy, on the emulated RPM host, with the real DKMS, rpm, kernel-install and systemd.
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
	"$PROJECT/tests/lib/make-host" rpm "$first/packages" "$DISK" "$(admin_needs base build-tools kmod rpm)"
	cp "$first"/packages/kernel-devel-*.rpm "$BATS_FILE_TMPDIR/first-devel.rpm"
	FILES=$(printf '%s:' "$BATS_FILE_TMPDIR/first-devel.rpm" "$second"/packages/kernel-*x86_64.rpm)
}

@test "one command builds and installs the RPMs, loads the module and verifies" {
	run -0 as_admin 'sudo rpm -i --nodeps /host/first-devel.rpm
		sudo make kmod-install
		sudo perf stat -x, -e ref-cycles true'
	says '^zenpmu: added ref-cycles'
	says '^A1 +PASS'
	says '^A11 +PASS'
	never_says FAIL
	says '^[1-9][0-9]{4,},,ref-cycles'
}

@test "packages that are already built replace a module that is loaded, if it may be unloaded" {
	run -0 as_admin 'echo N | sudo tee /sys/module/zenpmu/parameters/allow_unload
		sudo make kmod-install PACKAGES=build/kmod
		sudo make kmod-install PACKAGES=build/kmod ALLOW_UNLOAD=1
		echo "loaded $(sudo dmesg | grep -c "zenpmu: added ref-cycles") times"'
	says 'takes the place of the loaded one at the next boot'
	says '^loaded 2 times'
	says '^A1 +PASS'
	never_says 'FAIL|^zenpmu: (building|packaging)'
}

@test "systemd loads it at the next boot, DKMS builds it for a second kernel, and one command removes it" {
	run -0 on_host 'ls /sys/bus/event_source/devices | cat
		rpm -i --nodeps --oldpackage /host/kernel-*.x86_64.rpm
		dkms status
		dracut --quiet /tmp/initramfs && lsinitrd /tmp/initramfs | sed -n "/zenpmu.ko/s/^/left /p"
		make -C ~admin/zenpmu kmod-remove ALLOW_UNLOAD=1
		find /lib/modules /usr/src /sys/module -maxdepth 4 -name "zenpmu*" | sed "s/^/left /"'
	says '^amd_df$'
	says '^amd_umc_0$'
	says "^zenpmu/.*, $SECOND, x86_64: installed"
	never_says '^left '
}
